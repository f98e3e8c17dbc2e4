"""How `site --live` gets its packages, with a stand-in for npm."""

import hashlib
import sys

import pytest

from pipeline_sim.core.errors import InputError
from pipeline_sim.web.site.runtime import CACHE_VARIABLE, Pin

PIN = Pin("npm", "thing@1", "thing-1.tgz", hashlib.sha256(b"sound").hexdigest())


@pytest.fixture
def npm(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(program):
        (tmp_path / "npm").write_text(f"#!{sys.executable}\n{program}\n")
        (tmp_path / "npm").chmod(0o755)

    return install


def test_a_package_is_fetched_once_and_again_if_its_copy_is_damaged(npm, tmp_path):
    npm("open('thing-1.tgz', 'w').write('sound')")
    assert PIN.content() == b"sound"
    (tmp_path / "cache" / PIN.file).write_text("damaged")
    assert PIN.content() == b"sound"
    (tmp_path / "npm").unlink()
    assert PIN.content() == b"sound"


@pytest.mark.parametrize(
    ("program", "said"),
    [("open('thing-1.tgz', 'w').write('other')", "wrong hash"), ("raise SystemExit('no network')", "no network")],
)
def test_a_failed_fetch_is_explained_and_nothing_is_kept(npm, tmp_path, program, said):
    npm(program)
    with pytest.raises(InputError, match=said):
        PIN.content()
    assert not list((tmp_path / "cache").iterdir())


def test_without_npm_nothing_is_written(npm, cli, tmp_path):
    result = cli("site", tmp_path / "site", "--live")
    assert (result.status, "needs npm" in result.err, (tmp_path / "site").exists()) == (2, True, False)

"""A command that writes under a default name may replace only what it wrote itself."""

import json

import pytest

from pipeline_sim.commands import site
from pipeline_sim.web.site.files import MARK

MINE = "name,grade\nAda,A\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hw").mkdir()
    (tmp_path / "hw/a.json").write_text("{}")
    (tmp_path / "scenario.json").write_text(json.dumps({"version": 1, "files": [2], "max_batches": 1}))


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("recheck hw", "results.csv"),
        ("recheck .", "results.csv"),
        ("recheck hw -o hw/marks.csv", "hw/marks.csv"),
        ("export scenario.json", "run.html"),
    ],
)
def test_its_own_file_is_replaced_and_anothers_is_kept(cli, tmp_path, command, name):
    assert [cli(*command.split()).status for _ in range(2)] == [0, 0]
    (tmp_path / name).write_text(MINE)
    refused = cli(*command.split())
    assert (refused.status, name in refused.err, (tmp_path / name).read_text()) == (2, True, MINE)


def test_a_file_that_is_named_is_replaced(cli, tmp_path):
    (tmp_path / "run.html").write_text(MINE)
    assert cli("export", "scenario.json", "-o", "run.html").status == 0
    assert (tmp_path / "run.html").read_text("utf-8") != MINE


def test_site_keeps_a_page_that_was_put_among_its_own(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(site, "files", lambda *_: [("index.html", MARK), ("feeding.html", MARK)])
    assert [cli("site", "out").status for _ in range(2)] == [0, 0]
    (tmp_path / "out/feeding.html").write_text(MINE)
    assert (cli("site", "out").status, (tmp_path / "out/feeding.html").read_text()) == (2, MINE)

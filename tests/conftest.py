import os
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import settings

from pipeline_sim.cli import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips_in_ci((yield))


def _no_skips_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _no_search_for_components():
    """Each AppTest would read every installed package's metadata, which takes longer than the page. Ours are inline."""
    with mock.patch("streamlit.components.v2.manifest_scanner.scan_component_manifests", return_value=[]):
        yield


@pytest.fixture
def cli(capsys):
    """Run the command line in this process, and return its status and output."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        printed = capsys.readouterr()
        return SimpleNamespace(status=status, out=printed.out, err=printed.err)

    return run


@pytest.fixture(scope="session")
def tf():
    """Real TensorFlow, as `tf.compat.v1`. Eager mode stays on, so build queues inside `tf.Graph().as_default()`."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    reason = "TensorFlow is not installed: pip install '.[tensorflow]'"
    return pytest.importorskip("tensorflow", reason=reason).compat.v1


@pytest.fixture(scope="session")
def torch():
    """Real PyTorch. A fork hangs once TensorFlow has run, so start DataLoader's workers from a fresh process."""
    return pytest.importorskip("torch", reason="PyTorch is not installed: pip install '.[torch]'")

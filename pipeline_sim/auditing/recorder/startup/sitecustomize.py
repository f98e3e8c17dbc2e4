"""Python runs this at the start of every process that has this folder on its PYTHONPATH."""

import contextlib
import importlib.machinery
import importlib.util
import os
import sys
from pathlib import Path

_HERE = Path(__file__).parent


def _start_recorder() -> None:
    """Load the recorder alone, so that nothing else of pipeline-sim's environment reaches the script."""
    spec = importlib.util.spec_from_file_location("_pipeline_sim_recorder", _HERE.parent / "__init__.py")
    if spec and spec.loader:
        recorder = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(recorder)
        recorder.start(os.environ[recorder.FOLDER])


def _run_the_one_that_this_hides() -> None:
    sys.path[:] = [entry for entry in sys.path if Path(entry) != _HERE]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize")
    if spec and spec.loader:
        hidden = sys.modules["sitecustomize"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(hidden)


with contextlib.suppress(Exception):  # the audit then says that nothing was recorded
    _start_recorder()
_run_the_one_that_this_hides()

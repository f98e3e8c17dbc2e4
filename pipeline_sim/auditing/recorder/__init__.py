"""The part of `record` that runs inside the user's training process. docs/audit.md describes what it writes.

It runs in any environment, under another name, so it keeps to Python 3.9, NumPy and relative imports. It never imports
a framework: it waits until the script does, and is handed the module.
"""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Any

FOLDER = "PIPELINE_SIM_RECORDING"  # the variable that tells each process where to write
# For each module of a framework: our module and function that hook into it.
_HOOKS = {
    "torch": ("pytorch", "watch"),
    "torch.distributed.algorithms.join": ("pytorch", "watch_join"),
    "tensorflow.python.data.ops.iterator_ops": ("tf_data", "watch"),
    "keras.src.optimizers.base_optimizer": ("tf_data", "watch_optimizers"),
    "keras.src.backend.tensorflow.trainer": ("tf_data", "watch_keras"),
}


def start(folder: str) -> None:
    """Record this process into a file of its own, from the moment that it uses a framework."""
    finder = _Finder(folder)
    sys.meta_path.insert(0, finder)
    for name in _HOOKS.keys() & sys.modules.keys():
        finder.hook(name, sys.modules[name])


class _Finder:
    """Lets the other finders import a module, and hooks into it as soon as it has run."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._journal: Any = None
        self._searching: set[str] = set()  # another tool's finder may ask all the others too

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in _HOOKS or name in self._searching:
            return None
        self._searching.add(name)
        try:
            specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if hasattr(finder, "find_spec"))
            spec = next(filter(None, specs), None)
        finally:
            self._searching.discard(name)
        loader: Any = spec and spec.loader
        if run := getattr(loader, "exec_module", None):

            def run_and_hook(module: Any) -> None:
                run(module)
                if module.__name__ == name:
                    self.hook(name, module)

            loader.exec_module = run_and_hook
        return spec

    def hook(self, name: str, module: Any) -> None:
        ours, function = _HOOKS[name]
        try:
            # Not sooner, since a script may set NumPy's variables before it imports NumPy.
            self._journal = self._journal or import_module(".journal_file", __name__).FileJournal(self._folder)
            getattr(import_module(f".{ours}", __name__), function)(module, self._journal)
        except Exception as error:
            if self._journal:
                self._journal.failed(error)

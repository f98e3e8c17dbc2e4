"""argparse and absl's flags. A paste has no command line, so each setting has its default."""

from typing import Any

from pipeline_sim.core.words import Text
from pipeline_sim.pasted.libraries.table import CallTable
from pipeline_sim.pasted.python.objects import call
from pipeline_sim.pasted.python.run import RankRun, Tone
from pipeline_sim.pasted.python.values import Instance, LibraryObject, Raised, Unknown, guessed

CALLS = CallTable()
_DEFAULTS = Text("The script is run with no arguments, so each flag has its default.")
_KINDS = ("integer", "float", "string", "bool", "boolean", "enum", "multi_string", "multi_integer")


class Parser(LibraryObject):
    def __init__(self, run: RankRun, *_: Any, parents: Any = (), **__: Any) -> None:
        self._run = run
        self._defaults: dict[str, Any] = {name: value for each in parents for name, value in each._defaults.items()}

    def do_add_argument(self, *names: str, **options: Any) -> None:
        spelled = next((name for name in names if name.startswith("--")), names[0])
        usual = {"store_true": False, "store_false": True}.get(
            self._run.known(options.get("action", "")) if isinstance(options.get("action"), str) else ""
        )
        value = options.get("default", usual)
        if options.get("required") or not (spelled.startswith("-") or "default" in options):
            value = Unknown()
        elif isinstance(value, str) and "type" in options:
            value = call(self._run, options["type"], value)
        name = options.get("dest", spelled.lstrip("-").replace("-", "_")) + ""
        if "default" in options or name not in self._defaults:
            self._defaults[name] = guessed(value, self._run.unsure)

    def do_set_defaults(self, **values: Any) -> None:
        self._defaults |= {name: guessed(value, self._run.unsure) for name, value in values.items()}

    def do_add_argument_group(self, *_: Any, **__: Any) -> "Parser":
        return self

    def do_parse_args(self, args: Any = None) -> Instance:
        self._run.note(Tone.ASSUMED, _DEFAULTS)
        line = self._run.line if isinstance(args, list | tuple) and args else 0
        return Instance(names={name: guessed(value, line) for name, value in self._defaults.items()})

    def do_parse_known_args(self, args: Any = None) -> tuple[Instance, list[str]]:
        return self.do_parse_args(args), []

    do_add_mutually_exclusive_group = do_add_argument_group


def _flags(run: RankRun) -> Instance:
    return Instance()


def _define(run: RankRun, name: str, default: Any, *_: Any, **__: Any) -> Instance:
    run.note(Tone.ASSUMED, _DEFAULTS, 0)
    run.state(_flags).names[name + ""] = default
    return Instance(names={"value": default})


def _define_list(run: RankRun, name: str, default: Any, *_: Any, **__: Any) -> Instance:
    return _define(run, name, default.split(",") if default and isinstance(default, str) else default)


CALLS.add("argparse.ArgumentParser", Parser)
for _module in "absl.flags", "tensorflow.app.flags", "tensorflow.flags":
    CALLS[f"{_module}.FLAGS"] = property(lambda run: run.state(_flags))
    CALLS.add(" ".join(f"{_module}.DEFINE_{kind}" for kind in _KINDS), _define)
    CALLS.add(f"{_module}.DEFINE_list", _define_list)


@CALLS("absl.app.run tensorflow.app.run")
def _run_main(run: RankRun, main: Any = None, argv: Any = None) -> None:
    call(run, main or run.module["main"], ["script"])
    raise Raised("SystemExit")

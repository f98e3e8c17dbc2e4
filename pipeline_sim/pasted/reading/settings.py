"""The calls that settings travel through: builtins, dicts, argparse, absl's flags and the launcher's variables."""

import math
import re
from collections.abc import Callable
from contextlib import suppress

from pipeline_sim.pasted.reading.operators import length, span
from pipeline_sim.pasted.reading.values import (
    CONSTANTS,
    OPEN,
    Call,
    Name,
    Object,
    Table,
    Unknown,
    Value,
    either,
    options,
)

Store = Callable[[Table, Value, Value], None]

_NUMERIC: dict[str, Callable[..., Value]] = {
    "int": int, "float": float, "bool": bool, "abs": abs, "min": min, "max": max, "round": round,
    "floor": math.floor, "ceil": math.ceil,
}  # fmt: skip
_NAMESPACES = ("dict", "OrderedDict", "SimpleNamespace", "Namespace", "EasyDict", "AttrDict", "ConfigDict")
_SET_AT_LAUNCH = re.compile(r"rank|world|distributed|ddp|multi_?gpu|n_?gpu|num_gpu|gpus")
_CHANGES_SETTINGS = re.compile(r"update|merge|overr|overw|load_|setattr|adjust|scale|clear|pop|from_(file|yaml|json)")
_ONLY_RECORDS = ("wandb", "mlflow", "logging", "json", "yaml")


class Settings:
    def __init__(self, store: Store, environment: dict[str, int]) -> None:
        self.flags = Object({})
        self.environment = environment
        self._store = store

    def result(self, call: Call) -> Value:
        """Return what a call gives, or the call itself if that isn't known."""
        if isinstance(call.on, Object):
            return self._method(call.on, call)
        match call:
            case Call(name="range" | "xrange", on=None):
                return span(*call.args)
            case Call(name="len", on=None, args=(sized,)) if length(sized) is not None:
                return length(sized)
            case Call(name="vars", args=(Object() as namespace,)):
                return namespace
            case Call(name="copy" | "deepcopy" | "asdict", args=(Object() as original,)):
                return Object(dict(original.fields), None if call.name == "asdict" else original.kind)
            case Call(name="getattr", args=(Object() as owner, str(name), *_)) if name in owner.fields:
                return owner.fields[name]
            case Call(name="setattr", args=(Object() as owner, str(name), value)):
                self._store(owner.fields, name, value)
            case Call(name="ArgumentParser"):
                return Object({})
            case Call(name="field") if "default" in call.keywords:
                return call.keywords["default"]
            case Call(name="get" | "getenv", on=Name("os.environ" | "os"), args=(str(name), *_)):
                return str(self.environment[name]) if name in self.environment else call
            case Call(name="get_rank" | "get_world_size", args=()):
                return self.environment.get(call.name.removeprefix("get_").upper(), call)
            case Call(name="prepare", args=(first, *others)) if not isinstance(call.on, Name) or not call.on.imported:
                return call.args if others else first  # Accelerate's wrappers stand for what they wrap
            case Call() if call.name in _NAMESPACES:
                return Object(entries(*call.args) | call.keywords)
            case Call() if call.name.startswith("DEFINE_") and isinstance(call.argument(0, "name"), str):
                self._define(self.flags, call.argument(0, "name"), call.argument(1, "default"))
            case Call() if call.name in _NUMERIC and call.module in ("", "math", "numpy", "np"):
                return _number(call)
            case Call() if _CHANGES_SETTINGS.search(call.name) and not call.module.startswith(_ONLY_RECORDS):
                for argument in call.args if call.discarded else ():
                    self.forget(argument)
        return call

    def forget(self, value: Value) -> None:
        """Anything in it may have been changed."""
        for each in options(value):
            if isinstance(each, Object):
                for key in [*each.fields, OPEN]:
                    self._store(each.fields, key, Unknown())

    def _method(self, owner: Object, call: Call) -> Value:
        fields, closed = owner.fields, OPEN not in owner.fields and owner.kind is None
        match call.name, call.args:
            case "add_argument", names if names and all(isinstance(name, str) for name in names):
                self._add_argument(owner, call)
            case "add_argument_group" | "add_mutually_exclusive_group", _:
                return owner
            case "parse_args" | "parse_known_args", given:
                parsed = Object(fields | {OPEN: Unknown()})
                if any(_may_hold_flags(each) for each in (*given, *call.keywords.values())):
                    self.forget(parsed)
                return parsed if call.name == "parse_args" else (parsed, Unknown())
            case "update" | "set_defaults", given:
                changes = entries(*given) | call.keywords
                if OPEN in changes:
                    self.forget(owner)
                for key, value in changes.items():
                    self._store(fields, key, value)
            case "copy", () if owner.kind is None:
                return Object(dict(fields))
            case "get", (str(key), *default) if key in fields or closed:
                return fields.get(key, *default[:1])
            case "items" | "keys" | "values", () if closed:
                return tuple(getattr(fields, call.name)())
            case _ if call.name == "setdefault" or _CHANGES_SETTINGS.search(call.name):
                if owner.kind is None or call.name != "load_state_dict":
                    self.forget(owner)
        return call

    def _add_argument(self, parser: Object, call: Call) -> None:
        spelled = next((name for name in call.args if name.startswith("--")), call.args[0])
        name = call.keywords.get("dest", spelled.lstrip("-").replace("-", "_"))
        action = call.keywords.get("action")
        switch = {"store_true": False, "store_false": True}.get(action) if isinstance(action, str) else None
        default = call.argument(None, "default", switch)
        if isinstance(default, str) and (kind := call.keywords.get("type")) not in (None, Name("str", False)):
            default = int(default) if kind == Name("int", False) and default.isdecimal() else None
        needed = call.keywords.get("required", False) is not False or not spelled.startswith("-")
        if isinstance(name, str) and name not in parser.fields:
            self._define(parser, name, None if needed else default)

    def _define(self, flags: Object, name: str, default: Value) -> None:
        """A flag has its default, unless it has none or the launcher sets it."""
        open_ = default is None or _SET_AT_LAUNCH.search(name)
        self._store(flags.fields, name, Unknown("flag", (name,)) if open_ else default)


def entries(*mappings: Value) -> Table:
    """Return what `**mapping` gives, for each in turn."""
    table: Table = {}
    for mapping in mappings:
        if all(isinstance(each, Object) for each in options(mapping)):
            tables = [each.fields for each in options(mapping)]
            added = {key: either(*(own.get(key, Unknown()) for own in tables)) for each in tables for key in each}
        else:
            added = {OPEN: Unknown("**", (mapping,))}
        table = (dict.fromkeys(table, added[OPEN]) if OPEN in added else table) | added
    return table


def _may_hold_flags(value: Value) -> bool:
    """A function's own `argv` is the command line. A list in the text, or a namespace, is something else."""
    return isinstance(value, Object | Call) or (isinstance(value, tuple) and bool(value))


def _number(call: Call) -> Value:
    if call.args and not call.keywords and all(isinstance(each, CONSTANTS) for each in call.args):
        with suppress(TypeError, ValueError, ArithmeticError):
            if call.name != "round" or len(call.args) == 1:
                return _NUMERIC[call.name](*call.args)
    return call

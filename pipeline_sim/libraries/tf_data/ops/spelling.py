"""Every op by name, and how a link or a file spells a chain of them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.fields import Field, declared
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data.ops import background, batching, cache, pairing, reading, repeat, selecting, shuffle
from pipeline_sim.libraries.tf_data.ops.op import Chain, Op

MAX_OPS = 24  # in one chain
_CALL = re.compile(r"[\s.]*+(\w++)\s*+(?:\(([^()]*+)\))?")
_MODULES = (reading, shuffle, repeat, batching, selecting, cache, background, pairing)  # in the editor's order
OPS: dict[str, type[Op]] = {
    kind.name: kind for module in _MODULES for kind in Op.__subclasses__() if kind.__module__ == module.__name__
}


def op_of(name: object, arguments: Mapping[str, Any]) -> Op:
    """Return an op, or refuse it by name."""
    kind = _kind(name)
    fields = declared(kind)
    try:
        for key in arguments:
            if key not in fields:
                known = ", ".join(fields) or t("none")
                raise InputError(t("It has no argument {name}. It takes: {known}.", name=quoted(key), known=known))
        for key in list(fields)[: kind.positional]:
            if key not in arguments:
                raise InputError(t("{name} must be given.", name=key))
        return kind(**arguments)
    except InputError as error:
        raise InputError(f"{kind.name}: {error}") from None


def _kind(name: object) -> type[Op]:
    if not isinstance(name, str) or name not in OPS:
        raise InputError(t("There is no op {name}. There are: {known}.", name=quoted(name), known=", ".join(OPS)))
    return OPS[name]


def _read_call(name: str, listed: str) -> Op:
    fields = declared(_kind(name))
    arguments: dict[str, Any] = {}
    for place, argument in enumerate(filter(str.strip, listed.split(","))):
        key, _, text = (part.strip() for part in argument.rpartition("="))
        key = key or [*fields, *[text] * (place + 1)][place]
        try:
            if key in arguments:
                raise InputError(t("{name} is given twice.", name=quoted(key)))
            arguments[key] = fields[key].parse(text) if key in fields else text
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return op_of(name, arguments)


@dataclass(frozen=True)
class Calls(Field):
    """A chain of ops, written much as in Python: shuffle(4,seed=1).batch(3). If optional, it may be None."""

    optional: bool = False

    def expected(self) -> str:
        return t("at most {limit} ops, written like shuffle(4,seed=1).batch(3)", limit=MAX_OPS)

    def accepts(self, value: Any) -> bool:
        if value is None:
            return self.optional
        return isinstance(value, tuple) and len(value) <= MAX_OPS and all(isinstance(op, Op) for op in value)

    def from_text(self, text: str) -> Chain | None:
        if text.strip().lower() == "none":
            return None
        if len(text) > 200 * MAX_OPS or _CALL.sub("", text).strip():
            raise ValueError(text)
        return tuple(_read_call(name, listed) for name, listed in _CALL.findall(text))

    def to_text(self, value: Chain | None) -> str:
        if value is None:
            return "none"
        return ".".join(map(str, value)).replace(" ", "").replace("=True", "=true").replace("=False", "=false")


def chain(text: str) -> Chain:
    """Return the ops that `text` spells."""
    ops: Chain = Calls("ops", ()).parse(text)
    return ops

"""tf.data's ops, with TensorFlow's names and defaults, and how a link spells a chain of them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.fields import Field, Switch, Whole, check_settings, declared, setting
from pipeline_sim.core.words import Text, t

MAX_OPS = 24  # in one chain
LARGEST = 2**63 - 1
_SEED = Whole("seed", None, -(2**63), 2**64, Text("no seed"), hint=Text("Fixes the random draws."))
_CALL = re.compile(r"[\s.]*+(\w++)\s*+(?:\(([^()]*+)\))?")


@dataclass(frozen=True)
class Op:
    name: ClassVar[str]
    hint: ClassVar[Text]
    positional: ClassVar[int] = 0  # how many arguments must be given, and are written without their names

    def __post_init__(self) -> None:
        check_settings(self)

    def arguments(self) -> list[tuple[str, Any]]:
        """Return the arguments as they are written in a call: no name for the first few, and no defaults."""
        return [
            ("" if place < self.positional else name, getattr(self, name))
            for place, (name, field) in enumerate(declared(type(self)).items())
            if place < self.positional or getattr(self, name) != field.default
        ]

    def __str__(self) -> str:
        listed = ", ".join(f"{name}={value}" if name else str(value) for name, value in self.arguments())
        return f"{self.name}({listed})"


@dataclass(frozen=True)
class FromTensorSlices(Op):
    name = "from_tensor_slices"
    hint = Text("The records are already in memory, and come in order.")


@dataclass(frozen=True)
class Files(Op):
    name = "files"
    hint = Text("Reads the files one after another.")


@dataclass(frozen=True)
class ListFiles(Op):
    name = "list_files"
    hint = Text("Gives the files' names, for interleave to open.")

    shuffle: bool = setting(Switch("shuffle", True, hint=Text("Give the names in a new order on each pass.")))
    seed: int | None = setting(_SEED)


@dataclass(frozen=True)
class Interleave(Op):
    name = "interleave"
    hint = Text("Keeps several files open, and reads from each in turn.")
    positional = 1

    cycle_length: int = setting(Whole("cycle_length", 2, 1, 100_000, hint=Text("Files that are read side by side.")))
    block_length: int = setting(
        Whole("block_length", 1, 1, LARGEST, hint=Text("Records taken from one file before the next has a turn."))
    )


@dataclass(frozen=True)
class Shuffle(Op):
    name = "shuffle"
    hint = Text("Fills a buffer, then draws from it at random.")
    positional = 1

    buffer_size: int = setting(Whole("buffer_size", 4, 1, LARGEST, hint=Text("How many it holds to draw from.")))
    seed: int | None = setting(_SEED)
    reshuffle_each_iteration: bool = setting(
        Switch("reshuffle_each_iteration", True, hint=Text("Use new random numbers in each epoch."))
    )


@dataclass(frozen=True)
class Repeat(Op):
    name = "repeat"
    hint = Text("Starts its input again when it ends.")

    count: int | None = setting(Whole("count", None, 1, LARGEST, Text("endless"), hint=Text("How many passes.")))

    def arguments(self) -> list[tuple[str, Any]]:
        return [("", self.count)] if self.count else []


@dataclass(frozen=True)
class Batch(Op):
    name = "batch"
    hint = Text("Gathers what comes into groups.")
    positional = 1

    batch_size: int = setting(Whole("batch_size", 3, 1, 10**9, hint=Text("Records in each batch.")))
    drop_remainder: bool = setting(
        Switch("drop_remainder", False, hint=Text("Leave out a last batch that is not full."))
    )


@dataclass(frozen=True)
class Unbatch(Op):
    name = "unbatch"
    hint = Text("Takes batches apart again.")


@dataclass(frozen=True)
class Take(Op):
    name = "take"
    hint = Text("Lets the first few through, then stops.")
    positional = 1

    count: int = setting(Whole("count", 4, 0, LARGEST, hint=Text("How many it lets through.")))


@dataclass(frozen=True)
class Skip(Op):
    name = "skip"
    hint = Text("Throws the first few away.")
    positional = 1

    count: int = setting(Whole("count", 4, 0, LARGEST, hint=Text("How many it throws away.")))


@dataclass(frozen=True)
class Shard(Op):
    name = "shard"
    hint = Text("Keeps one worker's share, and throws the rest away.")
    positional = 2

    num_shards: int = setting(Whole("num_shards", 2, 1, LARGEST, hint=Text("How many shares there are.")))
    index: int = setting(Whole("index", 0, 0, LARGEST, hint=Text("Which share to keep, from 0.")))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.index >= self.num_shards:
            raise InputError(t("index must be below num_shards, {count}.", count=self.num_shards))


@dataclass(frozen=True)
class Cache(Op):
    name = "cache"
    hint = Text("Remembers one whole pass, and replays it from then on.")


@dataclass(frozen=True)
class Map(Op):
    name = "map"
    hint = Text("Changes each record, as by decoding it, and keeps the order.")


@dataclass(frozen=True)
class Prefetch(Op):
    name = "prefetch"
    hint = Text("Works ahead in the background, and keeps the order.")
    positional = 1

    buffer_size: int = setting(Whole("buffer_size", 1, 1, LARGEST, hint=Text("How many it keeps ready.")))


@dataclass(frozen=True)
class Zip(Op):
    name = "zip"
    hint = Text("Pairs each picture with the next label from a second chain.")


SOURCES = (FromTensorSlices, Files, ListFiles)
TRANSFORMS = (Shuffle, Repeat, Batch, Unbatch, Take, Skip, Shard, Cache, Map, Prefetch, Interleave, Zip)
OPS: dict[str, type[Op]] = {kind.name: kind for kind in (*SOURCES, *TRANSFORMS)}
Chain = tuple[Op, ...]


def does_nothing(op: Op) -> bool:
    """TensorFlow removes these before it runs a chain."""
    return op in (Repeat(1), Skip(0), Shard(1, 0))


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

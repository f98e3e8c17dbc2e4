"""The stand-ins for a program's values. Numbers, text, lists, tuples and dicts stand for themselves."""

import ast
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

MAX_ITEMS = 100_000  # in one list or text. A larger value becomes unknown
SCALARS = (int, float, str, bytes, type(None), range)
MISHAPS = (ArithmeticError, LookupError, TypeError, ValueError, AttributeError)  # these make a result unknown


class Identity(NamedTuple):
    """Which record something is. Two arrays may both have a record 0."""

    origin: Hashable
    number: int


@dataclass(eq=False)
class Unknown:
    """A value that the code doesn't give. It remembers what it was made from."""

    foreign: bool = False  # from code that isn't shown, and that could do anything
    record: Identity | None = None
    needs: frozenset[Any] = frozenset()  # the queue ops that a tensor depends on
    file: str | None = None

    def __bool__(self) -> bool:
        raise TypeError("unknown")


@dataclass(eq=False)
class Delivery(Unknown):
    """What a feed hands to the program. It is never None."""

    rows: int | None = None  # along its first axis, if it has one
    tensor: bool = False  # it is known to be no tuple or dict, so its length is its rows


@dataclass(eq=False)
class Guess:
    """A likely value, which depends on a line that couldn't be decided."""

    value: Any
    line: int
    unordered: bool = False  # only the order of its items is in doubt, so sorting settles it
    settled: bool = False  # it has been sorted in place

    def __bool__(self) -> bool:
        raise TypeError("unsure")


class Numbered(int):
    """A number out of an array."""

    record: Identity


@dataclass(frozen=True)
class Imported:
    """A module, or something in one, by its full name."""

    path: str


class LibraryObject:
    """A library's object. The program reaches its `do_NAME` methods and its `fields`, and nothing else."""

    matters: ClassVar[bool] = False  # if the program does something unknown with it, the order is in doubt
    kinds: tuple[str, ...] = ()  # what isinstance says that it is

    def fields(self) -> dict[str, Any]:
        return {}

    def items(self) -> Iterator[Any]:
        raise TypeError("not iterable")

    def length(self) -> Any:
        raise TypeError("no length")

    def item(self, key: Any) -> Any:
        raise TypeError("no items")

    def operate(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        raise TypeError("no arithmetic")

    def leave(self) -> None:
        """A `with` block that it opened ends."""

    def thrown_away(self, statement: ast.Expr) -> None:
        """It is the result of a statement that keeps nothing."""


class Shape(LibraryObject):
    def __init__(self, rows: int) -> None:
        self._rows = rows

    def item(self, key: Any) -> Any:
        return self._rows if key == 0 else Unknown()


class Feed(LibraryObject):
    """What a training loop goes through: a tf.data dataset or a DataLoader."""

    matters = True
    name = ""  # as the program last wrote it
    overlaps = False  # it is meant to give a record more than once
    example: Any = None  # one of the last batch's, if that was made by plain stacking
    labels: frozenset[str] = frozenset()  # every name and key that it has been kept under


class PastedIterator(LibraryObject):
    """An iterator. It matters if it draws on a feed."""

    def __init__(self, iterator: Iterator[Any], matters: bool = False) -> None:
        self.iterator = iterator
        self.draws_on_feed = matters

    def items(self) -> Iterator[Any]:
        return self.iterator

    def do_next(self) -> Any:
        for item in self.iterator:
            return item
        raise Raised("StopIteration", "OutOfRangeError")

    def leave(self) -> None:
        next(self.iterator, None)

    do_get_next = do___next__ = do_next


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.Lambda
    defaults: dict[str, Any]
    enter: Callable[["Function", dict[str, Any]], Any]  # follows the body, given the arguments by name
    scopes: list[dict[str, Any]]  # the names that it can see
    decorators: tuple[str, ...] = ()
    owner: "Class | None" = None
    called: bool = False


@dataclass(eq=False)
class Class:
    node: ast.ClassDef | None
    bases: list[Any]
    names: dict[str, Any]
    record_fields: list[str] | None = None  # of a dataclass or a named tuple

    def __post_init__(self) -> None:
        own = [ancestor for base in self.bases if isinstance(base, Class) for ancestor in base.lineage]
        self.lineage: list[Class] = [self, *reversed(dict.fromkeys(reversed(own)))]

    def outside_bases(self) -> list[Any]:
        return [base for each in self.lineage for base in each.bases if not isinstance(base, Class)]

    def extends(self, ending: str) -> bool:
        return any(isinstance(base, Imported) and base.path.endswith(ending) for base in self.outside_bases())

    def find(self, name: str) -> Any:
        return next((each.names[name] for each in self.lineage if name in each.names), None)


@dataclass(eq=False)
class Instance:
    kind: Class = field(default_factory=lambda: Class(None, [], {}))
    names: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Partial:
    """Something to call, with its first arguments given. A bound method is one."""

    function: Any
    arguments: tuple[Any, ...] = ()
    keywords: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Native:
    """One of our own stand-ins. A pure one is given the likely values, and its result is then a guess too."""

    function: Callable[..., Any]
    pure: bool = True


class Raised(Exception):
    """The program raises an exception. The arguments are the names that catch it."""


def likely(value: Any) -> Any:
    return value.value if isinstance(value, Guess) else value


def guessed(value: Any, line: int) -> Any:
    return Guess(value, line) if line and not isinstance(value, Guess | Unknown) else value


def doubted(*values: Any) -> int:
    """Return the line that makes one of these a guess, or 0."""
    return next((value.line for value in values if isinstance(value, Guess)), 0)


def parts(value: Any, most: int = 200) -> list[Any]:
    """Return a value and what it holds, the outer ones first, and no more than about `most`."""
    found = [value]
    for part in found:
        if len(found) > most:
            break
        if isinstance(part, Guess):
            found.append(part.value)
        elif isinstance(part, list | tuple):
            found += part[:most]
        elif isinstance(part, dict):
            found += [inner for inner, _ in zip(part.values(), range(most), strict=False)]
        elif isinstance(part, Instance) and part.kind.record_fields:
            found.append(part.names)
    return found


def made_from(*values: Any) -> Unknown:
    result, records = Unknown(), []
    for part in parts(values, 60):
        if isinstance(part, Unknown):
            result.foreign |= part.foreign
            result.needs |= part.needs
            result.file = result.file or part.file
        if isinstance(part, Unknown | Numbered) and part.record:
            records.append(part.record)
    if len({record.number for record in records}) == 1:
        result.record = records[0]
    return result


def first_part(value: Any) -> Any:
    """Return the part of an example that says which record it is: a tuple's first, or a dict's id."""
    for _ in range(8):
        if isinstance(value, dict) and value:
            value = value.get("id", next(iter(value.values())))
        elif isinstance(value, list | tuple) and value:
            value = value[0]
        elif isinstance(value, Instance) and value.kind.record_fields:
            value = value.names
        elif isinstance(value, LibraryObject) and len(getattr(value, "values", None) or ()) == 1:
            value = value.values[0]  # type: ignore[attr-defined]
    return value


def identity_of(example: Any, origin: Hashable) -> Identity | None:
    value = likely(first_part(likely(example)))
    if isinstance(value, Unknown | Numbered):
        return value.record
    whole = type(value) is int or (type(value) is float and value.is_integer())
    return Identity(origin, int(value)) if whole else None


def stacked(example: Any, rows: int, depth: int = 0) -> Any:
    """Return a batch of examples like this one. Its parts have a known length, and unknown content."""
    if isinstance(example, dict) and depth < 2 and len(example) < 9:
        return {key: stacked(part, rows, depth + 1) for key, part in example.items()}
    if isinstance(example, tuple) and depth < 2 and len(example) < 9:
        return tuple(stacked(part, rows, depth + 1) for part in example)
    tensor = isinstance(example, int | float) or "Tensor" in getattr(example, "kinds", ())
    return Delivery(rows=rows, tensor=tensor or (depth > 0 and isinstance(example, Unknown) and not example.foreign))

"""What an expression stands for: a plain constant, something that the script defines, or an unknown."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Value = Any  # None, a number, a string, a tuple, a range, a slice, or one of the classes below
Table = dict[Any, Value]
OPEN = "**"  # a key in a table that may have more keys than those listed
CONSTANTS = (int, float, str, type(None))


@dataclass(frozen=True)
class Name:
    """Something imported, by its dotted path. In a fragment, any name that is never defined."""

    path: str
    imported: bool = True


@dataclass(eq=False)
class Unknown:
    """A value that the text doesn't decide. It remembers what it was made from, and by which operator."""

    operator: str = ""
    parts: tuple[Value, ...] = ()
    fields: Table = field(default_factory=dict, repr=False)  # its attributes, so that each stays one value
    names: list[str] = field(default_factory=list)  # what it is assigned to


@dataclass(frozen=True)
class Place:
    """What a call or a loop is inside of, through the functions that lead to it."""

    loops: tuple["Loop", ...] = ()
    conditions: tuple[tuple[Value, bool], ...] = ()  # those that the text doesn't decide, and the side taken
    dead: bool = False  # it isn't reached while every flag has its default

    def holds_at(self, other: "Place") -> bool:
        """Say whether this place is sure to be reached if the other is."""
        return all(condition in other.conditions for condition in self.conditions)


@dataclass(eq=False, kw_only=True)
class Call(Unknown):
    """A call of something that the script doesn't define, and so also its result."""

    name: str  # the last part of what is called: DataLoader, shuffle
    on: Value  # what stands before the dot
    args: tuple[Value, ...]
    keywords: Table
    node: ast.Call
    place: Place
    number: int  # how many calls come before it
    callbacks: list["Call"] = field(default_factory=list, repr=False)  # the calls in the functions that it is given
    discarded: bool = False

    @property
    def module(self) -> str:
        return self.on.path if isinstance(self.on, Name) else ""

    @property
    def line(self) -> int:
        """In a chain of several lines, a method is on the line of its name."""
        return self.node.func.end_lineno or self.node.lineno

    def argument(self, position: int | None, keyword: str = "", default: Value = None) -> Value:
        if keyword in self.keywords:
            return self.keywords[keyword]
        if position is not None and position < len(self.args):
            return self.args[position]
        return self.keywords.get(OPEN, default)


@dataclass(eq=False)
class Loop:
    """A `for`, a `while`, or one clause of a comprehension. Its body is read once."""

    node: ast.For | ast.AsyncFor | ast.While | ast.comprehension
    over: Value
    place: Place
    number: int  # how many calls come before it
    item: Unknown

    @property
    def head(self) -> ast.expr:
        return self.node.test if isinstance(self.node, ast.While) else self.node.iter

    @property
    def line(self) -> int:
        return self.head.lineno


class Variables(dict[str, Value]):
    """The names in one scope."""


@dataclass(eq=False)
class Scope:
    names: Variables
    outer: "Scope | None" = None
    shared: set[str] = field(default_factory=set)  # declared global or nonlocal

    def holding(self, name: str) -> "Scope | None":
        return self if name in self.names else self.outer and self.outer.holding(name)


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    scope: Scope
    defaults: Table
    decorators: set[str]
    owner: "Class | None" = None
    bound: tuple[Value, ...] = ()


@dataclass(eq=False)
class Class:
    node: ast.ClassDef
    ancestors: list["Class | Name"]  # the nearest first. One that can't be told has an empty name
    fields: Table

    def lineage(self) -> list["Class | Name"]:
        return [self, *self.ancestors]

    def own_lineage(self) -> list["Class"]:
        return [each for each in self.lineage() if isinstance(each, Class)]


@dataclass(eq=False)
class Object:
    """An instance of one of the script's classes or, with no class, a dict, a namespace or a parser of flags."""

    fields: Table
    kind: Class | None = None


def either(*values: Value) -> Value:
    """Return what stands for any one of these."""
    distinct: list[Value] = []
    for value in (option for each in values for option in options(each)):
        if not any(same(value, other) for other in distinct):
            distinct.append(value)
    if len(distinct) == 1:
        return distinct[0]
    if all(isinstance(each, tuple) for each in distinct) and len({len(each) for each in distinct}) == 1:
        return tuple(either(*column) for column in zip(*distinct, strict=True))
    return Unknown("either" if 0 < len(distinct) <= 8 else "", tuple(distinct))


def options(value: Value) -> tuple[Value, ...]:
    return value.parts if isinstance(value, Unknown) and value.operator == "either" else (value,)


def same(first: Value, second: Value) -> bool:
    """Say whether two values are sure to be equal."""
    if isinstance(first, Call) and isinstance(second, Call) and first.name == second.name == "len":
        return first.args == second.args
    return type(first) is type(second) and bool(first == second)


def is_known(value: Value) -> bool:
    return all(map(is_known, value)) if isinstance(value, tuple) else isinstance(value, (*CONSTANTS, range))


def whole(value: Value) -> int | None:
    return value if type(value) is int else None


def truth(value: Value) -> bool | None:
    if isinstance(value, (*CONSTANTS, tuple, range)):
        return bool(value)
    return True if isinstance(value, Call) and value.name.endswith("Sampler") else None


def is_call(value: Value, *names: str) -> bool:
    return isinstance(value, Call) and value.name in names


def origins(*values: Value, but_not_behind: tuple[str, ...] = ()) -> Iterator[Value]:
    """Yield these values, and all that they were made from, except through calls with some names."""
    waiting, seen = list(values), set()
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        yield value
        match value:
            case Unknown() if not is_call(value, *but_not_behind):
                waiting += value.parts
            case Object():
                waiting += value.fields.values()
            case tuple():
                waiting += value
            case slice():
                waiting += [value.start, value.stop, value.step]


def made_from(value: Value, origin: Value) -> bool:
    return any(each is origin for each in origins(value))


def give_name(value: Value, name: str, only_if_none: bool = False) -> None:
    """Remember what a value is called, or each value in a small dict of them."""
    is_dict = isinstance(value, Object) and value.kind is None and len(value.fields) <= 4 and not only_if_none
    named = {f"{name}[{key!r}]": each for key, each in value.fields.items()} if is_dict else {name: value}
    for text, each in named.items():
        for option in options(each):
            if isinstance(option, Unknown) and not (only_if_none and option.names):
                option.names.append(text)

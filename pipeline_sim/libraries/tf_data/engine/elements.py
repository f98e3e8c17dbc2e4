"""What flows through a chain. Each object is one copy, so two copies of a record can be told apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(eq=False, slots=True)
class Record:
    number: int


@dataclass(eq=False, slots=True)
class Label:
    number: int  # of the record that it belongs to


@dataclass(eq=False, slots=True)
class Name:
    number: int  # of a file


@dataclass(eq=False, slots=True)
class Pair:
    members: tuple["Element", "Element"]


@dataclass(eq=False, slots=True)
class Stack:
    """A batch: elements of one shape, stacked."""

    members: tuple["Element", ...]


Leaf = Record | Label | Name
Element = Leaf | Pair | Stack
Elements = Iterator[Element]


@dataclass
class UnequalShapes(Exception):
    """batch was given batches of different sizes. TensorFlow raises InvalidArgumentError."""

    first: tuple[int, ...]
    place: int
    other: tuple[int, ...]


def leaves(element: Element) -> Iterator[Leaf]:
    if isinstance(element, Pair | Stack):
        for member in element.members:
            yield from leaves(member)
    else:
        yield element


def copy_of(element: Element) -> Element:
    if isinstance(element, Pair):
        return Pair((copy_of(element.members[0]), copy_of(element.members[1])))
    if isinstance(element, Stack):
        return Stack(tuple(map(copy_of, element.members)))
    return type(element)(element.number)


def shape(element: Element) -> tuple[int, ...]:
    return (len(element.members), *shape(element.members[0])) if isinstance(element, Stack) else ()


def numbers(element: Element, side: int = 0) -> Any:
    """Return a record's number, or a list for a batch. Of a pair, side 0 is the picture and side 1 the label."""
    if isinstance(element, Stack):
        return [numbers(member, side) for member in element.members]
    return numbers(element.members[side]) if isinstance(element, Pair) else element.number

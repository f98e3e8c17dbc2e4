"""Code whose parts have names, so that a step can light them."""

from collections.abc import Iterable
from dataclasses import dataclass

Passage = tuple[str, str]  # its name, or "", and its lines
WIDTH = 76


@dataclass(frozen=True)
class Listing:
    text: str
    lines: dict[str, tuple[int, int]]  # each named passage's first and last line, from 0


def listing(passages: Iterable[Passage]) -> Listing:
    text: list[str] = []
    lines = {}
    for name, code in passages:
        first = len(text)
        text += code.split("\n")
        if name:
            lines[name] = (first, len(text) - 1)
    return Listing("\n".join(text).rstrip("\n") + "\n", lines)


def call(start: str, *arguments: object, **keywords: object) -> str:
    """Return a call on one line, or else with its arguments on the lines below."""
    listed = [*map(str, arguments), *(f"{name}={value}" for name, value in keywords.items())]
    if len(whole := f"{start}({', '.join(listed)})") <= WIDTH or not listed:
        return whole
    indent = " " * (len(start) - len(start.lstrip()) + 4)
    rows = [indent + listed[0]]
    for argument in listed[1:]:
        rows[-1] += ","
        if len(rows[-1]) + len(argument) + 2 > WIDTH:
            rows.append(indent + argument)
        else:
            rows[-1] += f" {argument}"
    return f"{start}(\n" + "\n".join(rows) + ")"

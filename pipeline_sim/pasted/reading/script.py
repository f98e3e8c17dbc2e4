"""What reading a script leaves: its calls, its loops, and the attributes that it sets on what it imported."""

import ast
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline_sim.core.caching import cached_property
from pipeline_sim.pasted.reading.values import Call, Loop, Object, Place, Value


class Assignment(NamedTuple):
    target: Value
    attribute: str
    value: Value
    node: ast.Attribute
    place: Place
    number: int  # how many calls come before it


class Method(NamedTuple):
    """What happens in a method that only a library calls, such as `__iter__`."""

    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    calls: list[Call]
    loops: list[Loop]
    handed_on: list[Value]  # what it returns, or yields from


@dataclass
class Script:
    code: str
    tree: ast.Module
    every_call: list[Call] = field(default_factory=list)  # those in dead branches too
    every_loop: list[Loop] = field(default_factory=list)
    assignments: list[Assignment] = field(default_factory=list)
    instances: list[Object] = field(default_factory=list)
    methods: dict[tuple[Object, str], Method] = field(default_factory=dict)
    handed_on: list[Value] = field(default_factory=list)  # what each `yield from` is given
    recurses: bool = False
    complete: bool = True  # false if some function was not followed, for want of time

    @cached_property
    def _by_name(self) -> dict[str, list[Call]]:
        found: dict[str, list[Call]] = {}
        for call in self.live_calls:
            found.setdefault(call.name, []).append(call)
        return found

    @cached_property
    def live_calls(self) -> list[Call]:
        return [call for call in self.every_call if not call.place.dead]

    @cached_property
    def loops(self) -> list[Loop]:
        return [loop for loop in self.every_loop if not loop.place.dead]

    def calls(self, *names: str) -> list[Call]:
        return sorted((call for name in names for call in self._by_name.get(name, ())), key=lambda call: call.number)

    @cached_property
    def _words(self) -> str:
        return words_in(self.tree)

    def mentions(self, pattern: str) -> bool:
        """Say whether any name in the code matches, even in a part that is never reached."""
        return bool(re.search(pattern, self._words))

    @cached_property
    def counters(self) -> set[str]:
        """Return the globals, and the attributes and keys after a dot, that a function may change."""
        nodes = list(ast.walk(self.tree))
        found = {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
        functions = (node for node in nodes if isinstance(node, ast.FunctionDef) and node.name != "__init__")
        for node in (each for function in functions for each in ast.walk(function)):
            match node:
                case ast.Attribute(_, key, ast.Store()) | ast.Subscript(_, ast.Constant(key), ast.Store()):
                    found.add(f".{key!s}")
        return found

    @cached_property
    def lines(self) -> list[str]:
        return self.code.split("\n")


def words_in(node: ast.AST) -> str:
    """Return the names in some code, and its strings of one word, each on a line."""
    fields = (value for each in ast.walk(node) for _, value in ast.iter_fields(each))
    return "\n".join({value for value in fields if isinstance(value, str) and " " not in value})

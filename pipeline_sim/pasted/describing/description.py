import ast
from dataclasses import dataclass, field
from typing import Any

from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.pasted.python.run import Caveat


@dataclass
class Description:
    """`values` are a scenario's settings at the program's own size, which may be more than an engine would run."""

    kind: type[BaseScenario]
    values: dict[str, Any]
    passages: dict[str, ast.AST]  # the user's code for each passage that the stage lights
    notes: list[Caveat] = field(default_factory=list)
    places: dict[str, Any] = field(default_factory=dict)  # what a fix needs to find its way in the code


def span(node: Any) -> tuple[int, int]:
    """Return the first and last line, from 1. Of a chain of calls, that is only the last call's."""
    callee = getattr(node, "func", None)
    first = callee.end_lineno if isinstance(callee, ast.Attribute) else getattr(node, "lineno", 0)
    has_body = isinstance(node, ast.For | ast.While | ast.With)
    return first or 0, (first if has_body else getattr(node, "end_lineno", 0)) or 0

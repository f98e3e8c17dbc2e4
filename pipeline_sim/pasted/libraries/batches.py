"""A program can't look inside its batches here, so a function of a whole batch is judged by its words."""

import ast
from typing import Any

from pipeline_sim.pasted.python.run import RankRun
from pipeline_sim.pasted.python.values import Function, Partial

_REORDERS = {
    "sort", "sorted", "argsort", "filter", "reverse", "reversed", "flip", "roll", "shuffle", "randperm", "gather",
    "boolean_mask", "unique", "sample", "concat", "tile", "reduce_sum", "reduce_max", "reduce_min",
}  # fmt: skip


def may_reorder(run: RankRun, function: Any) -> bool:
    function = function.function if isinstance(function, Partial) else function
    if not isinstance(function, Function):
        return True
    nodes = list(ast.walk(function.node))
    batches = {each.arg for each in function.node.args.args}
    run.spend(len(nodes) * 5)
    return any(
        (getattr(node, "id", None) or getattr(node, "attr", None)) in _REORDERS
        or getattr(node, "ifs", None)
        or isinstance(node, ast.If)
        or isinstance(getattr(node, "slice", None), ast.Slice)
        or _picks_one(node, batches)
        for node in nodes
    )


def _picks_one(node: ast.AST, batches: set[str]) -> bool:
    match node:
        case ast.Subscript(ast.Name(name), ast.Constant(int()) | ast.UnaryOp()):
            return name in batches
    return False

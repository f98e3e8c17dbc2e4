"""Statements. Each is a generator of what the program yields, and returns how its block is left, if it is."""

import ast
from collections.abc import Generator, Iterator
from itertools import islice
from typing import Any

from pipeline_sim.pasted.python import objects
from pipeline_sim.pasted.python.expressions import Frame, assign, decide, evaluate, function, items_of, lifted, operate
from pipeline_sim.pasted.python.run import ProgramLoop
from pipeline_sim.pasted.python.values import (
    Class,
    Function,
    Guess,
    Imported,
    Instance,
    LibraryObject,
    PastedIterator,
    Raised,
    Unknown,
    doubted,
    guessed,
    likely,
)

Flow = Generator[Any, None, str]  # it returns "break", "continue", "return" or ""
_CATCH_ALL = {"Exception", "BaseException"}
_IN_PLACE: dict[tuple[type, type], str] = {(list, ast.Add): "extend", (dict, ast.BitOr): "update"}


def finish(flow: Iterator[Any]) -> None:
    for _ in flow:
        pass


def block(frame: Frame, body: list[ast.stmt]) -> Flow:
    run = frame.run
    for node in body:
        run.spend()
        if run.loops and body is getattr(run.loops[-1].node, "body", None):
            run.loops[-1].statement = node
        run.node = run.statement = node
        run.unsure = frame.unsure or frame.inherited
        if leaving := (yield from _statement(frame, node)):
            return leaving
    return ""


def _statement(frame: Frame, node: ast.stmt) -> Flow:
    run = frame.run
    match node:
        case ast.Expr(value=ast.Yield(value=given)):
            value = given and evaluate(frame, given)
            yield Guess(likely(value), frame.unsure) if frame.unsure else value
        case ast.Expr(value=ast.YieldFrom(value=given)):
            for value in items_of(frame, given)[0]:
                yield Guess(likely(value), frame.unsure) if frame.unsure else value
        case ast.Expr():
            if isinstance(result := evaluate(frame, node.value), LibraryObject):
                result.thrown_away(node)
        case ast.Assign():
            value = evaluate(frame, node.value)
            for target in node.targets:
                assign(frame, target, value)
        case ast.AnnAssign(value=ast.expr() as given):
            assign(frame, node.target, evaluate(frame, given))
        case ast.AugAssign():
            old, more = evaluate(frame, node.target), evaluate(frame, node.value)
            if method := _IN_PLACE.get((type(likely(old)), type(node.op))):
                objects.call(run, objects.attribute(run, old, method), more)
            else:
                if isinstance(likely(old), LibraryObject):
                    objects.writing(run, likely(old))
                assign(frame, node.target, operate(run, node.op, old, more))
        case ast.If():
            return (yield from _branch(frame, node))
        case ast.Match(subject=ast.Name() | ast.Attribute()) if all(map(_is_plain, node.cases)):
            return (yield from block(frame, _as_ifs(node.subject, node.cases)))
        case ast.For():
            items, source = items_of(frame, node.iter)
            total = lifted(len, likely(source))
            return (yield from _loop(frame, node, items, total if isinstance(total, int) else None, doubted(source)))
        case ast.While():
            return (yield from _loop(frame, node, _while(frame, node), None, 0))
        case ast.With():
            return (yield from _with(frame, node))
        case ast.Try():
            return (yield from _try(frame, node))
        case ast.Return():
            frame.result = guessed(node.value and evaluate(frame, node.value), frame.unsure)
            return "return"
        case ast.Break() | ast.Continue():
            return type(node).__name__.lower()
        case ast.Raise():
            raise Raised(_last_name(getattr(node.exc, "func", node.exc)))
        case ast.Assert():
            evaluate(frame, node.test)
        case ast.Delete():
            for target in node.targets:
                if isinstance(target, ast.Subscript):
                    objects.store(run, evaluate(frame, target.value), Unknown(), None)
        case _:
            _declaration(frame, node)
    return ""


def _declaration(frame: Frame, node: ast.stmt) -> None:
    run = frame.run
    match node:
        case ast.FunctionDef():
            frame.set(node.name, _define(frame, node))
        case ast.ClassDef():
            kind: Any = _class(frame, node)
            for each in reversed(node.decorator_list):
                if isinstance(decorator := evaluate(frame, each), Function):
                    kind = objects.call(run, decorator, kind)
            frame.set(node.name, kind)
        case ast.Import():
            for alias in node.names:
                path = alias.name if alias.asname else alias.name.split(".")[0]
                frame.names[alias.asname or path] = objects.imported(run, path)
        case ast.ImportFrom():
            for alias in node.names:
                module = node.module or "package"
                if alias.name == "*":
                    frame.names.setdefault("*", []).append(module)
                else:
                    frame.names[alias.asname or alias.name] = objects.imported(run, f"{module}.{alias.name}")
        case ast.Global() | ast.Nonlocal():
            outer = list(frame.scopes())
            for name in node.names:
                holders = (scope for scope in outer[1:] if name in scope.names and isinstance(node, ast.Nonlocal))
                frame.shared[name] = next(holders, outer[-1])
        case ast.Pass() | ast.AnnAssign():
            pass
        case _:
            run.not_modelled(type(node).__name__.lower())


def _with(frame: Frame, node: ast.With) -> Flow:
    run, managers = frame.run, []
    for each in node.items:
        managers.append(value := evaluate(frame, each.context_expr))
        if isinstance(likely(value), PastedIterator):  # as contextmanager makes of a generator
            value = next(objects.iterate(run, value), None)
        elif isinstance(likely(value), Instance):
            value = objects.call(run, objects.attribute(run, value, "__enter__"))
        if each.optional_vars:
            assign(frame, each.optional_vars, value)
    try:
        leaving = yield from block(frame, node.body)
    except Raised:
        if any(isinstance(likely(each), Instance | PastedIterator) for each in managers):
            run.not_modelled("with")
        raise
    for manager in reversed(managers):
        if isinstance(likely(manager), Instance):
            objects.call(run, objects.attribute(run, manager, "__exit__"), None, None, None)
        elif isinstance(likely(manager), LibraryObject):
            run.unsure = run.unsure or doubted(manager)
            likely(manager).leave()
    return leaving


def _last_name(node: ast.AST | None) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _is_plain(case: ast.match_case) -> bool:
    """It is a value or `_`, with no guard."""
    wildcard = isinstance(case.pattern, ast.MatchAs) and not (case.pattern.name or case.pattern.pattern)
    return not case.guard and (wildcard or isinstance(case.pattern, ast.MatchValue))


def _as_ifs(subject: ast.expr, cases: list[ast.match_case]) -> list[ast.stmt]:
    body: list[ast.stmt] = []
    for case in reversed(cases):
        if isinstance(case.pattern, ast.MatchValue):
            test = ast.copy_location(ast.Compare(subject, [ast.Eq()], [case.pattern.value]), case.pattern)
            body = [ast.copy_location(ast.If(test, case.body, body), case.pattern)]
        else:
            body = case.body
    return body


def _branch(frame: Frame, node: ast.If) -> Flow:
    holds, line = decide(frame, node.test)
    taken, other = (node.body, node.orelse) if holds else (node.orelse, node.body)
    if not line:
        return (yield from block(frame, taken))
    if taken and isinstance(taken[-1], ast.Break | ast.Continue | ast.Raise | ast.Return) and not other:
        taken, other = other, taken  # an early exit is the exception
    # Either may happen, so both are followed, and whatever either of them sets becomes a guess.
    run, before, aside = frame.run, dict(frame.names), frame.run.aside
    run.spend(len(before))
    run.aside = True
    try:
        for _ in _perhaps(frame, other, line):
            frame.maybe.setdefault("return", line)  # it might have yielded more
    finally:
        run.aside = aside
    frame.names |= {name: guessed(old, line) for name, old in before.items() if frame.names[name] is not old}
    leaving = yield from _perhaps(frame, taken, line)
    both_return = leaving == "return" and other and isinstance(other[-1], ast.Return | ast.Raise)
    return "return" if both_return else ""


def _perhaps(frame: Frame, body: list[ast.stmt], line: int) -> Flow:
    """Follow a block that may not be reached. If it leaves, the code after it may not be reached either."""
    key = f"if {len(frame.maybe)}"
    frame.maybe[key] = line
    try:
        leaving = yield from block(frame, body)
    except Raised:
        leaving = ""  # a check that fails would stop the program, which is taken to work
    finally:
        frame.maybe.pop(key, None)
    if leaving:
        frame.maybe.setdefault(leaving, line)
    return leaving


def _while(frame: Frame, node: ast.While) -> Iterator[Any]:
    doubtful = 0
    while doubtful < 2:
        holds, line = decide(frame, node.test)
        if not (holds or (line and not doubtful)):
            return
        doubtful += bool(line)
        yield guessed(None, line)


def _loop(frame: Frame, node: ast.For | ast.While, items: Iterator[Any], total: int | None, doubt: int) -> Flow:
    run, loop = frame.run, ProgramLoop(node, total)
    around: dict[str, int] = {word: frame.maybe.pop(word) for word in ("break", "continue") if word in frame.maybe}
    key = f"loop {node.lineno}"
    if doubt := doubt or next(iter(around.values()), 0):
        frame.maybe[key] = doubt
    leaving = ""
    run.loops.append(loop)
    try:
        for each in run.turns(items, loop):
            if isinstance(each, Guess):
                frame.maybe.setdefault(key, each.line)
            if isinstance(node, ast.For):
                assign(frame, node.target, each)
            leaving = yield from block(frame, node.body)
            skipped = frame.maybe.pop("continue", 0)
            run.node, run.unsure = getattr(node, "iter", node), frame.unsure or frame.inherited
            if leaving in ("break", "return"):
                if skipped:
                    run.undecided(skipped)  # the loop may well have gone on
                break
        if loop.cut and total is None and isinstance(node, ast.For):
            finish(islice(items, 2))  # a generator's own loop is left too, and what follows that is read
    finally:
        run.loops.remove(loop)
        frame.maybe.pop(key, None)
        frame.maybe.pop("break", None)
        frame.maybe |= around
    if leaving in ("break", "return"):
        return leaving if leaving == "return" else ""
    return (yield from block(frame, node.orelse))


def _try(frame: Frame, node: ast.Try) -> Flow:
    try:
        leaving = (yield from block(frame, node.body)) or (yield from block(frame, node.orelse))
    except Raised as raised:
        for handler in node.handlers:
            caught = {_last_name(each) for each in getattr(handler.type, "elts", [handler.type])}
            if handler.type is None or caught & {*raised.args, *_CATCH_ALL}:
                leaving = yield from block(frame, handler.body)
                break
        else:
            yield from block(frame, node.finalbody)
            raise
    else:
        # Whether a file can be opened, say, isn't known. So a handler that sets something makes it a guess.
        for handler in node.handlers:
            if _last_name(handler.type) not in ("StopIteration", "OutOfRangeError", "ImportError", "KeyboardInterrupt"):
                stored = [each for each in ast.walk(handler) if isinstance(getattr(each, "ctx", 0), ast.Store)]
                frame.run.spend(len(stored) * 25)
                for name in {_last_name(each) for each in stored} & frame.names.keys():
                    frame.names[name] = guessed(frame.names[name], handler.lineno)
    return (yield from block(frame, node.finalbody)) or leaving


def _yields(node: ast.AST) -> bool:
    inner = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.FunctionDef | ast.Lambda))
    return isinstance(node, ast.Yield | ast.YieldFrom) or any(map(_yields, inner))


def _define(frame: Frame, node: ast.FunctionDef) -> Any:
    if not hasattr(node, "yields"):
        node.yields = _yields(node)  # type: ignore[attr-defined]

    def body(inner: Frame) -> Any:
        flow = block(inner, node.body)
        if node.yields:  # type: ignore[attr-defined]
            return PastedIterator(_generated(inner, flow), bool(frame.run.feeds))
        finish(flow)
        return guessed(inner.result, inner.unsure)

    defined: Any = function(frame, node, body)
    defined.decorators = tuple(_last_name(getattr(each, "func", each)) for each in node.decorator_list)
    for each in reversed(node.decorator_list):
        if isinstance(decorator := evaluate(frame, each), Function):
            defined = objects.call(frame.run, decorator, defined)
        elif _last_name(getattr(each, "func", each)) in ("cache", "lru_cache", "setter"):
            defined = Guess(defined, each.lineno)
    return defined


def _generated(frame: Frame, flow: Flow) -> Iterator[Any]:
    yield from flow
    if frame.unsure:
        yield Guess(Unknown(), frame.unsure)  # there may have been more


def _class(frame: Frame, node: ast.ClassDef) -> Class:
    inner = Frame(frame.run, {"__qualname__": node.name}, frame)
    bases = [likely(evaluate(frame, base)) for base in node.bases]
    finish(block(inner, node.body))
    kind = Class(node, bases, inner.names)
    frame.run.spend(len(kind.lineage) * 25)
    for member in inner.names.values():
        if isinstance(member, Function):
            member.owner = kind
    decorated = any(_last_name(getattr(each, "func", each)) == "dataclass" for each in node.decorator_list)
    if decorated or Imported("typing.NamedTuple") in bases:
        inherited = [name for base in reversed(kind.lineage) for name in base.record_fields or []]
        own = [_last_name(each.target) for each in node.body if isinstance(each, ast.AnnAssign)]
        kind.record_fields = list(dict.fromkeys(inherited + own))
    return kind

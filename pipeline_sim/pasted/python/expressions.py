"""The value of an expression, and assignment to a target."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pipeline_sim.pasted.python import arithmetic, objects
from pipeline_sim.pasted.python.names import KNOWN_MODULES, USUAL_NAMES
from pipeline_sim.pasted.python.run import RankRun
from pipeline_sim.pasted.python.values import (
    MISHAPS,
    Class,
    Feed,
    Function,
    Guess,
    Imported,
    Instance,
    LibraryObject,
    Native,
    PastedIterator,
    Unknown,
    doubted,
    guessed,
    likely,
    made_from,
)

_FILE_LIST = re.compile(r"(\w+_)?(paths|files|filenames|shards)", re.IGNORECASE)
_HARMLESS = ("transform", "target_transform", "requires_grad", "classes", "desc", "total", "n")  # to set


@dataclass(eq=False)
class Frame:
    """The names of a module, a class or one call."""

    run: RankRun
    names: dict[str, Any] = field(default_factory=dict)
    outer: "Frame | None" = None
    function: Function | None = None
    inherited: int = 0  # the caller's `unsure`
    maybe: dict[str, int] = field(default_factory=dict)  # an undecided branch or exit that this code is under
    shared: dict[str, "Frame"] = field(default_factory=dict)  # by global and nonlocal
    result: Any = None

    @property
    def unsure(self) -> int:
        return next(iter(self.maybe.values()), 0)

    def scopes(self) -> Iterator["Frame"]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.outer

    def look_up(self, name: str) -> Any:
        for frame in self.scopes():
            if name in frame.names:
                return frame.names[name]
        frame.names[name] = _undefined(self.run, name, frame.names.get("*", []))
        return frame.names[name]

    def set(self, name: str, value: Any) -> None:
        objects.label_feed(value, name)
        if name in self.shared:
            objects.store(self.run, self.shared[name].names, name, value)
        else:
            self.names[name] = guessed(value, self.unsure)


def _undefined(run: RankRun, name: str, starred: list[str]) -> Any:
    """A fragment leaves out its imports and its data."""
    for path in (*(f"{module}.{name}" for module in starred), name):
        if path in run.calls:
            return objects.imported(run, path)
    if name in USUAL_NAMES or name in KNOWN_MODULES:
        return objects.imported(run, USUAL_NAMES.get(name, name))
    if _FILE_LIST.fullmatch(name):
        return objects.matching(run, "*")
    return Unknown(foreign=True)


def evaluate(frame: Frame, node: ast.expr) -> Any:
    run = frame.run
    run.spend()
    try:
        value = _evaluate(frame, node)
    except MISHAPS:
        return Unknown()
    if isinstance(value, Guess) and value.settled:
        value = value.value
    if isinstance(likely(value), Feed):
        objects.name_feed(likely(value), node)
    return run.changed.get(id(value), value)


def _evaluate(frame: Frame, node: ast.expr) -> Any:
    run = frame.run
    match node:
        case ast.Name():
            return frame.look_up(node.id)
        case ast.Constant():
            return Unknown() if node.value is ... else arithmetic.bounded(run, node.value)
        case ast.Attribute():
            owner = evaluate(frame, node.value)
            if node.attr == "size" and "ndarray" in getattr(owner, "kinds", ()):  # NumPy's number, not torch's method
                return owner.do_numel()
            return objects.value_of(objects.attribute(run, owner, node.attr))
        case ast.Call():
            return _call(frame, node)
        case ast.BinOp():
            return operate(run, node.op, evaluate(frame, node.left), evaluate(frame, node.right))
        case ast.Subscript():
            owner, key = evaluate(frame, node.value), evaluate(frame, node.slice)
            return lifted(lambda owner, key: objects.item(run, owner, key), owner, key)
        case ast.Compare():
            return _compare(frame, node)
        case ast.Tuple():
            return lifted(tuple, _elements(frame, node.elts))
        case ast.List():
            return _elements(frame, node.elts)
        case ast.Dict():
            return _entries(
                frame,
                [
                    (key and evaluate(frame, key), key is None, value)
                    for key, value in zip(node.keys, node.values, strict=True)
                ],
            )
        case ast.Slice():
            bounds = [each and evaluate(frame, each) for each in (node.lower, node.upper, node.step)]
            return lifted(lambda *known: slice(*map(run.known, known)), *bounds)
        case ast.UnaryOp(op=ast.Not()):
            holds, line = decide(frame, node.operand)
            return guessed(not holds, line)
        case ast.UnaryOp():
            return lifted(arithmetic.OPERATORS[type(node.op)], evaluate(frame, node.operand))
        case ast.BoolOp():
            return _either(frame, node)
        case ast.IfExp():
            holds, line = decide(frame, node.test)
            if line:
                _under(frame, line, node.orelse if holds else node.body, aside=True)
            return _under(frame, line, node.body if holds else node.orelse)
        case ast.JoinedStr():
            pieces = [evaluate(frame, each) for each in node.values]
            return lifted(lambda *texts: arithmetic.bounded(run, "".join(texts)), *pieces)
        case ast.FormattedValue():
            spec = evaluate(frame, node.format_spec) if node.format_spec else ""
            return lifted(arithmetic.formatted, evaluate(frame, node.value), spec)
        case ast.Lambda():
            return function(frame, node, lambda inner: evaluate(inner, node.body))
        case ast.ListComp() | ast.GeneratorExp() | ast.DictComp() | ast.SetComp():
            return _comprehension(frame, node)
        case ast.NamedExpr():
            assign(frame, node.target, value := evaluate(frame, node.value))
            return value
        case ast.Set():
            members = _elements(frame, node.elts)
            if isinstance(members, list) and all(isinstance(each, int | str) for each in members):
                return objects.call(run, Imported("set"), members)
            return Guess(likely(members), node.lineno, unordered=True)
    run.not_modelled(type(node).__name__.lower())
    return Unknown()


def lifted(operation: Callable[..., Any], *values: Any) -> Any:
    """Work on the likely values. What comes of a guess is a guess, and what can't be worked out is unknown."""
    try:
        return guessed(operation(*map(likely, values)), doubted(*values))
    except MISHAPS:
        return made_from(*values)


def operate(run: RankRun, operator: ast.operator, left: Any, right: Any) -> Any:
    if isinstance(operator, ast.Add) and isinstance(left, Instance) and not left.kind.find("__add__"):
        for base, joined in (".IterableDataset", "ChainDataset"), (".Dataset", "ConcatDataset"):
            if left.kind.extends(base):
                return objects.call(run, Imported(f"torch.utils.data.{joined}"), [left, right])
    return lifted(lambda *both: arithmetic.binary(run, arithmetic.OPERATORS[type(operator)], *both), left, right)


def decide(frame: Frame, test: ast.expr) -> tuple[bool, int]:
    value = evaluate(frame, test)
    frame.run.node = test
    return objects.truth(frame.run, value)


def _under(frame: Frame, line: int, node: ast.expr, aside: bool = False) -> Any:
    """Evaluate something that is reached only if the condition on `line` goes one way."""
    run = frame.run
    before = run.unsure, run.aside
    run.unsure, run.aside = run.unsure or line, run.aside or aside
    try:
        return guessed(evaluate(frame, node), line)
    finally:
        run.unsure, run.aside = before


def _either(frame: Frame, node: ast.BoolOp) -> Any:
    doubt, stops_at = 0, isinstance(node.op, ast.Or)
    for operand in node.values[:-1]:
        value = _under(frame, doubt, operand)
        frame.run.node = operand
        holds, line = objects.truth(frame.run, value)
        if holds == stops_at and not isinstance(value, Unknown):
            return value
        doubt = doubt or line
    return _under(frame, doubt, node.values[-1])


def _compare(frame: Frame, node: ast.Compare) -> Any:
    values = [evaluate(frame, each) for each in (node.left, *node.comparators)]

    def chain(*known: Any) -> Any:
        if len(known) == 2:  # an array's comparison is an array
            return arithmetic.compare(frame.run, type(node.ops[0]), *known)
        links = zip(node.ops, known, known[1:], strict=False)
        return all(frame.run.known(arithmetic.compare(frame.run, type(op), left, right)) for op, left, right in links)

    return lifted(chain, *values)


def _elements(frame: Frame, nodes: list[ast.expr]) -> Any:
    found, line = [], 0
    for node in nodes:
        if not isinstance(node, ast.Starred):
            found.append(evaluate(frame, node))
            continue
        value = evaluate(frame, node.value)
        try:
            found += objects.listed(frame.run, value)
        except MISHAPS:
            found, line = [*found, made_from(value)], node.lineno
    return guessed(found, line)


def _entries(frame: Frame, entries: list[tuple[Any, bool, ast.expr]]) -> Any:
    """Build a dict from keys and their values, and from others that are spread into it."""
    found, line = {}, 0
    for key, spread, node in entries:
        value = evaluate(frame, node)
        if not spread:
            line = line or doubted(key)
            found[key if isinstance(key, Unknown) else frame.run.known(likely(key))] = (
                value  # a feed_dict's are tensors
            )
        elif isinstance(likely(value), dict):
            frame.run.spend(len(likely(value)))
            found |= likely(value)
            line = line or doubted(value)
        else:
            line = line or node.lineno
    return guessed(found, line)


def _call(frame: Frame, node: ast.Call) -> Any:
    run = frame.run
    if isinstance(node.func, ast.Attribute):
        receiver = node.func.value
        is_super = isinstance(receiver, ast.Call) and getattr(receiver.func, "id", "") == "super"
        callee = (
            _inherited(frame, node.func.attr)
            if is_super
            else objects.attribute(run, evaluate(frame, receiver), node.func.attr)
        )
    else:
        callee = evaluate(frame, node.func)
    arguments = _elements(frame, node.args)
    keywords = _entries(frame, [(each.arg, each.arg is None, each.value) for each in node.keywords])
    run.node = node
    return objects.call(run, guessed(callee, doubted(arguments, keywords)), *likely(arguments), **likely(keywords))


def _inherited(frame: Frame, name: str) -> Any:
    method = next((scope for scope in frame.scopes() if scope.function and scope.function.owner), None)
    if method is None or method.function is None:
        return Unknown()
    instance = method.names[method.function.node.args.args[0].arg]
    later = instance.kind.lineage[instance.kind.lineage.index(method.function.owner) + 1 :]
    for kind in later:
        if name in kind.names:
            return objects.bind(frame.run, kind.names[name], instance, kind)
    if name == "__init__" and instance.kind.extends(".DataLoader"):
        make = partial(objects.call, frame.run, Imported("torch.utils.data.DataLoader"))
        return Native(lambda *given, **named: instance.names.update({"super()": make(*given, **named)}), pure=False)
    return Unknown()


def function(frame: Frame, node: ast.FunctionDef | ast.Lambda, body: Callable[[Frame], Any]) -> Function:
    declared = node.args
    pairs = [
        *zip(reversed([*declared.posonlyargs, *declared.args]), reversed(declared.defaults), strict=False),
        *zip(declared.kwonlyargs, declared.kw_defaults, strict=True),
    ]
    defaults = {name.arg: evaluate(frame, value) for name, value in pairs if value}
    # A method doesn't see the names of its class.
    outer = frame.outer if "__qualname__" in frame.names else frame
    return Function(
        node,
        defaults,
        lambda called, names: body(Frame(frame.run, names, outer, called, frame.run.unsure)),
        [scope.names for scope in outer.scopes()] if outer else [],
    )


def _comprehension(frame: Frame, node: ast.ListComp | ast.GeneratorExp | ast.DictComp | ast.SetComp) -> Any:
    run, inner = frame.run, Frame(frame.run, {}, frame)
    element = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt

    def results(clauses: list[ast.comprehension], items: Iterator[Any], doubt: int) -> Iterator[Any]:
        clause, *rest = clauses
        for each in items:
            run.spend()
            assign(inner, clause.target, each)
            tests = [decide(inner, test) for test in clause.ifs]
            if (False, 0) in tests:
                continue
            line = doubt or doubted(each) or next((line for _, line in tests if line), 0)
            if rest:
                yield from results(rest, items_of(inner, rest[0].iter)[0], line)
            else:
                value = _under(inner, line, element)
                yield Guess(likely(value), line) if line else value

    items, source = items_of(frame, node.generators[0].iter)
    stream = PastedIterator(results(node.generators, items, 0), objects.matters(likely(source)))
    if isinstance(node, ast.GeneratorExp):
        return stream
    found = objects.listed(run, stream)
    if isinstance(source, Unknown) or isinstance(node, ast.SetComp):
        return made_from(source, found)
    line = doubted(source, *found)
    if isinstance(node, ast.DictComp):
        return guessed({run.known(likely(key)): value for key, value in map(likely, found)}, line)
    if isinstance(source, Guess) and source.unordered and not any(each.ifs for each in node.generators):
        return Guess([*map(likely, found)], line, unordered=True)
    return guessed([*map(likely, found)], line)


def items_of(frame: Frame, node: ast.expr) -> tuple[Iterator[Any], Any]:
    """Return an iterator for a loop, and what it goes through. Something unknown gets one doubtful turn."""
    source = evaluate(frame, node)
    frame.run.node = node
    try:
        return objects.iterate(frame.run, source), source
    except MISHAPS:
        if objects.matters(likely(source)):
            frame.run.undecided(node.lineno)
        return iter([Guess(made_from(source), node.lineno)]), made_from(source)


def assign(frame: Frame, target: ast.expr, value: Any) -> None:
    run = frame.run
    match target:
        case ast.Name():
            frame.set(target.id, value)
        case ast.Attribute():
            owner = likely(evaluate(frame, target.value))
            if isinstance(owner, Instance | Class):
                objects.label_feed(value, target.attr)
                objects.store(run, owner.names, target.attr, value)
            elif isinstance(owner, LibraryObject) and target.attr not in _HARMLESS:
                run.not_modelled(f".{target.attr} = …")
        case ast.Subscript():
            owner = evaluate(frame, target.value)
            objects.store(run, owner, evaluate(frame, target.slice), value)
        case ast.Tuple() | ast.List():
            for part, each in zip(target.elts, _unpacked(run, target.elts, value), strict=True):
                assign(frame, part.value if isinstance(part, ast.Starred) else part, each)


def _unpacked(run: RankRun, targets: list[ast.expr], value: Any) -> list[Any]:
    try:
        items = [] if isinstance(likely(value), Unknown | Imported) else objects.listed(run, value)
    except MISHAPS:
        items = []
    for place, target in enumerate(targets):
        if isinstance(target, ast.Starred) and len(items) >= len(targets) - 1:
            end = len(items) - (len(targets) - place - 1)
            items[place:end] = [items[place:end]]
    return items if len(items) == len(targets) else [made_from(value) for _ in targets]

"""Goes through a script once from top to bottom, and into its own functions. Nothing is run, and no loop turns."""

import ast
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from pipeline_sim.core.pausing import pause
from pipeline_sim.pasted.reading.expressions import Expressions, unrolls
from pipeline_sim.pasted.reading.operators import calculate, item
from pipeline_sim.pasted.reading.script import Assignment, Method, Script
from pipeline_sim.pasted.reading.values import (
    CONSTANTS,
    OPEN,
    Class,
    Function,
    Loop,
    Name,
    Object,
    Scope,
    Table,
    Unknown,
    Value,
    Variables,
    either,
    give_name,
    options,
)

MAX_WORK = 80_000  # expressions. Past this, functions are no longer followed
MAX_DEPTH = 12  # of calls
MOST_INSTANCES = 12  # of one class, whose methods are read although nothing calls them
_JUMPS = (ast.Return, ast.Continue, ast.Break)
_SET_UP_FIRST = ("prepare_data", "setup")  # as Lightning does


def read(code: str, tree: ast.Module, environment: dict[str, int], uncalled: bool = True) -> Script:
    """`environment` has those of the launcher's variables that are known, such as WORLD_SIZE."""
    reader = Statements(Script(code, tree), environment)
    try:
        reader.block(tree.body)
        if uncalled:
            reader.follow_the_rest()
    except RecursionError:
        reader.script.complete = False
    return reader.script


class Statements(Expressions):
    def __init__(self, script: Script, environment: dict[str, int]) -> None:
        super().__init__(script, environment)
        self._defined: dict[ast.AST, Function | Class] = {}
        self._followed: set[tuple[ast.AST, Value]] = set()  # each function, with the instance that it was bound to
        self._nodes = cache(lambda node: list(ast.walk(node)))
        self._stack: list[ast.AST] = []
        self._returned: list[Value] = []
        self._alive_at_call = True  # so that a return in a dead branch is left out

    def block(self, statements: Sequence[ast.stmt]) -> bool:
        """Read statements, and say whether they are sure to end in a jump."""
        for number, node in enumerate(statements):
            if not isinstance(node, ast.If):
                if self._statement(node):
                    return True
                continue
            # After `if done: return`, the rest of the block is the else.
            sides, rest = [node.body, node.orelse], statements[number + 1 :]
            jumps = [bool(side) and isinstance(side[-1], _JUMPS) for side in sides]
            if any(jumps):
                sides = [side if jumped else [*side, *rest] for side, jumped in zip(sides, jumps, strict=True)]
            ended = self.branches.choose(self.value(node.test), *(partial(self.block, side) for side in sides))
            if any(jumps) or all(ended):
                return all(ended)
        return False

    def _statement(self, node: ast.stmt) -> bool:
        match node:
            case ast.Expr(value=ast.Call() as call):
                self.call(call, discarded=True)
            case ast.Assign():
                value = self.value(node.value)
                for target in node.targets:
                    self.assign(target, value)
            case ast.AnnAssign():
                self.assign(node.target, self.value(node.value) if node.value else Unknown())
            case ast.AugAssign():
                self.settings.forget(before := self.value(node.target))
                self.assign(node.target, calculate(node.op, before, self.value(node.value)))
            case ast.Delete():
                for target in node.targets:
                    self.assign(target, Unknown())
            case ast.Import():
                for alias in node.names:
                    path = alias.name if alias.asname else alias.name.partition(".")[0]
                    self._bind(alias.asname or path, Name(path))
            case ast.ImportFrom():
                for alias in node.names:
                    self._bind(alias.asname or alias.name, self.imported(Name(f"{node.module or '.'}.{alias.name}")))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._bind(node.name, self.define(node))
            case ast.ClassDef():
                self._bind(node.name, self._class(node))
            case ast.Global() | ast.Nonlocal():
                self.scope.shared.update(node.names)
            case ast.Return():
                value = self.value(node.value)
                self._returned += [] if self.branches.place.dead and self._alive_at_call else [value]
            case ast.For() | ast.AsyncFor() | ast.While():
                over = Unknown() if isinstance(node, ast.While) else self.value(node.iter)
                self.repeat(node, over, partial(self.block, node.body))
                self.branches.perhaps(partial(self.block, node.orelse))
            case ast.With() | ast.AsyncWith():
                for each in node.items:
                    manager = self.value(each.context_expr)
                    if each.optional_vars:
                        self.assign(each.optional_vars, manager)
                return self.block(node.body)
            case ast.Try() | ast.TryStar():
                self.block([*node.body, *node.orelse])
                for handler in node.handlers:
                    self.branches.choose(Unknown(), partial(self.block, handler.body), bool)
                self.block(node.finalbody)
            case ast.Match():
                for case in node.cases:
                    self.branches.choose(Unknown(), partial(self.block, case.body), bool)
            case ast.Expr():
                self.value(node.value)
        return isinstance(node, _JUMPS)

    def _bind(self, name: str, value: Value) -> None:
        scope = self.scope
        while name in self.scope.shared and scope.outer and (scope is self.scope or name not in scope.names):
            scope = scope.outer
        self.branches.store(scope.names, name, value)

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name | ast.Attribute | ast.Subscript):
            give_name(value, target.id if isinstance(target, ast.Name) else ast.unparse(target))
        match target:
            case ast.Name():
                self._bind(target.id, value)
            case ast.Tuple() | ast.List():
                starred = any(isinstance(each, ast.Starred) for each in target.elts)
                for number, each in enumerate(target.elts):
                    self.assign(each, Unknown("", (value,)) if starred else item(value, number))
            case ast.Starred():
                self.assign(target.value, value)
            case ast.Attribute():
                owner = self.value(target.value)
                self.script.assignments.append(
                    Assignment(owner, target.attr, value, target, self.branches.place, len(self.script.every_call))
                )
                self._set(owner, target.attr, value)
            case ast.Subscript():
                owner, key = self.value(target.value), self.value(target.slice)
                if isinstance(owner, tuple | Unknown) and not any(isinstance(o, Object) for o in options(owner)):
                    self.assign(target.value, Unknown("changed", (owner,)))
                elif isinstance(key, CONSTANTS):
                    self._set(owner, key, value)
                else:
                    self.settings.forget(owner)

    def _set(self, owner: Value, key: Value, value: Value) -> None:
        for each in options(owner):
            if isinstance(each, Object | Class | Unknown):
                kept = [] if each is owner else [each.fields.get(key, Unknown())]
                self.branches.store(each.fields, key, either(value, *kept))

    def repeat(
        self, node: ast.For | ast.AsyncFor | ast.While | ast.comprehension, over: Value, body: Callable[[], object]
    ) -> None:
        inside = [] if isinstance(node, ast.comprehension) else self._nodes(node)
        self.work += len(inside) // 10
        jumps = any(isinstance(each, ast.Break | ast.Continue) for each in inside)
        if unrolls(over) and not isinstance(node, ast.While) and self.work < MAX_WORK:
            for each in over:
                self.assign(node.target, each)
                self.branches.perhaps(body) if jumps else body()
            return
        place = self.branches.place
        loop = Loop(node, over, place, len(self.script.every_call), Unknown("item", (over,)))
        self.script.every_loop.append(loop)
        self._unsettle(inside)

        def turn() -> None:
            self.value(node.test) if isinstance(node, ast.While) else self.assign(node.target, loop.item)
            body()

        self.branches.perhaps(turn, replace(place, loops=(*place.loops, loop)))

    def _unsettle(self, inside: Sequence[ast.AST]) -> None:
        """What a loop changes has no one value in it."""
        for node in inside:
            match node:
                case ast.Name(name, ast.Store()) if name in self.scope.names or name in self.scope.shared:
                    self._bind(name, either(self.value(node), Unknown()))
                case ast.Attribute(ast.Name() as owner, key, ast.Store()) | ast.Subscript(
                    ast.Name() as owner, ast.Constant(key), ast.Store()
                ) if isinstance(holder := self.value(owner), Object):
                    self._set(holder, key, either(holder.fields.get(key), Unknown()))

    def define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Function:
        signature = node.args
        positional = reversed([*signature.posonlyargs, *signature.args])
        pairs = [*zip(positional, reversed(signature.defaults), strict=False)]
        defaults = {
            parameter.arg: self.value(default)
            for parameter, default in (*pairs, *zip(signature.kwonlyargs, signature.kw_defaults, strict=True))
            if default
        }
        decorators = {ast.unparse(each).rpartition(".")[2] for each in getattr(node, "decorator_list", ())}
        function = Function(node, self.scope, defaults, decorators)
        if not self.branches.place.dead:
            self._defined[node] = function
        return function

    def _class(self, node: ast.ClassDef) -> Class:
        bases, outer = tuple(map(self.value, node.bases)), self.scope
        bases = tuple(base if isinstance(base, Class | Name) else Name("") for base in bases)
        ancestors = [each for base in bases for each in (base.lineage() if isinstance(base, Class) else [base])]
        self.scope = Scope(Variables(), outer)
        self.block(node.body)
        kind, self.scope = Class(node, [*dict.fromkeys(ancestors)], dict(self.scope.names)), outer
        for member in kind.fields.values():
            if isinstance(member, Function) and member.node in node.body:
                member.scope, member.owner = outer, kind
        self._defined[node] = kind
        return kind

    def follow(self, function: Function, args: Sequence[Value], keywords: Table) -> Value:
        node, args = function.node, (*function.bound, *args)
        unfollowed = Unknown("", (*args, *keywords.values()))
        if node in self._stack:
            self.script.recurses = True
            return unfollowed
        if self.work > MAX_WORK or len(self._stack) > MAX_DEPTH:
            self.script.complete = False
            return unfollowed
        pause()
        if not self.branches.place.dead:
            self._followed |= {(node, None), (node, function.bound[0] if function.bound else None)}
        before = self.scope, self._returned, self._alive_at_call
        self.scope = Scope(_parameters(function, args, keywords), function.scope)
        self._returned, self._alive_at_call = [], not self.branches.place.dead
        self._stack.append(node)
        if isinstance(node, ast.Lambda):
            self._returned.append(self.value(node.body))
        elif not self.block(node.body) and not self._returned:
            self._returned.append(Unknown("generator"))  # if its result is used at all
        result = either(*self._returned)
        self._stack.pop()
        self.scope, self._returned, self._alive_at_call = before
        return result

    def follow_the_rest(self) -> None:
        """Read what the script defines but never calls, with unknown arguments. A library or a user may call it."""
        named = {each.id for each in ast.walk(self.script.tree) if isinstance(each, ast.Name)}
        seen: set[ast.AST] = set()
        made: Counter[Class | None] = Counter()
        while True:
            # Methods may make more instances of their own class, without end.
            while made.total() < len(self.script.instances):
                instance = self.script.instances[made.total()]
                made[instance.kind] += 1
                if made[instance.kind] <= MOST_INSTANCES:
                    self._follow_methods(instance)
            waiting = [node for node in self._defined if node not in seen]
            if not waiting:
                return
            # What nothing else names comes first, since it may call the others with known arguments.
            roots = [node for node in waiting if getattr(node, "name", "") not in named]
            for node in roots or waiting[:1]:
                seen.add(node)
                self._follow_definition(self._defined[node])

    def _follow_definition(self, defined: Function | Class) -> None:
        if isinstance(defined, Class):
            if not any(each.kind and defined in each.kind.lineage() for each in self.script.instances):
                self.instantiate(defined, (), {OPEN: Unknown()})
        elif defined.owner is None and (defined.node, None) not in self._followed:
            self.branches.aside(partial(self.follow, defined, (), {OPEN: Unknown()}), self.branches.place)

    def _follow_methods(self, instance: Object) -> None:
        assert instance.kind
        classes = instance.kind.own_lineage()
        members = {name: each for kind in reversed(classes) for name, each in kind.fields.items()}
        named = {each.attr for kind in classes for each in self._nodes(kind.node) if isinstance(each, ast.Attribute)}
        for name in sorted(members, key=lambda name: (name not in _SET_UP_FIRST, name in named)):
            method, script = members[name], self.script
            if not isinstance(method, Function) or name == "__init__":
                continue
            bound = () if method.decorators & {"staticmethod", "classmethod"} else (instance,)
            if (method.node, instance if bound else None) not in self._followed:
                calls, loops, handed = len(script.every_call), len(script.every_loop), len(script.handed_on)
                result = self.follow(replace(method, bound=bound), (), {OPEN: Unknown()})
                give_name(result, f"{name}()")
                returns = not any(isinstance(each, ast.Yield | ast.YieldFrom) for each in self._nodes(method.node))
                script.methods[instance, name] = Method(
                    method.node,
                    script.every_call[calls:],
                    script.every_loop[loops:],
                    [*script.handed_on[handed:], *[result] * returns],
                )


def _parameters(function: Function, args: Sequence[Value], keywords: Table) -> Variables:
    signature = function.node.args
    positional = [each.arg for each in (*signature.posonlyargs, *signature.args)]
    given = dict(zip(positional, args, strict=False)) | keywords
    defaults = {} if OPEN in keywords else function.defaults
    named = [*positional, *(each.arg for each in signature.kwonlyargs)]
    names = Variables({name: given.get(name, defaults.get(name, Unknown("parameter", (name,)))) for name in named})
    for name, value in names.items():
        give_name(value, name, only_if_none=True)
    if signature.vararg:
        names[signature.vararg.arg] = Unknown() if OPEN in keywords else tuple(args[len(positional) :])
    if signature.kwarg:
        names[signature.kwarg.arg] = Object({key: value for key, value in keywords.items() if key not in named})
    if function.owner and args:
        names["super()"] = (function.owner, args[0])
    return names

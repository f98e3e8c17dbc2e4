"""Works out what each expression stands for, and notes every call that leaves the script."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from pipeline_sim.pasted.reading.branches import Branches
from pipeline_sim.pasted.reading.operators import calculate, compare, item
from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.settings import Settings, entries
from pipeline_sim.pasted.reading.values import (
    CONSTANTS,
    OPEN,
    Call,
    Class,
    Function,
    Name,
    Object,
    Scope,
    Table,
    Unknown,
    Value,
    Variables,
    either,
    give_name,
    truth,
)

MOST_UNROLLED = 4  # a loop over so few written-out items, such as "train" and "val", is read once for each
MAX_NESTING = 3  # of tuples, which can double in size on each line
_CHANGES_A_LIST = ("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse")


class Expressions(ABC):
    def __init__(self, script: Script, environment: dict[str, int]) -> None:
        self.script = script
        self.branches = Branches()
        self.settings = Settings(self.branches.store, environment)
        self.scope = Scope(Variables(__name__="__main__"))
        self.work = 0

    @abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None: ...

    @abstractmethod
    def define(self, node: ast.Lambda) -> Function: ...

    @abstractmethod
    def follow(self, function: Function, args: Sequence[Value], keywords: Table) -> Value: ...

    @abstractmethod
    def repeat(self, node: ast.comprehension, over: Value, body: Callable[[], object]) -> None: ...

    def value(self, node: ast.expr | None) -> Value:
        self.work += 1
        match node:
            case None:
                return None
            case ast.Constant():
                return node.value if isinstance(node.value, CONSTANTS) else Unknown()
            case ast.Name():
                scope = self.scope.holding(node.id)
                found = scope.names[node.id] if scope else self.imported(Name(node.id, imported=False))
                return found if scope is self.scope and scope.outer else self._in_any_turn(node.id, found)
            case ast.Attribute():
                return self._in_any_turn(f".{node.attr}", self.attribute(self.value(node.value), node.attr))
            case ast.Call():
                return self.call(node)
            case ast.Subscript():
                container, key = self.value(node.value), self.value(node.slice)
                if container == Name("os.environ") and isinstance(key, str) and key in self.settings.environment:
                    return str(self.settings.environment[key])
                return self._in_any_turn(f".{key}" if isinstance(key, str) else "", item(container, key))
            case ast.Slice():
                return slice(self.value(node.lower), self.value(node.upper), self.value(node.step))
            case ast.Tuple() | ast.List():
                values, whole = self._spread(node.elts)
                whole &= _nesting(values) <= MAX_NESTING
                # An empty list is there to be filled, perhaps where it can't be seen.
                return values if whole and (values or isinstance(node, ast.Tuple)) else Unknown("list", values)
            case ast.Dict():
                pairs = zip(node.keys, node.values, strict=True)
                return Object(entries(*(self._entry(key, value) for key, value in pairs)))
            case ast.BinOp():
                return calculate(node.op, self.value(node.left), self.value(node.right))
            case ast.UnaryOp(op=ast.Not()):
                operand = self.value(node.operand)
                return Unknown("Not", (operand,)) if truth(operand) is None else not truth(operand)
            case ast.UnaryOp():
                return calculate(node.op, self.value(node.operand))
            case ast.Compare(ops=[sign], comparators=[right]):
                return compare(sign, self.value(node.left), self.value(right))
            case ast.BoolOp():
                return self._logic(isinstance(node.op, ast.Or), node.values)
            case ast.IfExp():
                sides = partial(self.value, node.body), partial(self.value, node.orelse)
                return either(*self.branches.choose(self.value(node.test), *sides))
            case ast.NamedExpr():
                self.assign(node.target, value := self.value(node.value))
                return value
            case ast.YieldFrom():
                self.script.handed_on.append(self.value(node.value))
                return Unknown()
            case ast.Lambda():
                return self.define(node)
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp() | ast.DictComp():
                return self._comprehension(node)
        parts = (self.value(child) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr))
        return Unknown(type(node).__name__, tuple(parts))

    def _in_any_turn(self, name: str, value: Value) -> Value:
        """A number that some function changes may be another one in a loop's next turn."""
        may_change = self.branches.place.loops and isinstance(value, CONSTANTS) and name in self.script.counters
        return Unknown() if may_change else value

    def imported(self, name: Name) -> Value:
        is_absl = name.path.endswith("flags.FLAGS") or name == Name("FLAGS", imported=False)
        return self.settings.flags if is_absl else name

    def attribute(self, owner: Value, name: str) -> Value:
        match owner:
            case Name():
                return self.imported(replace(owner, path=f"{owner.path}.{name}"))
            case Object() if name == "__dict__":
                return owner
            case Object() if name in owner.fields:
                return owner.fields[name]
            case Object(kind=Class() as kind) | (Class() as kind):
                return self._inherited(kind.own_lineage(), owner, name)
            case Call(name="super", args=(Class() as kind, instance)):
                return self._inherited(kind.own_lineage()[1:], instance, name)
            case Unknown("either") if name not in owner.fields and any(isinstance(o, Object) for o in owner.parts):
                return either(*(self.attribute(each, name) for each in owner.parts if each is not None))
            case Unknown():
                return owner.fields.setdefault(name, Unknown(".", (owner, name)))
        return Unknown(".", (owner, name))

    def _inherited(self, classes: Iterable[Class], owner: Value, name: str) -> Value:
        found = next((kind.fields[name] for kind in classes if name in kind.fields), Unknown(".", (owner, name)))
        if not isinstance(found, Function) or "staticmethod" in found.decorators:
            return found
        if "classmethod" in found.decorators:
            return replace(found, bound=(owner.kind if isinstance(owner, Object) else owner,))
        method = replace(found, bound=(owner,)) if isinstance(owner, Object) else found
        return self.follow(method, (), {}) if found.decorators & {"property", "cached_property"} else method

    def call(self, node: ast.Call, discarded: bool = False) -> Value:
        on = self.value(node.func.value) if isinstance(node.func, ast.Attribute) else None
        callee = self.attribute(on, node.func.attr) if isinstance(node.func, ast.Attribute) else self.value(node.func)
        args, whole = self._spread(node.args)
        keywords = {} if whole else {OPEN: Unknown()}
        for keyword in node.keywords:
            given = self.value(keyword.value)
            keywords |= {keyword.arg: given} if keyword.arg else entries(given)
        if isinstance(callee, Object) and isinstance(own := self.attribute(callee, "__call__"), Function):
            callee = own
        match callee:
            case Function():
                return self.follow(callee, args, keywords)
            case Class():
                return self.instantiate(callee, args, keywords)
            case Name("super") if scope := self.scope.holding("super()"):
                name, args = "super", scope.names["super()"]
            case Name():
                module, _, name = callee.path.rpartition(".")
                on = on if isinstance(on, Name) else replace(callee, path=module) if module else None
            case _ if isinstance(node.func, ast.Attribute):
                name = node.func.attr
            case _:
                name, on = "__call__", callee
        call = Call(
            "call", (callee, *args, *keywords.values()), name=name, on=on, args=args, keywords=keywords, node=node,
            place=self.branches.place, number=len(self.script.every_call), discarded=discarded,
        )  # fmt: skip
        self.script.every_call.append(call)
        give_name(keywords.get("validation_data"), "validation_data", only_if_none=True)
        self._call_back(call)
        if name in _CHANGES_A_LIST and isinstance(on, tuple | Unknown) and isinstance(node.func, ast.Attribute):
            self.assign(node.func.value, Unknown("changed", (on, *args)))
        if name == "save_hyperparameters" and isinstance(on, Object):
            self.branches.store(on.fields, "hparams", Object(dict(self.scope.names)))
        return self._with_defaults(call) or self.settings.result(call)

    def _with_defaults(self, call: Call) -> Value:
        """Some libraries make one of the script's dataclasses, from its defaults."""

        def made(kind: Value) -> Value:
            return self.instantiate(kind, (), {}) if isinstance(kind, Class) else Unknown()

        match call:
            case Call(name="cli", on=Name("tyro"), args=(kind,)) if not call.keywords:
                return made(kind)
            case Call(name="field", keywords={"default_factory": Class() as kind}):
                return made(kind)
            case Call(name="parse_args_into_dataclasses", on=Call(args=(kinds,)), args=()):
                return tuple(map(made, kinds if isinstance(kinds, tuple) else [kinds]))
        return None

    def _call_back(self, call: Call) -> None:
        """A function that is handed to a library may be called, with anything."""
        given = call.argument(1, "args") if call.name == "spawn" else None
        for function in (*call.args, *call.keywords.values()):
            if isinstance(function, Function):
                args = (Unknown("flag", ("rank",)), *given) if isinstance(given, tuple) else ()
                self.branches.perhaps(partial(self.follow, function, args, {} if args else {OPEN: Unknown()}))
        call.callbacks = self.script.every_call[call.number + 1 :]

    def instantiate(self, kind: Class, args: Sequence[Value], keywords: Table) -> Object:
        instance = Object({}, kind)
        self.script.instances.append(instance)
        if isinstance(initializer := self.attribute(instance, "__init__"), Function):
            self.follow(initializer, args, keywords)
            return instance
        # As a dataclass does. Arguments that a base class takes are kept too, since they may reach the data.
        statements = (each for own in reversed(kind.own_lineage()) for each in own.node.body)
        declared = [*dict.fromkeys(ast.unparse(each.target) for each in statements if isinstance(each, ast.AnnAssign))]
        instance.fields = {name: Unknown() for name in declared if OPEN in keywords}
        instance.fields |= dict(zip([*declared, *range(len(args))], args, strict=False)) | keywords
        if isinstance(finisher := self.attribute(instance, "__post_init__"), Function):
            self.follow(finisher, (), {})
        return instance

    def _spread(self, nodes: Iterable[ast.expr]) -> tuple[tuple[Value, ...], bool]:
        """Return the values, and whether those are all: an unknown `*rest` hides the places of what follows."""
        values: list[Value] = []
        for node in nodes:
            value = self.value(node.value if isinstance(node, ast.Starred) else node)
            if not isinstance(node, ast.Starred):
                values.append(value)
            elif isinstance(value, tuple) and len(value) < 100:
                values += value
            else:
                return (*values, Unknown("*", (value,))), False
        return tuple(values), True

    def _entry(self, key_node: ast.expr | None, value_node: ast.expr) -> Value:
        key, value = self.value(key_node), self.value(value_node)
        return value if key_node is None else _pair(key, value)

    def _logic(self, stops_at: bool, nodes: Sequence[ast.expr]) -> Value:
        values = []
        for node in nodes:
            values.append(value := self.value(node))
            if truth(value) is stops_at:
                break
        undecided = [each for each in values[:-1] if truth(each) is None]
        if undecided and values[-1] is not False:
            return Unknown("logic", tuple(values))
        return values[-1] if not (undecided and stops_at) else either(*undecided, False)

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp) -> Value:
        results, sources = [], []

        def clause(number: int) -> None:
            for condition in node.generators[number - 1].ifs if number else ():
                self.value(condition)
            if number == len(node.generators):
                is_dict = isinstance(node, ast.DictComp)
                results.append(self._entry(node.key, node.value) if is_dict else self.value(node.elt))  # type: ignore[union-attr]
                return
            generator = node.generators[number]
            sources.append(self.value(generator.iter))
            self.repeat(generator, sources[-1], partial(clause, number + 1))

        self.scope, outer = Scope(Variables(), self.scope), self.scope
        clause(0)
        self.scope = outer
        if len(node.generators) > 1 or node.generators[0].ifs or isinstance(node, ast.SetComp):
            return Unknown("", (*sources, *results))
        if not unrolls(sources[0]) or len(results) != len(sources[0]):
            return Unknown("" if isinstance(node, ast.DictComp) else "comprehension", (sources[0], results[0]))
        return Object(entries(*results)) if isinstance(node, ast.DictComp) else tuple(results)


def unrolls(over: Value) -> bool:
    return isinstance(over, tuple) and 0 < len(over) <= MOST_UNROLLED


def _nesting(values: tuple[Value, ...]) -> int:
    return 1 + max((_nesting(each) for each in values if isinstance(each, tuple)), default=0)


def _pair(key: Value, value: Value) -> Object:
    return Object({key: value} if isinstance(key, CONSTANTS) else {OPEN: Unknown("", (key, value))})

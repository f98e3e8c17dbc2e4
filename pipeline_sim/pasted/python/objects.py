"""What can be done with a value: read an attribute or an item, go through it, store into it, call it."""

import ast
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from pipeline_sim.core.words import Text
from pipeline_sim.pasted.python import arithmetic
from pipeline_sim.pasted.python.given import STAND_IN_FILES
from pipeline_sim.pasted.python.names import KNOWN_MODULES
from pipeline_sim.pasted.python.run import MAX_CALL_DEPTH, ProgramLoop, RankRun, Tone
from pipeline_sim.pasted.python.values import (
    MAX_ITEMS,
    MISHAPS,
    Class,
    Delivery,
    Feed,
    Function,
    Guess,
    Identity,
    Imported,
    Instance,
    LibraryObject,
    Native,
    Partial,
    PastedIterator,
    Raised,
    Shape,
    Unknown,
    doubted,
    guessed,
    likely,
    made_from,
    parts,
)

_SYNONYMS = re.compile(r"\.compat\.v[12]|(?<=^torch\.utils\.data)\.(distributed|sampler|dataset|dataloader)(?=\.)")
# These only look at what they are given.
_ONLOOKERS = re.compile(r"(^|\.)(print|pprint|repr|str|type|id|format|info|debug|warning|write|dump|dumps|save)$")
_IN_PLACE = re.compile(r"shuffle|heapq|bisect|setattr|\.(sort|fill|put|resize|\w+_)$")
_RUNS_ELSEWHERE = ("threading", "multiprocessing", "torch.multiprocessing", "concurrent", "timeit", ".submit", ".run")
_READS = {"copy", "index", "count", "get", "keys", "values", "items"}
_WRITES = {"append", "extend", "insert", "pop", "remove", "reverse", "sort", "clear", "update", "setdefault"}


def imported(run: RankRun, path: str) -> Any:
    """Return the value of a library's constant, or else its name."""
    path = _SYNONYMS.sub("", path[:200]).replace("tensorflow.keras", "keras")
    entry = run.calls.get(path)
    if isinstance(entry, property):
        return entry.__get__(run)
    return Imported(path) if entry is None or isinstance(entry, Native) else entry


def attribute(run: RankRun, owner: Any, name: str) -> Any:
    match owner:
        case Guess():
            found = attribute(run, owner.value, name)
            owner.settled |= owner.unordered and name == "sort" and not run.unsure
            if isinstance(owner.value, list | dict) and name in _WRITES:
                return found  # it stays in doubt, whatever is put in it
            return guessed(found, owner.line)
        case Imported():
            return imported(run, f"{owner.path}.{name}")
        case Instance() if name in owner.names:
            return guessed(owner.names[name], doubted(run.changed.get(id(owner.names))))
        case Instance() if any(name in each.names for each in owner.kind.lineage):
            return bind(run, owner.kind.find(name), owner, owner.kind)
        case Instance() if name == "__dict__":
            return owner.names
        case Instance() if owner.kind.record_fields and name == "_replace":
            return Native(lambda **changes: Instance(owner.kind, owner.names | changes))
        case Instance() if owner.kind.record_fields and name == "_asdict":
            return Native(owner.names.copy)
        case Class() if any(name in each.names for each in owner.lineage):
            return bind(run, owner.find(name), None, owner)
        case LibraryObject() if method := getattr(owner, f"do_{name}", None):
            return Native(method, pure=not owner.matters)
        case LibraryObject() if name in owner.fields():
            return owner.fields()[name]
        case Delivery(rows=int(rows)) if name == "shape":
            return Shape(rows)
        case str() if name in arithmetic.TEXT_METHODS:
            return Native(partial(arithmetic.text_method, run, owner, name))
        case list() | dict() | tuple() if name in _READS | _WRITES:
            return Native(partial(_container_method, run, owner, name), pure=False)
        case int() | str() if name == "value":  # an enum's member stands for its value
            return owner
        case int() | float() if name in ("item", "numpy", "long", "float", "tolist", "clone"):
            return Native(lambda: owner)
    return Partial(Imported(f".{name}"), (owner,))


def value_of(found: Any) -> Any:
    """An unknown attribute is kept as a method in case it is called. If it isn't, it is just unknown."""
    inner = likely(found)
    if isinstance(inner, Partial) and isinstance(inner.function, Imported) and inner.function.path[0] == ".":
        owner = inner.arguments[0]
        result = made_from(owner)
        result.foreign |= isinstance(owner, Instance)
        return result
    return found


def bind(run: RankRun, member: Any, instance: Instance | None, kind: Class) -> Any:
    if not isinstance(member, Function) or "staticmethod" in member.decorators:
        return member
    if "classmethod" in member.decorators:
        return Partial(member, (kind,))
    if instance and "cached_property" in member.decorators:
        name = getattr(member.node, "name", "")
        store(run, instance.names, name, call(run, member, instance))
        return instance.names[name]
    if instance and "property" in member.decorators:
        return call(run, member, instance)
    return Partial(member, (instance,)) if instance else member


def _container_method(run: RankRun, owner: Any, name: str, /, *arguments: Any, **keywords: Any) -> Any:
    run.spend(0 if name in ("append", "get") else len(owner))
    if name in _WRITES:
        writing(run, owner)
    if name in _WRITES and (run.unsure or len(owner) >= MAX_ITEMS):
        alter(run, owner, run.unsure)
        if run.aside or len(owner) >= MAX_ITEMS:
            return Unknown()
    try:
        if name == "sort":
            owner[:] = run.calls["sorted"].function(run, owner, **keywords)
            if getattr(run.changed.get(id(owner)), "unordered", False):
                del run.changed[id(owner)]
            return None
        if name in ("extend", "update") and arguments:
            if doubted(*arguments):
                alter(run, owner, doubted(*arguments))
            more = likely(arguments[0])
            if isinstance(more, Delivery) and more.tensor:
                more = [Unknown()] * min(more.rows or 0, MAX_ITEMS + 1)
            arguments = (more if name == "update" and isinstance(more, dict) else listed(run, more),)
            run.known([pair[0] for pair in arguments[0]] if name == "update" and isinstance(arguments[0], list) else 0)
        elif name in ("index", "count", "remove"):
            run.known([owner, arguments])
        elif name != "append":
            run.known(arguments[:1])
        result = getattr(owner, name)(*arguments, **keywords)
    except MISHAPS:
        if name in _WRITES:
            alter(run, owner)
        return Unknown()
    return list(result) if name in ("keys", "values", "items") else result


def writing(run: RankRun, container: Any, surely: bool = True) -> None:
    """A container is changed in place. So are an array's views, and whatever a dataset or sampler made of it."""
    views = getattr(container, "views", [container])
    run.spend(len(views))
    if surely and id(container) in run.inherited:
        shared_by_workers(run)
    for view in views:
        if id(view) in run.held:
            changed_under_a_loader(run)
        if view is not container:
            run.changed[id(view)] = Guess(view, run.line)


def shared_by_workers(run: RankRun) -> None:
    run.note(Tone.UNREAD, Text("Each worker has its own copy of what changes here, which isn't modelled."))


def changed_under_a_loader(run: RankRun) -> None:
    run.note(Tone.UNREAD, Text("Data that a loader already holds has changed, which isn't modelled."))


def alter(run: RankRun, container: Any, line: int = 0) -> None:
    """From now on, what a container holds is only a guess."""
    writing(run, container, surely=False)
    run.changed[id(container)] = Guess(container, line or run.line)


def store(run: RankRun, owner: Any, key: Any, value: Any) -> None:
    """Set an item of a list or a dict. An instance's attributes are a dict."""
    line, owner, key = run.unsure or doubted(key), likely(owner), likely(key)
    try:
        if not isinstance(owner, list | dict) or isinstance(run.known(key), slice):
            raise TypeError("unknown")
        if run.aside and (isinstance(owner, list) or key in owner):
            value = owner[key]
        writing(run, owner)
        owner[key] = guessed(value, line)
    except MISHAPS:
        if isinstance(owner, list | dict | LibraryObject):
            alter(run, owner)


def item(run: RankRun, owner: Any, key: Any) -> Any:
    if isinstance(owner, LibraryObject):
        return owner.item(key)
    if isinstance(owner, Instance):
        if owner.kind.record_fields and not owner.kind.find("__getitem__"):
            return owner.names[owner.kind.record_fields[key]]
        return call(run, attribute(run, owner, "__getitem__"), key)
    if isinstance(owner, Imported):
        return owner  # as in Dataset[int]
    if isinstance(key, slice):
        return arithmetic.bounded(run, owner[key])
    found = owner[run.known(key)]
    if isinstance(key, str):
        label_feed(found, key)
    return found


def length(run: RankRun, value: Any) -> Any:
    if isinstance(value, LibraryObject):
        return value.length()
    if isinstance(value, Instance) and value.kind.find("__len__"):
        return call(run, attribute(run, value, "__len__"))
    if isinstance(value, Delivery) and value.tensor:
        return value.rows
    if isinstance(value, Unknown) and value.foreign:
        return len(unseen_records(run))
    return len(value)


def stand_in_records(run: RankRun) -> range:
    """Return records for data whose size the code doesn't give."""
    given = run.given
    given.asked_size = True
    if given.files is None:
        run.note(Tone.SIZE, Text("The code doesn't say how many records there are."), 0)
    return range(sum(given.files) if given.files else given.stand_in)


def unseen_records(run: RankRun) -> range:
    """Like `stand_in_records`, for data that may have been picked or ordered in any way."""
    if run.given.files:
        run.note(Tone.CHANCE, Text("This data isn't shown. It is taken to be all the records, in order."))
    return stand_in_records(run)


def names_for(run: RankRun, pattern: str, folder: str = "") -> list[str]:
    """Make up names for the files that a pattern matches, sorted."""
    given = run.given
    given.patterns.add(folder + pattern)
    if len(given.patterns) > 1 or "[" in pattern:
        run.note(Tone.CHANCE, Text("Which files this matches isn't known, so it is given files of its own."))
    stand_in_records(run)
    count = len(given.files) if given.files else STAND_IN_FILES
    run.spend(count * 25)
    return [re.sub(r"[*?]+(?=[^*?]*$)", f"{number:05}", pattern[:200]) for number in range(count)]


def matching(run: RankRun, pattern: str) -> list[str]:
    """Like `names_for`, for whole paths. They stand for the user's files, in order."""
    names = names_for(run, pattern)
    for name in names:
        run.given.file_number(name)
    return names


def records_in(run: RankRun, name: str) -> list[Identity]:
    stand_in_records(run)
    records = run.given.records_in(name)
    run.spend(len(run.given.counts) + min(len(records), MAX_ITEMS) * 5)
    if len(records) > MAX_ITEMS:
        raise OverflowError
    return [Identity("files", number) for number in records]


def iterate(run: RankRun, value: Any) -> Iterator[Any]:
    """Make an iterator. A TypeError means that the items aren't known."""
    match value:
        case Guess():
            if matters(value.value):
                run.undecided(value.line)
            return (guessed(each, value.line) for each in iterate(run, value.value))
        case LibraryObject():
            return value.items()
        case Instance() if value.kind.find("__next__"):
            return _until_stopped(run, call(run, attribute(run, value, "__iter__")))
        case Instance() if value.kind.find("__iter__"):
            return iterate(run, call(run, attribute(run, value, "__iter__")))
        case Instance() if value.kind.record_fields:
            return (value.names.get(name, Unknown()) for name in value.kind.record_fields)
        case Unknown(file=str(name)):
            run.note(Tone.CHANCE, Text("This is taken to give each record of the file once, in order."))
            return (Unknown(record=record) for record in records_in(run, name))
        case dict():
            run.spend(len(value))
            return iter(list(value))
        case list() | tuple() | range() | str():
            return iter(value)
    raise TypeError("unknown")


def _until_stopped(run: RankRun, iterator: Any) -> Iterator[Any]:
    while True:
        try:
            yield call(run, attribute(run, iterator, "__next__"))
        except Raised:
            return


def listed(run: RankRun, value: Any) -> list[Any]:
    """Return all the items of a value."""
    if isinstance(value, list | tuple | range):
        if len(value) > MAX_ITEMS:
            raise OverflowError
        run.spend(len(value))
        return list(value)
    cuts = run.cuts
    items = list(run.turns(iterate(run, value), None if matters(value) else ProgramLoop(run.node, 0, patient=True)))
    if run.cuts > cuts:
        raise OverflowError
    return items


def matters(value: Any) -> bool:
    return isinstance(value, LibraryObject) and (
        value.matters or (isinstance(value, PastedIterator) and value.draws_on_feed)
    )


def truth(run: RankRun, value: Any) -> tuple[bool, int]:
    """Return whether a condition probably holds, and the line that leaves it in doubt, or 0."""
    line, value = doubted(value), likely(value)
    if type(value) in (Unknown, Imported) or "ndarray" in getattr(value, "kinds", ()):
        return True, run.line
    return bool(value), line


def call(run: RankRun, callee: Any, /, *arguments: Any, **keywords: Any) -> Any:
    run.spend()
    node, unsure = run.node, run.unsure
    try:
        return _call(run, callee, arguments, keywords)
    finally:
        run.node, run.unsure = node, unsure


def _call(run: RankRun, callee: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    match callee:
        case Guess():
            run.unsure = run.unsure or callee.line
            return guessed(_call(run, callee.value, arguments, keywords), callee.line)
        case Partial():
            return _call(run, callee.function, (*callee.arguments, *arguments), callee.keywords | keywords)
        case Function():
            return _enter(run, callee, arguments, keywords)
        case Class() if callee.extends(".DataLoader"):
            return _own_loader(run, callee, arguments, keywords)
        case Class() if callee.extends("Enum") and len(arguments) == 1:
            return arguments[0]
        case Class():
            return _instantiate(run, callee, arguments, keywords)
        case Instance() if method := next(filter(callee.kind.find, ("__call__", "forward")), None):
            return _call(run, attribute(run, callee, method), arguments, keywords)
        case Imported(path) if path in run.calls:
            entry = run.calls[path]
            return _native(run, Native(partial(entry.function, run), entry.pure), path, arguments, keywords)
        case Imported(path) if path[0] == ".":
            for adopt in run.adopters:
                if method_of_library := adopt(run, arguments[0], path[1:]):
                    return _native(run, method_of_library, path, arguments[1:], keywords)
            return _unknown_call(run, path, arguments, keywords)
        case Imported(path):
            return _unknown_call(run, path, arguments, keywords)
        case Native():
            return _native(run, callee, "", arguments, keywords)
    return _unknown_call(run, "", (callee, *arguments), keywords)


def _native(run: RankRun, callee: Native, path: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    line, cuts = 0, run.cuts
    if callee.pure:
        keywords = {name: value for name, value in keywords.items() if name not in ("device", "dtype")}
        line = doubted(*arguments, *keywords.values())
        run.unsure = run.unsure or line
        arguments, keywords = tuple(map(likely, arguments)), {name: likely(value) for name, value in keywords.items()}
    try:
        return guessed(callee.function(*arguments, **keywords), line)
    except MISHAPS as mishap:
        if isinstance(mishap, OverflowError) and run.cuts > cuts:
            return Unknown()  # its loop was left early, which has been noted
        if not callee.pure:
            run.not_modelled(called(run))
        return _unknown_call(run, path or "builtins.method", arguments, keywords)


def called(run: RankRun) -> str:
    callee = getattr(run.node, "func", run.node)
    return f"{getattr(callee, 'attr', None) or getattr(callee, 'id', '')}(…)"


def _unknown_call(run: RankRun, path: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Unknown:
    """`path` is a library's function, or `.method`, or empty if an unknown value is called."""
    given = parts([*arguments, *keywords.values()], 60)[1:]
    run.spend(len(given) * 5)
    result = made_from(*arguments, *keywords.values())
    if path[:1] in ("", "."):
        result.foreign = made_from(arguments[0]).foreign
    else:
        result.foreign = path.split(".")[0] not in KNOWN_MODULES and path not in run.calls
    if result.file is None and result.foreign:
        result.file = next(
            (each for each in arguments[:2] if isinstance(each, str) and each in run.given.numbers), None
        )
    if not _ONLOOKERS.search(path) and path not in ("len", "isinstance"):
        if any(matters(each) or _holds_feed(each) for each in given):
            run.note(Tone.UNREAD, Text("{what} is given the pipeline, and isn't modelled.", what=called(run)))
        if path.startswith(_RUNS_ELSEWHERE) and any(isinstance(each, Function) for each in given):
            run.not_modelled(called(run))
        _may_alter(run, path, [*map(likely, arguments)], result.foreign)
        for watch in run.watchers:
            watch(run, path, result)
    return result


def _may_alter(run: RankRun, path: str, arguments: list[Any], foreign: bool) -> None:
    """Code that isn't shown may change whatever it is given. A library changes only what it is told to."""
    first = arguments[:1]
    is_array = "ndarray" in getattr(first and first[0], "kinds", ())
    in_place = _IN_PLACE.search(path) or (path[:1] == "." and not is_array)
    for each in arguments if foreign else first if in_place else ():
        if isinstance(each, list | dict | LibraryObject):
            alter(run, each)
        elif isinstance(each, Instance) and (each.kind.node is None or each.kind.record_fields):
            alter(run, each.names)


def _holds_feed(value: Any) -> bool:
    return isinstance(value, Instance) and any(isinstance(likely(each), Feed) for each in value.names.values())


def _enter(run: RankRun, function: Function, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    declared = function.node.args
    positional = [each.arg for each in (*declared.posonlyargs, *declared.args)]
    named = [*positional, *(each.arg for each in declared.kwonlyargs)]
    run.spend(len(named) + len(arguments) + len(keywords))
    names = {name: Unknown(foreign=True) for name in named} | function.defaults
    names |= dict(zip(positional, arguments, strict=False)) | {k: v for k, v in keywords.items() if k in named}
    if declared.vararg:
        names[declared.vararg.arg] = arguments[len(positional) :]
    if declared.kwarg:
        names[declared.kwarg.arg] = {name: value for name, value in keywords.items() if name not in named}
    if run.depth >= MAX_CALL_DEPTH:
        text = Text("Calls are followed {limit} deep, and these go deeper.", limit=MAX_CALL_DEPTH)
        run.note(Tone.UNREAD, text)
        run.spend(10_000)  # a recursion that branches would come here millions of times
        return Unknown(foreign=True)
    function.called = True
    run.depth += 1
    try:
        return function.enter(function, names)
    finally:
        run.depth -= 1


def _instantiate(run: RankRun, kind: Class, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Instance:
    instance = Instance(kind)
    if kind.find("__init__"):
        call(run, kind.find("__init__"), instance, *arguments, **keywords)
    elif kind.record_fields is not None:
        for name in kind.record_fields:
            default = kind.find(name)
            is_factory = isinstance(default, Partial) and default.keywords.keys() == {"default_factory"}
            declared = any(name in each.names for each in kind.lineage)
            instance.names[name] = (
                call(run, default.keywords["default_factory"]) if is_factory else default if declared else Unknown()
            )
        instance.names |= dict(zip(kind.record_fields, arguments, strict=False)) | keywords
        if kind.find("__post_init__"):
            call(run, kind.find("__post_init__"), instance)
    elif arguments or keywords:
        _unknown_call(run, "", (Unknown(foreign=True), *arguments), keywords)
    return instance


def _own_loader(run: RankRun, kind: Class, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """A subclass that only chooses DataLoader's arguments is the loader that its super().__init__ makes."""
    methods = {name for each in kind.lineage for name, member in each.names.items() if isinstance(member, Function)}
    if methods == {"__init__"}:
        made = _instantiate(run, kind, arguments, keywords).names
        if made.keys() == {"super()"}:
            return made["super()"]
    if methods:
        run.not_modelled(called(run))
    return _call(run, Imported("torch.utils.data.DataLoader"), arguments, keywords)


def label_feed(value: Any, label: str) -> None:
    if isinstance(likely(value), Feed):
        likely(value).labels |= {label}


def name_feed(value: Any, node: ast.expr) -> None:
    """A feed goes by the name that was last written for it. take and as_numpy_iterator leave that alone."""
    keeps = isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("take", "as_numpy_iterator")
    if isinstance(node, ast.Name):
        value.name = node.id
    elif isinstance(node, ast.Attribute | ast.Subscript | ast.Call) and not keeps:
        if not hasattr(node, "written"):
            node.written = ast.unparse(node)  # type: ignore[union-attr]
        value.name = node.written  # type: ignore[union-attr]

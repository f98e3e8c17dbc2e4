"""Python's built-in functions, and the parts of its standard library that data loading uses."""

import functools
import itertools
import json
import math
import operator
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from pipeline_sim.pasted.libraries.table import CallTable
from pipeline_sim.pasted.python import arithmetic, objects
from pipeline_sim.pasted.python.objects import call, iterate, listed, matters
from pipeline_sim.pasted.python.run import RankRun
from pipeline_sim.pasted.python.values import (
    Class,
    Feed,
    Guess,
    Imported,
    Instance,
    LibraryObject,
    Native,
    Partial,
    PastedIterator,
    Raised,
    Unknown,
    doubted,
    guessed,
    likely,
    made_from,
)

CALLS = CallTable()
_TYPES = {"int": int, "float": float, "str": str, "list": list, "tuple": tuple, "dict": dict, "bool": bool}


def _plainly(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda run, *values: arithmetic.bounded(run, function(*map(run.known, values)))


_PLAIN: dict[str, Callable[..., Any]] = {
    "float": float, "bool": bool, "abs": abs, "divmod": divmod, "math.ceil numpy.ceil": math.ceil,
    "math.floor numpy.floor": math.floor, "math.sqrt": math.sqrt, "slice": slice, "json.loads": json.loads,
    "math.log2": math.log2, "math.gcd": math.gcd, "math.trunc": math.trunc, "os.path.splitext": posixpath.splitext,
    "os.path.dirname": posixpath.dirname,
    "math.log": math.log, "math.pow": math.pow, "math.isqrt": math.isqrt, "numpy.round": lambda number: round(number),
    "numpy.minimum": lambda a, b: min(a + 0, b), "numpy.maximum": lambda a, b: max(a + 0, b),
    "os.path.join": posixpath.join, "os.path.basename": posixpath.basename,
    "os.path.expanduser os.path.abspath": lambda path: path + "",
    "round": lambda number, digits=None: round(number, digits and max(-20, digits)),
}  # fmt: skip
for _name, _function in _PLAIN.items():
    CALLS.add(_name, _plainly(_function))
CALLS.add("len", objects.length)
CALLS.add(
    "str os.fspath", lambda run, value: value.path if isinstance(value, FilePath) else arithmetic.formatted(value, "")
)
CALLS.add("functools.partial", lambda run, function, *arguments, **keywords: Partial(function, arguments, keywords))
CALLS.add("types.SimpleNamespace argparse.Namespace", lambda run, **names: Instance(names=names))
CALLS.add("vars", lambda run, instance: instance.names)
CALLS.add("dataclasses.replace", lambda run, old, **changes: Instance(old.kind, old.names | changes))
CALLS.add("reversed", lambda run, items: PastedIterator(reversed(listed(run, items))))
CALLS.add("itertools.count", lambda run, start=0, step=1: PastedIterator(itertools.count(start + 0, step + 0)))
CALLS.add("pow", lambda run, base, power: arithmetic.binary(run, operator.pow, base, power))
CALLS["math.inf"] = math.inf
CALLS["sys.maxsize"] = 2**63 - 1
CALLS["__name__"] = "__main__"


@CALLS("int")
def _int(run: RankRun, value: Any) -> Any:
    return (
        value
        if isinstance(value, int) and not isinstance(value, bool)
        else arithmetic.bounded(run, int(run.known(value)))
    )


@CALLS("range tqdm.trange tqdm.auto.trange six.moves.xrange six.moves.range")
def _range(run: RankRun, *bounds: Any, **_: Any) -> Any:
    if isinstance(bounds[-1], Unknown) and len(bounds) < 3:
        return run.by_chance(range(2))
    return range(*(int(each) if isinstance(each, float) else each for each in bounds))  # as Python 2 divided


@CALLS("list")
def _list(run: RankRun, items: Any = ()) -> Any:
    found = listed(run, items)
    return guessed([*map(likely, found)], doubted(*found)) if isinstance(items, PastedIterator) else found


@CALLS("tuple")
def _tuple(run: RankRun, items: Any = ()) -> Any:
    found = _list(run, items)
    return guessed(tuple(likely(found)), doubted(found))


@CALLS("dict collections.OrderedDict")
def _dict(run: RankRun, items: Any = (), /, **more: Any) -> Any:
    pairs = list(items.items()) if isinstance(items, dict) else listed(run, items)
    run.spend(len(pairs) * 5)
    return {run.known(key): value for key, value in pairs} | more


def _sorted(run: RankRun, items: Any, key: Any = None, reverse: bool = False) -> Any:
    line = 0 if isinstance(items, Guess) and items.unordered else doubted(items)
    try:
        found = listed(run, sorted(items.members) if isinstance(items, KnownSet) else likely(items))
        keys = [call(run, key, each) for each in found] if key else [getattr(each, "path", each) for each in found]
        order = sorted(range(len(found)), key=run.known(keys).__getitem__, reverse=reverse)
    except TypeError:
        return made_from(items)
    return guessed([found[place] for place in order], line)


CALLS["sorted"] = Native(_sorted, pure=False)


def _reducing(function: Callable[..., Any]) -> Callable[..., Any]:
    def reduce(run: RankRun, *values: Any) -> Any:
        if function in (any, all) and matters(values[0]):
            raise TypeError("it may stop early")
        found = [*listed(run, values[0]), *values[1:]] if len(values) == 1 or function is sum else values
        if not all(isinstance(each, int | float) for each in found):
            return made_from(found)
        return arithmetic.bounded(run, function(found))

    return reduce


for _function in min, max, sum, any, all:
    CALLS.add(_function.__name__, _reducing(_function))
for _name in "add", "mul":
    CALLS.add(f"operator.{_name}", lambda run, a, b, name=_name: arithmetic.binary(run, getattr(operator, name), a, b))


class KnownSet(LibraryObject):
    """A set of numbers or words. The order of its items is left to chance."""

    def __init__(self, run: RankRun, members: frozenset[Any]) -> None:
        self._run, self.members = run, members
        run.spend(len(members))

    def fields(self) -> dict[str, Any]:
        return {"keys": self.members}

    def length(self) -> int:
        return len(self.members)

    def items(self) -> Iterator[Any]:
        return map(self._run.by_chance, sorted(self.members))

    def operate(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        result = operation(self.members, other.members)
        return result if isinstance(result, bool) else KnownSet(self._run, result)

    def __bool__(self) -> bool:
        return bool(self.members)


@CALLS("set frozenset")
def _set(run: RankRun, items: Any = ()) -> Any:
    found = listed(run, items)
    return KnownSet(run, frozenset(found)) if all(isinstance(each, int | str) for each in found) else Unknown()


@CALLS("collections.Counter")
def _counter(run: RankRun, items: Any = ()) -> Any:
    found = listed(run, items)
    known = found and not isinstance(items, dict) and all(isinstance(each, int | str) for each in found)
    return Counter(found) if known else Unknown()


@CALLS("collections.defaultdict")
def _defaultdict(run: RankRun, kind: Any) -> dict[Any, Any]:
    return defaultdict(_TYPES[kind.path])


@CALLS("functools.reduce")
def _reduce(run: RankRun, function: Any, items: Any, *start: Any) -> Any:
    return functools.reduce(functools.partial(call, run, function), listed(run, items), *start)


CALLS.add("math.prod numpy.prod", lambda run, items: _reduce(run, Imported("operator.mul"), items, 1))
CALLS.add("exec eval globals locals", lambda run, *_: run.not_modelled(objects.called(run)) or Unknown(foreign=True))


def _stream(make: Callable[..., Iterator[Any]], run: RankRun, *sources: Any) -> PastedIterator:
    return PastedIterator(make(*(iterate(run, source) for source in sources)), any(map(matters, sources)))


def _paired(items: Iterator[tuple[Any, ...]]) -> Iterator[Any]:
    return (guessed(each, doubted(*each)) for each in items)


def _spending(run: RankRun, items: Iterator[Any]) -> Iterator[Any]:
    """Count the items that a lazy function skips, so that an endless search ends."""
    for each in items:
        run.spend()
        yield each


CALLS.add("iter", lambda run, source: _stream(iter, run, source))
CALLS.add(
    "zip", lambda run, *sources, strict=False: _stream(lambda *each: _paired(zip(*each, strict=False)), run, *sources)
)
CALLS.add(
    "enumerate", lambda run, source, start=0: _stream(lambda items: _paired(enumerate(items, start)), run, source)
)
CALLS.add(
    "map", lambda run, function, source: _stream(lambda items: (call(run, function, x) for x in items), run, source)
)


@CALLS("filter")
def _filter(run: RankRun, test: Any, source: Any) -> PastedIterator:
    def kept(items: Iterator[Any]) -> Iterator[Any]:
        for each in _spending(run, items):
            holds, line = objects.truth(run, each if test is None else call(run, test, each))
            if holds or line:
                yield Guess(likely(each), line) if line else each

    return _stream(kept, run, source)


@CALLS("itertools.product")
def _product(run: RankRun, *sources: Any) -> PastedIterator:
    if any(map(matters, sources)):
        raise TypeError("it reads them all first")
    return PastedIterator(_paired(itertools.product(*(listed(run, source) for source in sources))))


CALLS.add("itertools.repeat", lambda run, item, *times: PastedIterator(itertools.repeat(item, *times)))


@CALLS("itertools.islice")
def _islice(run: RankRun, source: Any, *bounds: Any) -> PastedIterator:
    run.known(bounds)
    return _stream(lambda items: itertools.islice(_spending(run, items), *bounds), run, source)


@CALLS("itertools.cycle")
def _cycle(run: RankRun, source: Any) -> PastedIterator:
    """It keeps what the first pass gave, so a feed's later passes are only copies."""
    items = iterate(run, source)
    if not isinstance(source, Feed) or run.aside:
        if matters(source):
            run.not_modelled("cycle")
        return PastedIterator(itertools.cycle(items), matters(source))
    first = run.passes[-1]

    def replayed() -> Iterator[Any]:
        yield from items
        while first.batches:
            source.name = first.name
            again = run.begin(source)
            again.site, again.facts = first.site, first.facts
            yield from run.consume(again, iter(first.batches))

    return PastedIterator(replayed(), True)


@CALLS("itertools.chain")
def chain(run: RankRun, *sources: Any) -> PastedIterator:
    return PastedIterator((each for source in sources for each in iterate(run, source)), any(map(matters, sources)))


CALLS.add("itertools.chain.from_iterable", lambda run, sources: chain(run, *listed(run, sources)))


@CALLS("next")
def _next(run: RankRun, stream: Any, *default: Any) -> Any:
    try:
        return stream.do_next()
    except Raised:
        if default:
            return default[0]
        raise


class Progress(LibraryObject):
    """tqdm: it makes its iterator only when a loop starts."""

    def __init__(self, run: RankRun, source: Any) -> None:
        self._run, self._source, self._name = run, source, getattr(source, "name", "")

    def items(self) -> Iterator[Any]:
        if isinstance(self._source, Feed):
            self._source.name = self._name
        return iterate(self._run, self._source)

    def length(self) -> Any:
        return objects.length(self._run, self._source)

    def do_update(self, *arguments: Any, **keywords: Any) -> None:
        pass

    do_set_description = do_set_postfix = do_set_postfix_str = do_close = do_write = do_refresh = do_update


@CALLS("tqdm.tqdm tqdm.notebook.tqdm tqdm.autonotebook.tqdm tqdm.tqdm_notebook rich.progress.track")
def _tqdm(run: RankRun, iterable: Any = (), *_: Any, **__: Any) -> Any:
    return iterable if isinstance(iterable, Unknown) else Progress(run, iterable)


@CALLS("tqdm.auto.tqdm tqdm.asyncio.tqdm")
def _auto_tqdm(run: RankRun, iterable: Any = (), *_: Any, **__: Any) -> Any:
    """This one also makes an iterator that it never reads, which uses up a shuffle's order."""
    if isinstance(iterable, Feed | Instance):
        before = len(run.passes)
        iterate(run, iterable)
        del run.passes[before:]
    return _tqdm(run, iterable)


@CALLS("isinstance")
def _isinstance(run: RankRun, value: Any, kinds: Any) -> Any:
    def holds(kind: Any) -> bool:
        if isinstance(kind, Class):
            return isinstance(value, Instance) and kind in value.kind.lineage
        name = kind.path.rpartition(".")[2]
        if isinstance(value, Instance):
            return value.kind.extends(f".{name}")
        if isinstance(value, LibraryObject) and value.kinds:
            return name in value.kinds
        return isinstance(run.known(value), _TYPES.get(name, ()))

    return any(map(holds, kinds if isinstance(kinds, tuple) else [kinds]))


@CALLS("hasattr")
def _hasattr(run: RankRun, value: Any, name: str) -> Any:
    if isinstance(value, Instance) and name not in value.names and value.kind.extends("Module"):
        return Unknown()
    if isinstance(value, Instance | LibraryObject | None):
        return not isinstance(objects.value_of(objects.attribute(run, value, name + "")), Unknown)
    return Unknown()


@CALLS("getattr")
def _getattr(run: RankRun, value: Any, name: str, *default: Any) -> Any:
    if default and _hasattr(run, value, name) is False and name not in getattr(value, "names", ()):
        return default[0]
    return objects.value_of(objects.attribute(run, value, name + ""))


@CALLS("setattr")
def _setattr(run: RankRun, value: Any, name: Any, new: Any) -> None:
    for key in [name] if isinstance(name, str) else list(value.names):
        objects.store(run, value.names, key, new if key is name else guessed(value.names[key], run.line))


@CALLS("dataclasses.field")
def _field(run: RankRun, default: Any = None, default_factory: Any = None, **_: Any) -> Any:
    return Partial(None, (), {"default_factory": default_factory}) if default_factory else default


@CALLS("collections.namedtuple")
def _namedtuple(run: RankRun, name: str, fields: Any) -> Class:
    return Class(None, [], {}, fields.replace(",", " ").split() if isinstance(fields, str) else [*run.known(fields)])


@CALLS("sys.exit exit quit")
def _exit(run: RankRun, *_: Any) -> None:
    raise Raised("SystemExit")


class Environment(LibraryObject):
    """torchrun sets the rank. What else is set, the code doesn't say."""

    def __init__(self, run: RankRun) -> None:
        self._run = run
        self._set: dict[str, Any] = {"RANK": str(run.rank), "WORLD_SIZE": str(run.given.world_size)}

    def fields(self) -> dict[str, Any]:
        return {"keys": self._set}

    def item(self, key: Any) -> Any:
        return self.do_get(key, Unknown())

    def do_get(self, key: Any, default: Any = None) -> Any:
        if key in ("RANK", "WORLD_SIZE", "LOCAL_RANK"):
            self._run.given.asked_rank = self._run.given.asked_rank or 2
        if key == "LOCAL_RANK":  # it is the rank only on one machine
            return self._run.by_chance(self._set["RANK"]) if self._run.given.world_size > 1 else "0"
        return self._set[key] if self._run.known(key) in self._set else guessed(default, self._run.line)

    do_setdefault = do_get


CALLS["os.environ"] = property(lambda run: Environment(run))
CALLS.add("os.getenv", lambda run, key, default=None: Environment(run).do_get(key, default))
CALLS.add("os.cpu_count multiprocessing.cpu_count", lambda run: run.by_chance(4))


class Line(Unknown):
    """A record of a text file."""

    def __bool__(self) -> bool:
        return True


def adopt(run: RankRun, owner: Any, method: str) -> Native | None:
    return Native(lambda *_: owner) if isinstance(owner, Line) and method in ("strip", "rstrip") else None


class TextFile(LibraryObject):
    def __init__(self, run: RankRun, name: Any, *_: Any, **__: Any) -> None:
        self._run, self._name = run, name.path if isinstance(name, FilePath) else name + ""
        self._lines: Iterator[Any] | None = None

    def items(self) -> Iterator[Any]:
        self._lines = self._lines or (Line(record=each) for each in objects.records_in(self._run, self._name))
        return self._lines

    def do_readlines(self) -> list[Any]:
        return list(self.items())

    def do_next(self) -> Any:
        return PastedIterator(self.items()).do_next()

    def do_readline(self) -> Any:
        return next(self.items(), "")

    def do_read(self) -> "TextFile":
        return self

    def do_split(self) -> list[Any]:
        return self.do_readlines()

    def do_close(self) -> None:
        pass

    do_splitlines = do_split
    do_strip = do_read


class FilePath(LibraryObject):
    def __init__(self, run: RankRun, *pieces: Any) -> None:
        self._run = run
        self.path: str = arithmetic.bounded(run, posixpath.join(*(getattr(each, "path", each) for each in pieces)))

    def operate(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        return FilePath(self._run, self, other) if operation is operator.truediv else Unknown()

    def do_glob(self, pattern: str) -> Guess:
        names = objects.matching(self._run, posixpath.join(self.path, pattern))
        return self._run.by_chance([FilePath(self._run, name) for name in names], unordered=True)

    def do_iterdir(self) -> Guess:
        return self.do_glob("*")

    def do_joinpath(self, *pieces: Any) -> "FilePath":
        return FilePath(self._run, self, *pieces)

    def do_open(self, *_: Any, **__: Any) -> TextFile:
        return TextFile(self._run, self)

    do_read_text = do_open
    do_rglob = do_glob


CALLS.add("open io.open gzip.open", TextFile)
CALLS.add("csv.reader", lambda run, lines, **_: _stream(iter, run, lines))
CALLS.add("pathlib.Path", FilePath)


@CALLS("glob.glob glob.iglob tensorflow.io.gfile.glob tensorflow.gfile.Glob")
def _glob(run: RankRun, pattern: Any, **_: Any) -> Guess:
    """A folder lists its names in any order."""
    return run.by_chance(objects.matching(run, pattern if isinstance(pattern, str) else "*"), unordered=True)


@CALLS("os.listdir")
def _listdir(run: RankRun, folder: Any = ".") -> Guess:
    path = getattr(folder, "path", folder)
    return run.by_chance(objects.names_for(run, "*", path if isinstance(path, str) else ""), unordered=True)

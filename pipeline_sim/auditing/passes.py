"""A process's events, gathered into its passes over its loaders."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, NamedTuple, Self

from pipeline_sim.core.findings.deliveries import UNKNOWN

MOST_RANKS = 1024
PER_RECORD = ("index", "hash", "stored", "label")
PER_BATCH = ("size", "worker", "width", "wait", "busy")
_LARGEST = 2**53
_LARGEST_BATCH = 1_000_000


class Source(NamedTuple):
    """A dataset that holds records itself, beneath any Subset or wrapper."""

    number: int
    dataset: str
    records: int
    fingerprint: int
    stores: str  # what its `stored` hashes are of: content, rows, rows that are only counting from 0, or nothing


class Window(NamedTuple):
    """The stretch that take and skip cut from a dataset."""

    of: int
    start: int
    stop: int
    reshuffled: bool


@dataclass(frozen=True)
class Loader:
    """What the recorder could read from a loader itself. docs/recording-format.md explains each field."""

    library: str = ""
    number: int = UNKNOWN
    data: int = UNKNOWN
    dataset: str = ""
    made: str = ""
    through: tuple[str, ...] = ()
    rank: int = 0
    ranks: int = 1
    workers: int = 0
    batch_size: int | None = None
    batches: int | None = None
    records: int | None = None
    drop_last: bool = False
    draws: str = ""
    sets_epoch: bool = False
    cycled: bool = False
    knows: tuple[str, ...] = ()  # of a stream
    # A map-style dataset
    sampler: str = ""
    shared: int = 0
    drawable: int | None = None
    pads_batches: bool = False
    length: int | None = None
    sources: tuple[Source, ...] = ()
    state: int | None = None
    # tf.data
    ops: tuple[str, ...] = ()
    once: bool = False
    caches_random: bool = False
    period: int | None = None
    root: int | None = None
    window: Window | None = None
    # audit(loader)
    role: str = ""
    given_ids: bool = False
    epoch_unset: bool = False

    @classmethod
    def of(cls, described: Mapping[str, Any]) -> Self:
        """Raise ValueError or TypeError if a value is of the wrong kind. Keys of later versions are left out."""
        values = {each.name: described[each.name] for each in fields(cls) if described.get(each.name) is not None}
        for name, value in values.items():
            if name == "sources":
                values[name] = tuple(Source(*_checked(each, Source.__annotations__)) for each in value)
            elif name == "window":
                values[name] = Window(*_checked(value, Window.__annotations__))
            elif name in ("through", "ops", "knows"):
                values[name] = tuple(map(str, value))
            else:
                _checked(values, {name: cls.__annotations__[name]})
        loader = cls(**values)
        if not 0 <= loader.rank < loader.ranks <= MOST_RANKS:
            raise ValueError("rank")
        return loader

    @property
    def signature(self) -> tuple[object, ...]:
        """What stays the same when a script makes its loader anew for each epoch, and from rank to rank."""
        return self.made, self.dataset, self.sampler, self.records


def _checked(values: Mapping[str, Any], kinds: Mapping[str, Any]) -> list[Any]:
    for name, kind in kinds.items():
        if not isinstance(value := values[name], kind) or (isinstance(value, int) and not 0 <= value <= _LARGEST):
            raise TypeError(name)
    return [values[name] for name in kinds]


@dataclass(eq=False)
class Pass:
    loader: Loader
    process: "Process"
    columns: dict[str, Any] = field(default_factory=lambda: defaultdict(partial(array, "q")))
    ended: bool = False
    no_grad: bool = False  # a batch was fetched with gradients turned off
    # The optimizer's steps, counted through the process: at its first batch, and at its last event.
    first_step: int = 0
    last_step: int = 0
    own_steps: int = 0  # in between, with one of its batches as the latest to arrive
    steps_after: int = 0  # after its last event, before any other batch
    optimizer: int | None = None
    model: int | None = None

    @property
    def batches(self) -> int:
        return len(self.columns["size"])

    @property
    def complete(self) -> bool:
        """Keras stops after the last batch, without asking for another."""
        return self.ended or self.batches == self.loader.batches


class Classes(dict[object, int]):
    """Numbers labels as they are met."""

    def __missing__(self, label: object) -> int:
        return self.setdefault(label, len(self))


@dataclass(eq=False)
class Process:
    classes: Classes  # shared by all the processes of a run
    started: float = 0
    passes: dict[int, Pass] = field(default_factory=dict)
    steps: int = 0
    failures: list[str] = field(default_factory=list)
    held: dict[int, Any] = field(default_factory=dict)  # the hashes of a from_tensor_slices, by its number
    ran_out: dict[str, int] | None = None
    joins: bool = False  # DistributedDataParallel's join, which allows uneven ranks
    full: bool = False
    exit: int | None = None  # in the file that the command itself writes
    rows: int = 0
    _latest: Pass | None = None
    _optimizer: tuple[int, int] | None = None

    def extend(self, events: Iterable[Mapping[str, Any]]) -> None:
        for event in events:
            self.add(event)

    def add(self, event: Mapping[str, Any]) -> None:
        match event["event"]:
            case "pass":
                self.passes[int(event["pass"])] = Pass(Loader.of(event["loader"]), self)
            case "batch" if event["pass"] in self.passes:  # else it began before this process was forked
                self._batch(self.passes[event["pass"]], event)
            case "end" if event["pass"] in self.passes:
                self.passes[event["pass"]].ended = True
                self._heard_from(self.passes[event["pass"]])
            case "step":
                self._step(int(event["optimizer"]), int(event.get("model", event["optimizer"])), event.get("count", 1))
            case "held":
                self.held[int(event["root"])] = array("q", event["hash"])
            case "ran_out":
                self.ran_out = self.ran_out or {name: int(event[name]) for name in ("epoch", "count", "total")}
            case "failure":
                self.failures.append(str(event["error"])[:80])
            case "join":
                self.joins = True
            case "full":
                self.full = True
            case "exit":
                self.exit = int(event["status"])

    def _batch(self, into: Pass, event: Mapping[str, Any]) -> None:
        if not 0 < (size := event["size"]) <= _LARGEST_BATCH:
            return
        if not into.batches:
            into.first_step = self.steps
        for name in PER_BATCH:
            into.columns[name].append(event.get(name, UNKNOWN))
        for name in PER_RECORD:
            values = event.get(name, ())
            if len(values) == size:
                into.columns[name].extend(map(self.classes.__getitem__, values) if name == "label" else values)
        self.rows += size
        into.no_grad |= bool(event.get("no_grad"))
        self._heard_from(into)

    def _heard_from(self, latest: Pass) -> None:
        latest.own_steps, latest.steps_after = latest.own_steps + latest.steps_after, 0
        latest.last_step = self.steps
        if latest.optimizer is None and self._optimizer and latest.batches and self.steps > latest.first_step:
            latest.optimizer, latest.model = self._optimizer
        if latest.batches and not latest.no_grad:
            self._latest = latest

    def _step(self, optimizer: int, model: int, count: int) -> None:
        self.steps += int(count)
        self._optimizer = optimizer, model
        if latest := self._latest:
            latest.steps_after += int(count)
            if latest.optimizer is None or optimizer < latest.optimizer:  # the older of a GAN's two
                latest.optimizer, latest.model = optimizer, model

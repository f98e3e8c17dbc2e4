"""What makes an op: its arguments, generator, array form, length, line of code and sentence."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, ClassVar, Literal, NamedTuple, NoReturn, Self, TypeVar

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Whole, check_settings, declared
from pipeline_sim.core.file_format import FileFormat
from pipeline_sim.core.records import Records
from pipeline_sim.core.scaling import share
from pipeline_sim.core.scenario import Size
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data.engine.elements import Element, Elements
from pipeline_sim.libraries.tf_data.engine.events import EventKind
from pipeline_sim.libraries.tf_data.engine.node import Length, Node
from pipeline_sim.libraries.tf_data.engine.streams import Groups, Stream

LARGEST = 2**63 - 1
_T = TypeVar("_T")
SEED = Whole(
    "seed", None, -(2**63), 2**64, Text("no seed"), hint=Text("With the same seed, the random draws are the same.")
)


class Flow(NamedTuple):
    """What passes from one op to the next."""

    holds: Literal["records", "names", "pairs"] = "records"
    batch_sizes: tuple[int, ...] = ()  # of each batch op that has not been undone

    @property
    def records(self) -> int:
        """How many records one element holds, at most."""
        return 0 if self.holds == "names" else math.prod(self.batch_sizes)


class Latest(NamedTuple):
    """How far back one record can be, in what an op gives. Numbers are upper bounds, and may be infinite."""

    place: float  # of its first copy, from 0
    total: float  # of all the elements
    copies: float = 1  # of each record
    whole: bool = True  # every pass has the record

    @property
    def last(self) -> "Latest":
        """The same elements, where the record may be any of them."""
        return self._replace(place=self.total - 1)

    def thinned(self, place: float, total: float) -> "Latest":
        """Return it after an op that leaves some elements out. If the first copy may go, any later one may be first."""
        thinned = self._replace(place=min(place, total - 1), total=total, whole=False)
        return thinned.last if self.copies > 1 else thinned


class Room(NamedTuple):
    """The tray of an op that holds elements."""

    size: int | None  # None for as many as it ever holds
    loose: bool = False  # an element that leaves is not always the oldest
    counted: bool = False  # the station shows how full it is


class Scaling(NamedTuple):
    """How the data changes size where an op stands. Each pair is before and after."""

    size: Size
    flow: Flow  # what comes to the op
    passing: tuple[int, int]  # the elements that come to it in one pass
    whole: tuple[int, int]  # those that would, if no op had left any out
    batch_size: tuple[int, int]  # the pipeline's main one

    def share(self, count: int, of: tuple[int, int]) -> int:
        return min(share(count, *of), LARGEST)

    def cut(self, count: int) -> int:
        """Scale a place at which the data is cut. Equal places stay equal, so that splits neither overlap nor part."""
        return self.share(count, self.whole if count < self.passing[0] and self.passing[1] else self.passing)


class Names(NamedTuple):
    """What things are called in the generated program, where an op's line stands."""

    before: str  # the dataset that the op is applied to
    flow: Flow  # what that gives
    paths: str
    rows: str
    reader: FileFormat

    def method(self, name: str) -> str:
        return f"{self.before}.{name}"


class Moment(NamedTuple):
    """Something that happens to an op, with all that its sentence may mention."""

    what: EventKind
    op: str  # its title
    element: Element | None
    records: Records
    describe: Callable[[Element], str]
    held: int = 0  # elements in its tray
    replayed: bool = False  # the element comes from a cache
    fused: bool = False  # the op is merged with the one after it

    @property
    def words(self) -> dict[str, str]:
        return {"op": self.op, "thing": self.describe(self.element) if self.element else ""}

    def general(self) -> str:
        """Return what can be said of any op. Other events need a sentence of the op's own."""
        if self.what is EventKind.ENDED:
            return t("{op} has nothing left to give.", op=self.op)
        assert self.what is EventKind.GAVE, f"{self.op} has no sentence for {self.what}"
        return t("{op} gives {thing}", **self.words)


@dataclass(frozen=True)
class Op(ABC):
    """Each subclass is a frozen dataclass of its arguments, with TensorFlow's names and defaults."""

    name: ClassVar[str]
    hint: ClassVar[Text]
    positional: ClassVar[int] = 0  # how many arguments must be given, and are written without their names
    offer: ClassVar[str] = ""  # the call that the editor's + adds
    keeps_order: ClassVar[Text | None] = None  # says why adding or changing it leaves the order as it is
    selects: ClassVar[bool] = False  # it is meant to leave records out
    stops_early: ClassVar[bool] = False  # it may end before its input does
    works_ahead: ClassVar[bool] = False  # TensorFlow runs it in background threads

    def __init_subclass__(cls) -> None:
        """Refuse an incomplete op as its file is imported, so that no page can pass over it in silence."""
        lacking = [part for part in ("name", "hint") if not hasattr(cls, part)]
        lacking += [part for part in sorted(Op.__abstractmethods__) if getattr(cls, part) is getattr(Op, part)]
        if lacking:
            raise TypeError(f"The op {cls.__name__} lacks: {', '.join(lacking)}")

    def __post_init__(self) -> None:
        check_settings(self)

    # What every op defines

    @abstractmethod
    def iterate(self, node: Node) -> Elements:
        """Make an iterator. It does nothing until it is asked, and asks its input only when it must."""

    @abstractmethod
    def stream(self, node: Node) -> Stream:
        """Make the same iterator for the lab, where it answers many requests at once."""

    @abstractmethod
    def length(self, node: Node) -> Length:
        """Return TensorFlow's `cardinality`."""

    @abstractmethod
    def earliest(self, place: int) -> int | None:
        """Return the soonest that an element can leave if it arrives at `place`, from 0, or None if it never does."""

    @abstractmethod
    def latest(self, before: Latest, flow: Flow) -> Latest:
        """Return how late a record can leave, given how late it can arrive. `flow` is what the op is given."""

    @abstractmethod
    def code(self, names: Names) -> tuple[str, list[object]]:
        """Return the function that the program calls, and its arguments."""

    @abstractmethod
    def sentence(self, moment: Moment) -> str:
        """Say what happens. For GAVE, that is the first half of a sentence."""

    # What some ops change

    def flow(self, before: Flow) -> Flow:
        """Return what the op gives, or refuse what it is given."""
        return before

    def groups(self, before: Groups | None) -> Groups | None:
        """Return the batches or pairs that its stream's numbers stand for."""
        return before

    @property
    def does_nothing(self) -> bool:
        """TensorFlow removes such an op before it runs a chain."""
        return False

    @property
    def room(self) -> Room | None:
        """An op that holds nothing is drawn as a narrow gate."""
        return None

    @property
    def detail(self) -> str:
        """What follows its name on the stage."""
        return ", ".join(str(value) for name, value in self.arguments() if not name)

    def receives(self, gives: str, held: int) -> str:
        """Finish a sentence about an element that comes to this op, which now holds `held`."""
        return t("{gives}.", gives=gives)

    def stand_ins(self, records: Records, numbers: Sequence[int]) -> str:
        """Return Python that defines what the op's line needs, where stand-ins take the place of these records."""
        return ""

    def gives(self, count: int) -> int | None:
        """Return about how many elements it gives for `count` that come in, or None for no end."""
        return count

    def holds(self, count: float) -> float:
        """Return how many of the `count` elements that come in it keeps in memory at once, apart from a few."""
        return 0

    def scaled(self, scaling: Scaling) -> Self:
        """Return the op for data of another size."""
        return self

    # What follows from the rest

    def arguments(self) -> list[tuple[str, Any]]:
        """Return the arguments as they are written in a call: no name for the first few, and no defaults."""
        return [
            ("" if place < self.positional else name, getattr(self, name))
            for place, (name, field) in enumerate(declared(type(self)).items())
            if place < self.positional or getattr(self, name) != field.default
        ]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.written()))})"

    def written(self) -> list[object]:
        return [f"{name}={value}" if name else value for name, value in self.arguments()]

    def refuse(self, reason: str) -> NoReturn:
        raise InputError(t("{op} can't work: {reason}", op=self, reason=reason))


Chain = tuple[Op, ...]


def groups_of(count: float, size: int) -> float:
    """Return how many groups some elements make, where the last may be short."""
    return count if count == math.inf else -(-count // size)


def up_to(count: int, items: Iterable[_T]) -> Iterator[_T]:
    """Like islice, which takes no count above 2**31 - 1 in the browser."""
    return islice(items, min(count, sys.maxsize))

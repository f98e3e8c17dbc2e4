"""What the player is sent. It draws these and knows no library. web/player/stage/types.js has the same shapes."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pipeline_sim.core.words import t

END = -1  # as a move's index
GONE = ""  # as a move's place
SlotShape = Literal["tile", "chip", "label", "pair"]


class Token(NamedTuple):
    """Something that travels. Two copies of one record are two tokens."""

    kind: Literal["record", "label", "name", "index", "batch", "pair"]
    number: int = 0  # of the record, or of a name's file
    mark: str = ""  # a small badge, such as the epoch
    members: tuple[int, ...] = ()  # the tokens inside a batch or a pair
    crop: tuple[int, int] | None = None  # how far the picture is shifted, from 0 to 8


@dataclass
class Step:
    say: str
    actor: str = ""  # who moves: a thread, or a station
    line: str = ""  # the passage of the code to light
    beats: float = 1  # how long Play stays on it
    moves: list[tuple[int, str, int]] = field(default_factory=list)  # token, place, index there
    facts: dict[str, Any] = field(default_factory=dict)  # those that change


# A station's parts. Each shows places, or facts, as they are at the step in view.


@dataclass(frozen=True)
class Shelf:
    """The data. The fact `PROGRESS:FILE` says how far a file has been read."""

    named: bool  # in files, and not in memory
    progress: str
    labels: bool = False  # it shows the records' labels
    fades: bool = True  # whether what has been read is dimmed
    damaged: int | None = None
    type: str = "shelf"


@dataclass(frozen=True)
class Tray:
    place: str
    size: int
    shape: SlotShape = "tile"
    each: int = 1  # records in one slot, where it holds batches
    order: Literal["", "fifo", "loose"] = ""  # fifo marks the head. In a loose tray, nothing closes up a gap
    flat: bool = False  # laid out in a row
    type: str = "tray"


@dataclass(frozen=True)
class Badge:
    """What somebody is doing: the fact `state:ACTOR`, which is [tone, words]."""

    actor: str
    type: str = "badge"


@dataclass(frozen=True)
class Note:
    """A line of text: a fact of [tone, words] if that is set, and else `text`."""

    text: str = ""
    fact: str = ""
    type: str = "note"


@dataclass(frozen=True)
class Gauge:
    """How full a place is. The facts `PLACE:top` and `PLACE:level` light the limit that somebody waits at."""

    place: str
    capacity: int
    top: str
    level: int | None = None
    level_name: str = ""
    type: str = "gauge"


@dataclass(frozen=True)
class Row:
    place: str
    title: str
    opens: int  # the step from which it is in view
    unused: bool = False
    captions: str = ""  # a place whose records' labels stand under this row's pictures
    epoch: str = ""  # its name, if the run has several
    begins: bool = False  # that epoch begins here


@dataclass(frozen=True)
class Rows:
    """The newest few of what a sink has received."""

    size: int
    rows: list[Row]
    shape: SlotShape = "tile"
    type: str = "rows"


@dataclass(frozen=True)
class Crew:
    """Threads or processes, each with a title and parts of its own."""

    members: list[tuple[str, list["StationPart"]]]
    type: str = "crew"


StationPart = Shelf | Tray | Badge | Note | Gauge | Rows | Crew


@dataclass(frozen=True)
class Control:
    """A setting, or an op's argument, that can be changed from the stage. Values are spelled as in a link."""

    name: str
    label: str
    hint: str
    value: str
    kind: Literal["choice", "switch", "whole", "number", "text"]
    options: dict[str, str] | None = None
    lowest: int | None = None  # of a whole number
    if_empty: str = ""


@dataclass(frozen=True)
class Call:
    """A station's place in a chain that the learner can edit."""

    chain: str  # the setting that spells it
    index: int
    controls: list[Control]
    swaps: dict[str, str] = field(default_factory=dict)  # if it must stay first: what it can become, and the new chain


@dataclass(frozen=True)
class Station:
    """The fact `station:KEY` gives it a tone: asked, ended, closed or stranded."""

    key: str
    kind: Literal["source", "buffer", "gate", "worker", "sink"]
    title: str
    parts: list[StationPart]
    detail: str = ""
    hint: str = ""
    lane: int | None = None  # stations that follow each other with lanes are drawn one lane under another
    count: tuple[str, int] | None = None  # a place and its capacity, for "3/8"
    call: Call | None = None
    adds: tuple[str, int] | None = None  # the chain and index at which an op is put in before it


@dataclass(frozen=True)
class Delivery:
    """What one step of a loop got."""

    step: int
    tokens: list[int]  # records, or pairs
    marks: list[str]  # for each: "", or the kind of a finding
    unused: bool = False


@dataclass(frozen=True)
class Round:
    """One loop over the data: an epoch of one branch or rank."""

    title: str
    deliveries: list[Delivery]
    ends: int
    lost: list[int]  # the first few records
    lost_count: int
    batched: bool = True


@dataclass(frozen=True)
class Code:
    text: str
    lines: dict[str, tuple[int, int]]  # each passage's first and last line, from 0
    download: str  # with all that it needs to run
    prints: str


@dataclass(frozen=True)
class OfferedFix:
    action: str
    changes: dict[str, Any]  # to the scenario. With none, the fix is only words
    cost: str = ""


@dataclass(frozen=True)
class Fault:
    """An entry of the catalogue of mistakes, as it shows in one run."""

    mistake: str
    seen: str  # the finding, if the symptom doesn't say it already
    cause: str
    fixes: list[OfferedFix]  # those that keep every record come first

    def __str__(self) -> str:
        fixes = (f"{t('Fix: {remedy}', remedy=fix.action)}. {fix.cost}".strip() for fix in self.fixes)
        return " ".join([self.cause, *fixes])


@dataclass(frozen=True)
class Trouble:
    symptom: str
    console: list[str]
    faults: list[Fault]
    ends_normally: bool = True
    from_step: int = 0


@dataclass(frozen=True)
class Choices:
    """The learner is the scheduler."""

    made: list[str]
    made_by: list[int]  # for each step, how many of them lead to it
    threads: list[tuple[str, str, str]]  # name, title, actor
    can_move: list[list[str]]  # after each number of choices


@dataclass(frozen=True)
class Story:
    """A run, as one library tells it."""

    stations: list[Station]
    tokens: list[Token]
    steps: list[Step]
    places: dict[str, str]  # what a record's journey calls each
    rounds: list[Round]
    code: Code
    exact: bool
    fidelity: tuple[str, str]  # a verdict on the order, and its reason
    verdict: str  # on what was delivered
    remarks: list[str] = field(default_factory=list)
    idle: dict[str, str] = field(default_factory=dict)  # setting -> why changing it may change nothing
    trouble: Trouble | None = None
    lanes: list[str] = field(default_factory=list)  # their titles, if they have any
    counters: list[tuple[str, str, str]] = field(default_factory=list)  # name, hint, and a fact or a place
    choices: Choices | None = None
    chains: dict[str, list[str]] = field(default_factory=dict)  # each setting's calls, as a link spells them
    offers: list[tuple[str, str, str]] = field(default_factory=list)  # ops to add: name, hint, call
    unfinished: bool = False  # the run stops before the data does

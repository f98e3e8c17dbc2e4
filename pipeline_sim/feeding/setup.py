"""The work to be done, what each part of it costs, and the ways to do it."""

from dataclasses import dataclass
from enum import StrEnum

from pipeline_sim.errors import InputError
from pipeline_sim.fields import Number, Whole
from pipeline_sim.words import Text, t

MAX_EXAMPLES = 50_000  # about a second for the whole page


class Way(StrEnum):
    """A way to feed the trainer. The values appear in links."""

    PRELOADED = "preloaded"
    FEED_DICT = "feed_dict"
    ONE_READER = "one_reader"
    MANY_READERS = "many_readers"
    SMALL_FILES = "small_files"

    @property
    def has_queue(self) -> bool:
        return self not in (Way.PRELOADED, Way.FEED_DICT)


@dataclass(frozen=True, kw_only=True)
class Setup:
    """`FIELDS` describes each setting. A value that can't be used raises InputError."""

    read_ms: float = 1
    preprocess_ms: float = 5
    train_ms: float = 30
    open_ms: float = 4
    num_threads: int = 4
    records: int = 2000
    num_epochs: int = 2
    batch_size: int = 16
    record_kb: float = 150
    min_after_dequeue: int = 100
    margin: int = 3
    capacity: int | None = None
    stall_percent: float = 0
    stall_ms: float = 400
    jitter_percent: float = 0
    seed: int = 1

    def __post_init__(self) -> None:
        for field in FIELDS:
            field.check(getattr(self, field.name))
        if self.examples > MAX_EXAMPLES:
            raise InputError(
                t(
                    "records × num_epochs is {examples:,}, and the limit is {limit:,}. Lower one of them.",
                    examples=self.examples,
                    limit=MAX_EXAMPLES,
                )
            )
        if self.queue_capacity <= self.min_after_dequeue:
            raise InputError(
                t(
                    "capacity {capacity} must be bigger than min_after_dequeue {level}, or no record could ever leave.",
                    capacity=self.capacity,
                    level=self.min_after_dequeue,
                )
            )

    @property
    def examples(self) -> int:
        return self.records * self.num_epochs

    @property
    def steps(self) -> int:
        """The last batch may be smaller, as with allow_smaller_final_batch."""
        return -(-self.examples // self.batch_size)

    @property
    def queue_capacity(self) -> int:
        """The capacity that was given, or else the one that TensorFlow's guide recommends."""
        return self.capacity or self.min_after_dequeue + (self.num_threads + self.margin) * self.batch_size

    @property
    def uneven(self) -> bool:
        return bool(self.jitter_percent or (self.stall_percent and self.stall_ms))

    def readers(self, way: Way) -> int:
        return self.num_threads if way is Way.MANY_READERS else 1


def _number(name: str, low: float, high: float, step: float, label: Text, hint: Text) -> Number:
    return Number(name, getattr(Setup, name), low, high, step, label=label, hint=hint)


def _whole(name: str, low: int, high: int, hint: Text, label: Text | str = "", if_none: Text | None = None) -> Whole:
    return Whole(name, getattr(Setup, name), low, high, if_none, label=label, hint=hint)


FIELDS = (
    _number("read_ms", 0, 10_000, 1, Text("Read a record (ms)"), Text("A reader does this for one thread at a time.")),
    _number(
        "preprocess_ms",
        0,
        10_000,
        1,
        Text("Preprocess a record (ms)"),
        Text("Decoding, cropping and the like. All threads can do this at once."),
    ),
    _number("train_ms", 0.1, 60_000, 5, Text("Train on a batch (ms)"), Text("The time that one training step takes.")),
    _number("open_ms", 0, 10_000, 1, Text("Open a file (ms)"), Text("The reader pays this for each file it opens.")),
    _whole("num_threads", 1, 16, Text("How many threads read, preprocess and fill the example queue.")),
    _whole("records", 1, MAX_EXAMPLES, Text("How many records there are in all."), Text("Records in the data set")),
    _whole("num_epochs", 1, 1000, Text("How many times the trainer goes through the data set.")),
    _whole("batch_size", 1, 4096, Text("How many records one training step takes.")),
    _number(
        "record_kb",
        0.001,
        100_000,
        10,
        Text("Size of a record (kB)"),
        Text("Its size in memory. A 224 × 224 colour picture takes 150 kB as bytes."),
    ),
    _whole("min_after_dequeue", 0, MAX_EXAMPLES, Text("The queue keeps this many records back, to shuffle among.")),
    _whole(
        "margin",
        0,
        1000,
        Text(
            "Spare room in the queue, in batches: capacity = min_after_dequeue + (num_threads + margin) × batch_size."
        ),
    ),
    _whole(
        "capacity",
        1,
        1_000_000,
        Text("The most records that the queue holds. Leave it empty to work it out from margin."),
        if_none=Text("from margin"),
    ),
    _number(
        "stall_percent",
        0,
        100,
        0.1,
        Text("Reads that stall (%)"),
        Text("The chance that a read is held up, as on a busy disk or network."),
    ),
    _number("stall_ms", 0, 60_000, 50, Text("Length of a stall (ms)"), Text("What a stall adds to the read.")),
    _number("jitter_percent", 0, 100, 10, Text("Jitter (%)"), Text("Every cost varies at random by up to this much.")),
    _whole("seed", 0, 2**31 - 1, Text("The same seed gives the same stalls and jitter.")),
)

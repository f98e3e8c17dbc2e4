"""The work to be done, what each part of it costs, and the ways to do it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Number, Whole, check_settings, declared, setting
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.queues.scenario import check_capacity

MAX_EXAMPLES = 50_000  # about a second for the whole page
MAX_THREADS = 16  # each is a row of the timeline


class Model(NamedTuple):
    """The library that times a way, and the settings that it goes by."""

    library: str
    threads: str
    room: str


class Way(StrEnum):
    """A way to feed the trainer. The values appear in links."""

    PRELOADED = "preloaded"
    FEED_DICT = "feed_dict"
    ONE_READER = "one_reader"
    MANY_READERS = "many_readers"
    SMALL_FILES = "small_files"
    TF_DATA = "tf_data"
    DATA_LOADER = "data_loader"

    @property
    def has_queue(self) -> bool:
        return self in (Way.ONE_READER, Way.MANY_READERS, Way.SMALL_FILES)

    @property
    def model(self) -> Model:
        others = {
            Way.TF_DATA: Model("tf.data", "num_parallel_calls", "prefetch"),
            Way.DATA_LOADER: Model("torch", "num_workers", "prefetch_factor"),
        }
        return others.get(self, Model("queues", "num_threads", "capacity"))


@dataclass(frozen=True, kw_only=True)
class Setup:
    """A value that can't be used raises InputError."""

    read_ms: float = setting(Number(
        "read_ms", 1, 0, 10_000, 1,
        label=Text("Read a record (ms)"),
        hint=Text("The time to read one record from disk. Threads that share a reader take turns at it."),
    ))  # fmt: skip
    preprocess_ms: float = setting(Number(
        "preprocess_ms", 5, 0, 10_000, 1,
        label=Text("Preprocess a record (ms)"),
        hint=Text("Decoding, cropping and the like. All threads can do this at once."),
    ))  # fmt: skip
    train_ms: float = setting(Number(
        "train_ms", 30, 0.1, 60_000, 5,
        label=Text("Train on a batch (ms)"),
        hint=Text("The time that one training step takes."),
    ))  # fmt: skip
    open_ms: float = setting(Number(
        "open_ms", 4, 0, 10_000, 1,
        label=Text("Open a file (ms)"),
        hint=Text("The time that a reader takes to open each file."),
    ))  # fmt: skip
    num_threads: int = setting(Whole(
        "num_threads", 4, 1, MAX_THREADS,
        hint=Text("How many threads read, preprocess and fill the example queue."),
    ))  # fmt: skip

    records: int = setting(Whole(
        "records", 2000, 1, MAX_EXAMPLES,
        label=Text("Records in the data set"),
        hint=Text("How many records there are in all."),
    ))  # fmt: skip
    num_epochs: int = setting(Whole(
        "num_epochs", 2, 1, 1000,
        hint=Text("How many times the trainer goes through the data set."),
    ))  # fmt: skip
    batch_size: int = setting(Whole("batch_size", 16, 1, 4096, hint=Text("How many records one training step takes.")))
    record_kb: float = setting(Number(
        "record_kb", 150, 0.001, 100_000, 10,
        label=Text("Size of a record (kB)"),
        hint=Text("Its size in memory. A 224 × 224 colour picture takes 150 kB as bytes."),
    ))  # fmt: skip

    min_after_dequeue: int = setting(Whole(
        "min_after_dequeue", 100, 0, MAX_EXAMPLES,
        hint=Text("The queue keeps this many records back, to shuffle among. So does tf.data's shuffle."),
    ))  # fmt: skip
    margin: int = setting(Whole(
        "margin", 3, 0, 1000,
        hint=Text(
            "Spare room in the queue, in batches: capacity = min_after_dequeue + (num_threads + margin) × batch_size."
        ),
    ))  # fmt: skip
    capacity: int | None = setting(Whole(
        "capacity", None, 1, 1_000_000, Text("from margin"),
        hint=Text("The most records that the queue holds. Leave it empty to work it out from margin."),
    ))  # fmt: skip

    # Left empty, these two follow num_threads, so that the ways are compared on equal terms.
    num_parallel_calls: int | None = setting(Whole(
        "num_parallel_calls", None, 1, MAX_THREADS, Text("as num_threads"),
        hint=Text("How many records tf.data's map works on at once. They share one reader."),
    ))  # fmt: skip
    num_workers: int | None = setting(Whole(
        "num_workers", None, 0, MAX_THREADS, Text("as num_threads"),
        hint=Text("DataLoader's processes. Each makes whole batches. With 0, the training loop loads them itself."),
    ))  # fmt: skip
    prefetch: int = setting(Whole(
        "prefetch", 2, 0, 1000,
        hint=Text("How many finished batches tf.data's prefetch keeps ready."),
    ))  # fmt: skip
    prefetch_factor: int = setting(Whole(
        "prefetch_factor", 2, 1, 1000,
        hint=Text("How many batches DataLoader asks of each worker in advance."),
    ))  # fmt: skip

    stall_percent: float = setting(Number(
        "stall_percent", 0, 0, 100, 0.1,
        label=Text("Reads that stall (%)"),
        hint=Text("The chance that a read is held up, as on a busy disk or network."),
    ))  # fmt: skip
    stall_ms: float = setting(Number(
        "stall_ms", 400, 0, 60_000, 50,
        label=Text("Length of a stall (ms)"),
        hint=Text("What a stall adds to the read."),
    ))  # fmt: skip
    jitter_percent: float = setting(Number(
        "jitter_percent", 0, 0, 100, 10,
        label=Text("Jitter (%)"),
        hint=Text("Every cost varies at random by up to this much."),
    ))  # fmt: skip
    seed: int = setting(Whole("seed", 1, 0, 2**31 - 1, hint=Text("The same seed gives the same stalls and jitter.")))

    def __post_init__(self) -> None:
        check_settings(self)
        if self.examples > MAX_EXAMPLES:
            raise InputError(
                t(
                    "records × num_epochs is {examples:,}, and the limit is {limit:,}. Lower one of them.",
                    examples=self.examples,
                    limit=MAX_EXAMPLES,
                )
            )
        check_capacity(self.queue_capacity, self.min_after_dequeue)

    @property
    def examples(self) -> int:
        return self.records * self.num_epochs

    @property
    def queue_capacity(self) -> int:
        """The capacity that was given, or else the one that TensorFlow's guide recommends."""
        return self.capacity or self.min_after_dequeue + (self.num_threads + self.margin) * self.batch_size

    @property
    def uneven(self) -> bool:
        return bool(self.jitter_percent or (self.stall_percent and self.stall_ms))

    def threads(self, way: Way) -> int:
        """How many threads, calls or workers load beside the trainer. With 0, the trainer's own thread loads."""
        if way in (Way.PRELOADED, Way.FEED_DICT):
            return 0
        own: int | None = getattr(self, way.model.threads)
        return self.num_threads if own is None else own

    def starts(self, way: Way) -> int:
        """How often loading starts from nothing. DataLoader does in every epoch; the other ways run epochs together."""
        return self.num_epochs if way is Way.DATA_LOADER else 1

    def readers(self, way: Way) -> int:
        return max(1, self.threads(way)) if way in (Way.MANY_READERS, Way.DATA_LOADER) else 1


FIELDS = tuple(declared(Setup).values())

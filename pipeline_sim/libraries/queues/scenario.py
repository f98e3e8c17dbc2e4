"""A queue pipeline: the data, the producer, the batching, the session and the schedule."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from pipeline_sim.core.errors import ImpossibleSettings, InputError
from pipeline_sim.core.fields import Choice, Switch, Whole, Words, check_settings, declared, setting
from pipeline_sim.core.scenario import DATA, FILES, MAX_RECORDS, MAX_WORK, BaseScenario, check_total
from pipeline_sim.core.words import Text, t

LARGEST = 10**9  # a scenario may describe a run at real size, which only the lab can play
_SEEDS = (-(2**63), 2**64)


def _as_named(*names: str) -> dict[str, str]:
    return {name: name for name in names}


def check_capacity(capacity: int, level: int, joins: bool = False) -> None:
    """Refuse a shuffle queue whose `level`, min_after_dequeue, leaves nothing to draw."""
    if capacity > level:
        return
    if not joins:
        complaint = f"ValueError: capacity {capacity} must be bigger than min_after_dequeue {level}."
    elif capacity == level:
        complaint = "ZeroDivisionError: float division by zero"
    else:
        complaint = f"InvalidArgumentError: min_after_dequeue {level} must be < capacity {capacity}"
    message = t(
        "TensorFlow refuses this: “{complaint}” The queue could never rise above min_after_dequeue, so nothing "
        "could be drawn. Raise capacity above {level}, or lower min_after_dequeue below {capacity}.",
        complaint=complaint, level=level, capacity=capacity,
    )  # fmt: skip
    raise ImpossibleSettings(message, {"min_after_dequeue": capacity // 2})


@dataclass(frozen=True)
class QueueScenario(BaseScenario):
    """One input pipeline and the program that drives it. Defaults are TensorFlow's, where it has one."""

    library: ClassVar[str] = "queues"

    files: tuple[int | None, ...] = setting(
        replace(
            FILES,
            longest=20_000,
            gaps=True,
            hint=Text("Such as 5, 5, 5. Write missing for a file that does not exist."),
        )
    )
    data: str = setting(DATA)

    producer: str = setting(Choice(
        "producer", "string_input_producer",
        _as_named("string_input_producer", "range_input_producer", "slice_input_producer"),
        label=Text("Producer"),
        hint=Text("What the first queue holds: file names, or row numbers of data that is already in memory."),
    ))  # fmt: skip
    shuffle: bool = setting(Switch(
        "shuffle", True,
        hint=Text("Shuffle the producer's list at the start of each epoch."),
    ))  # fmt: skip
    num_epochs: int | None = setting(Whole(
        "num_epochs", None, 1, MAX_WORK, Text("endless"),
        hint=Text("How many times the producer goes through its list. Leave it empty for no end."),
    ))  # fmt: skip
    producer_capacity: int = setting(Whole(
        "producer_capacity", 32, 1, MAX_WORK,
        label=Text("Producer's capacity"),
        hint=Text("The most names that the first queue holds."),
    ))  # fmt: skip
    producer_seed: int | None = setting(Whole(
        "producer_seed", None, *_SEEDS, Text("no seed"),
        label=Text("Producer's seed"),
        hint=Text("With the same seed, the producer shuffles its list in the same way."),
    ))  # fmt: skip

    batching: str = setting(Choice(
        "batching", "batch",
        _as_named("batch", "shuffle_batch", "batch_join", "shuffle_batch_join"),
        label=Text("Batching"),
        hint=Text("With shuffle in its name, it draws records at random. With join, each thread has its own reader."),
    ))  # fmt: skip
    batch_size: int = setting(Whole("batch_size", 1, 1, LARGEST, hint=Text("Records in each batch.")))
    capacity: int = setting(Whole(
        "capacity", 32, 1, LARGEST,
        hint=Text("The most records that the example queue holds. When it is full, readers wait."),
    ))  # fmt: skip
    min_after_dequeue: int = setting(Whole(
        "min_after_dequeue", 0, 0, LARGEST,
        hint=Text("How many records the trainer must leave in the queue until the data ends. More mix better."),
    ))  # fmt: skip
    seed: int | None = setting(Whole(
        "seed", None, *_SEEDS, Text("no seed"),
        hint=Text("With the same seed, the example queue makes the same random draws."),
    ))  # fmt: skip
    num_threads: int = setting(Whole("num_threads", 1, 1, 64, hint=Text("Threads that take turns with one reader.")))
    num_readers: int = setting(Whole(
        "num_readers", 1, 1, 1024,
        hint=Text("Readers, each with its own thread and its own file."),
    ))  # fmt: skip
    allow_smaller_final_batch: bool = setting(Switch(
        "allow_smaller_final_batch", False,
        hint=Text("Deliver the last few records as a smaller batch, instead of losing them."),
    ))  # fmt: skip
    max_batches: int | None = setting(Whole(
        "max_batches", 20, 1, MAX_WORK, Text("until the data ends"),
        hint=Text("The training loop stops after this many steps."),
    ))  # fmt: skip

    schedule: str = setting(Choice(
        "schedule", "settled",
        {
            "settled": Text("Slow: finds the queue full"),
            "eager": Text("Fast: takes records at once"),
            "random": Text("Threads race at random"),
            "manual": Text("I choose who moves"),
        },
        label=Text("Trainer's pace"),
        hint=Text("A slow trainer draws from a full queue, and a fast one from just above min_after_dequeue."),
    ))  # fmt: skip
    schedule_seed: int = setting(Whole(
        "schedule_seed", 0, 0, 2**31 - 2, label=Text("Seed of the race"),
        hint=Text("Each seed gives another possible run."),
    ))  # fmt: skip
    choices: str = setting(Words("choices", "", 4000))  # thread ids between commas, for the manual schedule

    start_queue_runners: bool = setting(Switch(
        "start_queue_runners", True,
        hint=Text("Starts the threads that fill the queues. Switch it off to forget it."),
    ))  # fmt: skip
    local_variables_initializer: bool = setting(Switch(
        "local_variables_initializer", True,
        hint=Text("Sets up the counter behind num_epochs. Switch it off to forget it."),
    ))  # fmt: skip
    coordinator: bool = setting(Switch(
        "coordinator", True, label="Coordinator",
        hint=Text("Stops every thread when one fails, and keeps the error."),
    ))  # fmt: skip
    join: bool = setting(Switch(
        "join", True,
        label="coord.join",
        hint=Text("Waits for the threads to end, then raises the error of one that failed."),
    ))  # fmt: skip
    should_stop: bool = setting(Switch(
        "should_stop", False, label="coord.should_stop",
        hint=Text("The training loop asks the Coordinator before each step."),
    ))  # fmt: skip
    fetch: str = setting(Choice(
        "fetch", "together",
        {
            "together": Text("Image and label in one sess.run"),
            "separate": Text("Image and label in two sess.run calls"),
            "extra": Text("An extra sess.run, to look at the batch"),
        },
        label=Text("Each training step fetches"),
    ))  # fmt: skip
    damaged_record: int | None = setting(Whole(
        "damaged_record", None, 0, MAX_RECORDS, Text("no damage"),
        label=Text("Damaged record"),
        hint=Text("Its number, from 0 across the files. The files become TFRecords, whose checksums reveal damage."),
    ))  # fmt: skip
    empty_file_list: bool = setting(Switch(
        "empty_file_list", False,
        label=Text("File pattern matches nothing"),
        hint=Text("The names come from match_filenames_once, with a wrong pattern."),
    ))  # fmt: skip

    def __post_init__(self) -> None:
        check_settings(self)
        self._check_data()
        if self.shuffles_records:
            check_capacity(self.capacity, self.min_after_dequeue, self.joins)
        self._check_end()

    @property
    def reads_files(self) -> bool:
        return self.producer == "string_input_producer"

    @property
    def shuffles_records(self) -> bool:
        return self.batching.startswith("shuffle")

    @property
    def joins(self) -> bool:
        return self.batching.endswith("join")

    @property
    def threads(self) -> int:
        """How many threads fill the example queue."""
        return self.num_readers if self.joins else self.num_threads

    @property
    def list_length(self) -> int:
        """How many names or indices the producer enqueues in an epoch."""
        return len(self.files) if self.reads_files else self.total

    @property
    def fetches(self) -> int:
        """How many batches one training step takes from the queue."""
        return 1 if self.fetch == "together" else 2

    def text_name(self, file: int) -> str:
        return f"test{file + 1}" if file else "test"

    def doubts(self) -> list[str]:
        """Return why real runs of this scenario differ from each other. With no doubts, its order is exact."""
        unseeded = (self.shuffle and self.producer_seed is None and self.list_length > 1) or (
            self.shuffles_records and self.seed is None
        )
        # A FIFO queue's order doesn't depend on timing, but how far should_stop lets the loop get does.
        timing_matters = self.shuffles_records or (self.should_stop and self.coordinator)
        found = {"threads": self.threads > 1, "pace": timing_matters and self.schedule != "settled", "seed": unseeded}
        return [doubt for doubt, holds in found.items() if holds]

    def work(self) -> int:
        """Return a bound on how many records and names the run moves."""
        records = self.total * (self.num_epochs or MAX_WORK)
        if self.max_batches:
            records = min(records, self.max_batches * self.batch_size * self.fetches + self.capacity + self.threads)
        epochs = -(-records // self.total) if self.total else self.num_epochs or 2 * self.threads
        names = epochs * self.list_length if self.reads_files else records
        return records + min(names + self.producer_capacity, self.list_length * (self.num_epochs or MAX_WORK))

    def _check_data(self) -> None:
        if not self.files:
            complaint = "ValueError: string_input_producer requires a non-null input tensor"
            message = t("files is empty. TensorFlow refuses to build that: {complaint}", complaint=complaint)
            raise ImpossibleSettings(message, {"files": (6, 6)})
        check_total(self.files)
        about_files: dict[str, tuple[bool, Any]] = {
            "files": (None in self.files, tuple(count or 0 for count in self.files)),
            "damaged_record": (self.damaged_record is not None, None),
            "empty_file_list": (self.empty_file_list, False),
        }
        for name, (faulty, sound) in about_files.items():
            if faulty and not self.reads_files:
                message = t(
                    "{name} describes a fault in files, but {producer} opens none.", name=name, producer=self.producer
                )
                raise ImpossibleSettings(message, {name: sound})
        if self.damaged_record is not None and self.damaged_record >= self.total:
            message = t("damaged_record must be below the number of records, {total}.", total=self.total)
            raise ImpossibleSettings(message, {"damaged_record": None})

    def _check_end(self) -> None:
        if self.num_epochs is None and self.max_batches is None:
            message = t("With neither num_epochs nor max_batches, the run would never end. Set one of them.")
            raise ImpossibleSettings(message, {"max_batches": 20})

    def check_size(self, limit: int = MAX_WORK) -> None:
        """Refuse a run that would take the step-by-step engine too long. Each move looks at every thread."""
        work = self.work() * -(-self.threads // 64)
        if work > limit:
            raise InputError(
                t(
                    "This run would move about {work:,} records and names. The limit is {limit:,}. "
                    "Lower max_batches, num_epochs, batch_size or capacity.",
                    work=work, limit=limit,
                )
            )  # fmt: skip


FIELDS = tuple(declared(QueueScenario).values())

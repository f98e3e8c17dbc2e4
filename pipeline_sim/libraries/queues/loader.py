"""TensorFlow 1's queue pipeline in the shuffle lab."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from pipeline_sim.core import lab_limits
from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.errors import ImpossibleSettings, InputError
from pipeline_sim.core.fields import Switch, setting
from pipeline_sim.core.file_format import TFRECORDS, FileFormat
from pipeline_sim.core.listing import listing
from pipeline_sim.core.loader import READERS_HINT, SEEDED, SHUFFLE_FILES, Order, ScenarioLoader
from pipeline_sim.core.records import Labels, blank_records
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.queues import order, program
from pipeline_sim.libraries.queues.deliveries import deliveries
from pipeline_sim.libraries.queues.engine.simulation import simulate_queues
from pipeline_sim.libraries.queues.scenario import QueueScenario, check_capacity

SPARE_BATCHES = 3  # the CIFAR-10 tutorial's room above min_after_dequeue

_PACES = {"settled": Text("Slow"), "eager": Text("Fast"), "random": Text("Threads race at random")}
_DOUBTS = {
    "threads": Text("several readers race"),
    "pace": Text("a fast trainer races the reader"),
    "seed": Text("a shuffle has no seed"),
}
# Offered only once a link has changed them, since they have little to do with mixing.
_RARELY_SET = (
    "always_join", "endless", "steps", "seeded", "producer_seeded", "producer_seed", "producer", "producer_capacity",
    "num_threads", "schedule_seed", "start_queue_runners", "local_variables_initializer", "coordinator", "join",
    "should_stop", "fetch", "damaged_record", "empty_file_list",
)  # fmt: skip


class Queue(ScenarioLoader):
    name = "queue"
    title = Text("TensorFlow 1 queue")
    version = "TensorFlow 2.22 (tf.compat.v1)"
    buffer_setting = "min_after_dequeue"
    readers_setting = "readers"
    capacity_setting = "capacity"
    readers_race = True
    main_settings = ("capacity",)

    kind = QueueScenario
    renamed: ClassVar = {
        "shuffle": "shuffle_files",
        "num_epochs": "epochs",
        "num_readers": "readers",
        "schedule": "trainer",
        "max_batches": "steps",
    }
    adjusted: ClassVar = {
        "min_after_dequeue": {"default": 1000},
        "capacity": {"default": 1096},
        "num_readers": {"label": Text("Readers"), "hint": READERS_HINT},
        "schedule": {"options": _PACES},
        "shuffle": {"default": False, "label": SHUFFLE_FILES.label, "hint": SHUFFLE_FILES.hint},
        "max_batches": {"default": None, "label": "max_batches"},
        "producer_seed": {"if_none": Text("the same seed")},
    }
    left_out = ("batching", "choices")

    shuffle: bool = setting(
        Switch("shuffle", True, label=Text("Shuffle the records"), hint=Text("shuffle_batch if on, batch if off."))
    )
    always_join: bool = setting(Switch("always_join", False, label=Text("Use the join form even with one reader")))
    endless: bool = setting(Switch("endless", False, label="num_epochs=None"))
    seeded: bool = setting(SEEDED)
    producer_seeded: bool = setting(replace(SEEDED, name="producer_seeded", label=Text("Seed the producer")))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.shuffle:
            try:
                check_capacity(self.capacity, self.min_after_dequeue, joins=self.readers > 1)
            except ImpossibleSettings as error:
                raise ImpossibleSettings(str(error), {"capacity": self._roomy(self.min_after_dequeue)}) from None

    def _roomy(self, level: int) -> int:
        return min(level + SPARE_BATCHES * self.batch_size, lab_limits.BUFFER)

    @classmethod
    def _settings_of(cls, scenario: QueueScenario) -> dict[str, Any]:
        seed = scenario.seed or 0
        drawn = (scenario.max_batches or 0) * scenario.batch_size
        return super()._settings_of(scenario) | {
            "shuffle": scenario.shuffles_records,
            "readers": scenario.num_readers if scenario.joins else 1,
            "always_join": scenario.joins and scenario.num_readers == 1,
            "epochs": scenario.num_epochs or -(-drawn // max(1, scenario.total)),
            "endless": scenario.num_epochs is None,
            "seed": seed,
            "seeded": scenario.seed is not None,
            "producer_seed": None if scenario.producer_seed == seed else scenario.producer_seed,
            "producer_seeded": scenario.producer_seed is not None,
        }

    def _values(self) -> dict[str, Any]:
        joins = self.readers > 1 or self.always_join
        producer_seed = self.seed if self.producer_seed is None else self.producer_seed
        return super()._values() | {
            "batching": ("shuffle_batch" if self.shuffle else "batch") + ("_join" if joins else ""),
            "num_epochs": None if self.endless else self.epochs,
            "seed": self.seed if self.seeded else None,
            "producer_seed": producer_seed if self.producer_seeded else None,
        }

    def unused(self) -> tuple[str, ...]:
        return tuple(name for name in _RARELY_SET if getattr(self, name) == self.fields()[name].default)

    def _deliver(self, files: Integers, labels: Labels) -> Order:
        scenario = self.scenario(files.tolist())
        if order.covers(scenario):
            tickets, read_first = order.tickets(scenario)
            return Order.of_tickets(tickets, scenario.total, read_first)
        trace = simulate_queues(scenario, events=False, limit=lab_limits.STEPPED)
        if trace.failure or trace.end == "hang":
            raise InputError(t("This program fails before its data ends. The stage shows why."))
        table = deliveries(trace, blank_records(scenario))
        epochs = table.epoch.clip(max=255).astype(np.uint8)
        read_first = min(scenario.capacity + scenario.threads, len(table))
        return Order(table.record.astype(np.int32), epochs, read_first, table)

    @property
    def epochs_overlap(self) -> bool:
        return True

    @property
    def why_inexact(self) -> Text | None:
        return next((_DOUBTS[doubt] for doubt in self._on_any_data().doubts()), None)

    def _on_any_data(self) -> QueueScenario:
        scenario: QueueScenario = self.scenario([lab_limits.RECORDS - 1, 1])
        return scenario

    @property
    def shuffles_files(self) -> bool:
        return bool(self.shuffle_files)

    @property
    def keeps_order(self) -> bool:
        return not self.shuffle

    def remark(self, records: int) -> str:
        """Say which of the queue's two sizes is doing the mixing."""
        if not self.shuffle:
            return t("Records leave this queue in the order in which they came. That is right for evaluation.")
        if self.is_full_shuffle(records):
            return t("All the data is in the queue before any leaves, so a larger queue changes nothing.")
        if self.trainer == "eager":
            return t("A fast trainer keeps the queue down at min_after_dequeue, so that decides how well it mixes.")
        if self.trainer == "random":
            return t("The queue wanders between min_after_dequeue and capacity, so both sizes matter.")
        if self.batch_size > self.capacity - self.min_after_dequeue:
            return t("Each batch empties the queue from capacity down to min_after_dequeue, so both matter.")
        return t("A slow trainer always finds the queue full, so capacity decides how well it mixes.")

    def is_full_shuffle(self, records: int) -> bool:
        return (
            self.shuffle
            and not self.endless
            and records * self.epochs <= (self.capacity if self.trainer == "settled" else self.min_after_dequeue)
        )

    def memory(self, records: int, record_bytes: int) -> int:
        # Even an eager trainer pauses now and then, and the queue fills.
        held: int = self.capacity if self.endless else min(self.capacity, records * self.epochs)
        return held * record_bytes

    def mended(self) -> Self:
        usual = {name: self.fields()[name].default for name in _RARELY_SET}
        return self.changed(trainer="eager", **usual)  # the smaller pool, so that advice holds at any pace

    def with_buffer(self, size: int) -> Self:
        return self.changed(shuffle=True, min_after_dequeue=size, capacity=self._roomy(size))

    def squeezed(self, most: int) -> Self:
        return self.changed(capacity=max(self.min_after_dequeue + 1, min(self.capacity, most)))

    def least_lucky(self) -> Self:
        return self.changed(readers=1)  # one reader may get far ahead of the rest

    def paces(self) -> dict[Text, Self]:
        return {
            Text("slow trainer"): self.changed(trainer="settled"),
            Text("fast trainer"): self.changed(trainer="eager"),
        }

    def with_readers(self, readers: int) -> Self:
        return self.changed(readers=readers, shuffle_files=True)

    def code(self, files: Sequence[int] = (), reader: FileFormat = TFRECORDS) -> str:
        slow = self.trainer == "settled" and self.shuffle
        decoding = program.Decoding(reader.for_queues, "return [value]", ("records",))
        scenario = self._on_any_data()
        passages = program.passages(vars(scenario), decoding if scenario.reads_files else None, slow)
        return listing(
            [("", reader.warning(for_queues=True) + "import time\n" * slow + program.IMPORT), *passages]
        ).text

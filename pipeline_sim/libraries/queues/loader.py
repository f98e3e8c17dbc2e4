"""TensorFlow 1's queue pipeline: the order that `engine/` gives, without stepping through it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pipeline_sim.core import lab_limits, philox
from pipeline_sim.core.buffers import Indices, Integers, count_to, draw_from_list, pick, window_shuffle
from pipeline_sim.core.fields import Choice, Switch, Whole, declared, setting
from pipeline_sim.core.file_format import TFRECORDS, FileFormat
from pipeline_sim.core.file_lists import FileList
from pipeline_sim.core.listing import listing
from pipeline_sim.core.loader import READERS_HINT, SHUFFLE_FILES, SingleStream
from pipeline_sim.core.words import Text
from pipeline_sim.libraries.queues import program
from pipeline_sim.libraries.queues.scenario import QueueScenario, check_capacity

SPARE_BATCHES = 3  # the CIFAR-10 tutorial's room above min_after_dequeue

TRAINER = Choice(
    "trainer",
    "settled",
    {"settled": Text("Slow"), "eager": Text("Fast")},
    label=Text("Trainer's pace"),
    hint=Text("A slow trainer draws from a full queue. A fast one draws from only min_after_dequeue + 1 records."),
)


@dataclass(frozen=True, kw_only=True)
class Queue(SingleStream):
    name = "queue"
    title = Text("TensorFlow 1 queue")
    version = "TensorFlow 2.22 (tf.compat.v1)"
    buffer_setting = "min_after_dequeue"
    readers_setting = "readers"
    main_settings = ("capacity",)

    min_after_dequeue: int = setting(
        Whole("min_after_dequeue", 1000, 0, lab_limits.BUFFER, hint=Text("Records that must stay behind to be mixed."))
    )
    capacity: int = setting(
        Whole("capacity", 1096, 1, lab_limits.BUFFER, hint=Text("The most records the queue holds."))
    )
    readers: int = setting(Whole("readers", 1, 1, lab_limits.READERS, label=Text("Readers"), hint=READERS_HINT))
    trainer: str = setting(TRAINER)
    shuffle_files: bool = setting(SHUFFLE_FILES)
    shuffle: bool = setting(
        Switch("shuffle", True, label=Text("Shuffle the records"), hint=Text("shuffle_batch if on, batch if off."))
    )
    allow_smaller_final_batch: bool = setting(
        Switch("allow_smaller_final_batch", False, hint=Text("Without this, a last batch that is not full is lost."))
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_capacity(self.capacity, self._level, joins=self.readers > 1)

    @property
    def _level(self) -> int:
        return self.min_after_dequeue if self.shuffle else 0

    @property
    def _function(self) -> str:
        return ("shuffle_batch" if self.shuffle else "batch") + ("_join" if self.readers > 1 else "")

    def _tickets(self, files: Integers) -> tuple[Integers, int]:
        names = FileList.joined(
            FileList.of(files, self._file_order(len(files), epoch), epoch) for epoch in range(self.epochs)
        )
        arrivals = names.side_by_side(self.readers)
        sizes = self._sizes(names, len(arrivals))
        left_over = len(arrivals) % self.batch_size
        last_draw = min(self.batch_size, len(arrivals)) - 1
        read_first = int(sizes[last_draw]) + last_draw
        if self.trainer == "settled":
            read_first = max(read_first, self.capacity + int(self._in_hand(names, count_to(1))[0]))
        order = self._draw(arrivals, sizes, left_over) if self.shuffle else arrivals
        return order if self.allow_smaller_final_batch else order[: len(order) - left_over], read_first

    def _file_order(self, count: int, epoch: int) -> Integers:
        if not self.shuffle_files:
            return count_to(count)
        blocks_per_epoch = -(-(count - 1) // philox.WORDS_PER_BLOCK)
        words = philox.words(philox.op_seed(self.seed), count, epoch * blocks_per_epoch)
        return window_shuffle(count_to(count), words, count)

    def _sizes(self, names: FileList, total: int) -> Integers:
        """Return how many records the queue holds at each draw."""
        # Once the last record is in, the queue closes, which lifts min_after_dequeue, and it drains.
        remaining = np.arange(total, 0, -1, dtype=np.int32)
        if self.trainer == "eager":
            return np.minimum(remaining, self._level + 1)

        # A slow trainer finds the queue full, and draws it down as far as it may.
        room = self.capacity - self._level
        draws = count_to(min(self.batch_size, total))
        starts = np.arange(0, total, len(draws), dtype=np.int32)
        sizes = np.tile(np.maximum(self.capacity - draws, self._level + 1), (len(starts), 1))
        if len(draws) > room and self.readers > 1:
            # Then the records that readers have in hand go in together, as many at a time as there is room for.
            # Later ones are drawn as they arrive.
            later = draws[: len(draws) - room]
            sizes[:, room:] = self._level + np.clip(
                self._in_hand(names, starts)[:, None] - later, 1, room - later % room
            )
        np.minimum(remaining, sizes.ravel()[:total], out=remaining)
        return remaining

    def _in_hand(self, names: FileList, delivered: Integers) -> Indices:
        """Count the readers that wait on the full queue with a record: all but those that have run out of files."""
        return self.readers - np.searchsorted(np.sort(names.last_reads(self.readers)), delivered + self.capacity)

    def _draw(self, arrivals: Integers, sizes: Integers, left_over: int) -> Integers:
        total = len(arrivals)
        words = philox.words(philox.op_seed(self.seed), total + left_over)
        picks = pick(words[:total], sizes)
        if not (left_over and self.allow_smaller_final_batch):
            return draw_from_list(arrivals, sizes, picks)

        # A last batch that can't be filled gives back what it has taken, last first, and then draws everything anew.
        closed_already = self.trainer == "settled" and left_over <= self.capacity
        closing = total - (left_over if closed_already else min(left_over, self._level))
        picks[closing:] = sizes[closing:] - 1  # reads out, backwards, what the queue holds as it closes
        order = draw_from_list(arrivals, sizes, picks)
        draining = left_over - count_to(left_over)
        given_back = order[-left_over:][::-1]
        order[-left_over:] = draw_from_list(given_back, draining, pick(words[closing:][:left_over], draining))
        return order

    @property
    def epochs_overlap(self) -> bool:
        return True

    @property
    def why_inexact(self) -> Text | None:
        if self.readers > 1:
            return Text("several readers race")
        if self.trainer == "eager" and self.shuffle:
            return Text("a fast trainer races the reader")
        return None

    @property
    def shuffles_files(self) -> bool:
        return self.shuffle_files

    def is_full_shuffle(self, records: int) -> bool:
        return self.shuffle and records * self.epochs <= (
            self.min_after_dequeue if self.trainer == "eager" else self.capacity
        )

    def memory(self, records: int, record_bytes: int) -> int:
        # Even an eager trainer pauses now and then, and the queue fills.
        return min(self.capacity, records * self.epochs) * record_bytes

    def mended(self) -> Self:
        return self.changed(trainer="eager")  # the smaller pool, so that advice holds at any pace

    def with_buffer(self, size: int) -> Self:
        capacity = min(size + SPARE_BATCHES * self.batch_size, lab_limits.BUFFER)
        return self.changed(shuffle=True, min_after_dequeue=size, capacity=capacity)

    def with_readers(self, readers: int) -> Self:
        return self.changed(readers=readers, shuffle_files=True)

    def scenario(self, files: Sequence[int]) -> QueueScenario:
        """Return the same pipeline for the step-by-step engine."""
        return QueueScenario(**self._values(files))

    def _values(self, files: Sequence[int] = ()) -> dict[str, Any]:
        return {name: field.default for name, field in declared(QueueScenario).items()} | {
            "files": tuple(files),
            "shuffle": self.shuffle_files,
            "num_epochs": self.epochs,
            "producer_seed": self.seed,
            "batching": self._function,
            "batch_size": self.batch_size,
            "capacity": self.capacity,
            "min_after_dequeue": self._level,
            "seed": self.seed,
            "num_readers": self.readers,
            "allow_smaller_final_batch": self.allow_smaller_final_batch,
            "max_batches": None,
            "schedule": self.trainer,
        }

    def code(self, files: Sequence[int] = (), reader: FileFormat = TFRECORDS) -> str:
        slow = self.trainer == "settled" and self.shuffle
        decoding = program.Decoding(reader.for_queues, "return [value]", ("records",))
        return listing(
            [("", "import time\n" * slow + program.IMPORT), *program.passages(self._values(), decoding, slow)]
        ).text

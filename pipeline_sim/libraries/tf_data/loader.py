"""tf.data: list_files, interleave, shuffle and repeat."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pipeline_sim.core import lab_limits, philox
from pipeline_sim.core.buffers import Integers, count_to, window_shuffle
from pipeline_sim.core.fields import Switch, Whole, setting
from pipeline_sim.core.file_format import TFRECORDS, FileFormat
from pipeline_sim.core.file_lists import FileList
from pipeline_sim.core.listing import listing
from pipeline_sim.core.loader import BUFFER_HINT, READERS_HINT, SHUFFLE_FILES, SingleStream
from pipeline_sim.core.words import Text
from pipeline_sim.libraries.tf_data import ops, program
from pipeline_sim.libraries.tf_data.ops.shuffle import MOST_PASSES_IN_BUFFER
from pipeline_sim.libraries.tf_data.scenario import ChainScenario


@dataclass(frozen=True, kw_only=True)
class TfData(SingleStream):
    name = "tf.data"
    title = "tf.data"
    version = "TensorFlow 2.22"
    buffer_setting = "buffer_size"
    readers_setting = "cycle_length"

    buffer_size: int = setting(Whole("buffer_size", 1000, 1, lab_limits.BUFFER, hint=BUFFER_HINT))
    cycle_length: int = setting(Whole("cycle_length", 1, 1, lab_limits.FILES, hint=READERS_HINT))
    block_length: int = setting(
        Whole(
            "block_length",
            1,
            1,
            lab_limits.RECORDS,
            hint=Text("Records taken from one file before the next has a turn."),
        )
    )
    shuffle_files: bool = setting(SHUFFLE_FILES)
    repeat_before_shuffle: bool = setting(
        Switch(
            "repeat_before_shuffle",
            False,
            label=Text("repeat before shuffle"),
            hint=Text("The buffer then never empties between epochs, so they overlap."),
        )
    )
    reshuffle_each_iteration: bool = setting(
        Switch("reshuffle_each_iteration", True, hint=Text("Use new random numbers in each epoch."))
    )

    def _tickets(self, files: Integers) -> tuple[Integers, int]:
        epochs = [self._read(files, epoch) for epoch in range(self.epochs)]
        passes = [np.concatenate(epochs)] if self.repeat_before_shuffle else epochs
        shuffled = [
            self._shuffle(tickets, self.buffer_size, number, self.reshuffle_each_iteration)
            for number, tickets in enumerate(passes)
        ]
        # The buffer is topped up before each draw.
        length = len(passes[0])
        last_draw = min(self.batch_size, length * len(passes)) - 1
        return np.concatenate(shuffled), min(self.buffer_size + last_draw, self._reach(length, last_draw))

    def _reach(self, length: int, draw: int) -> int:
        """Return how far reading can have got by some draw, however large the buffer.

        TensorFlow fuses shuffle with a repeat after it. That op reads on into later passes, but stops at the first
        record of a fourth, and lets go of a pass only after it has topped up for the first draw from the next.
        """
        return (max(0, draw - 1) // length + MOST_PASSES_IN_BUFFER) * length + 1

    def _read(self, files: Integers, epoch: int) -> Integers:
        order = count_to(len(files))
        if self.shuffle_files:
            order = self._shuffle(order, len(files), epoch, reshuffle=True)
        return FileList.of(files, order, epoch).side_by_side(self.cycle_length, self.block_length, idle_turn=True)

    def _shuffle(self, items: Integers, buffer_size: int, pass_number: int, reshuffle: bool) -> Integers:
        pair = philox.pass_seed(philox.op_seed(self.seed), pass_number, reshuffle)
        return window_shuffle(items, philox.words(pair, len(items)), buffer_size)

    @property
    def epochs_overlap(self) -> bool:
        return self.repeat_before_shuffle

    @property
    def shuffles_files(self) -> bool:
        return self.shuffle_files

    @property
    def sorts_names(self) -> bool:
        return True

    def memory(self, records: int, record_bytes: int) -> int:
        most = records * self.epochs if self.epochs_overlap else min(records * self.epochs, self._reach(records, 0))
        return min(self.buffer_size, most) * record_bytes

    def mended(self) -> Self:
        return self.changed(reshuffle_each_iteration=True)

    def with_readers(self, readers: int) -> Self:
        return self.changed(cycle_length=readers, shuffle_files=True)

    def scenario(self, files: Sequence[int]) -> ChainScenario:
        """Return the same pipeline for the step-by-step engine, of which `_tickets` is a fast path."""
        shuffle, repeat = (
            ops.Shuffle(self.buffer_size, self.seed, self.reshuffle_each_iteration),
            ops.Repeat(self.epochs),
        )
        chain = (
            ops.ListFiles(self.shuffle_files, self.seed),
            ops.Interleave(self.cycle_length, self.block_length),
            *((repeat, shuffle) if self.repeat_before_shuffle else (shuffle, repeat)),
            ops.Batch(self.batch_size),
        )
        return ChainScenario(files=tuple(files), ops=chain)

    def code(self, files: Sequence[int] = (), reader: FileFormat = TFRECORDS) -> str:
        return chain_code(self.scenario([1]), reader)


def chain_code(scenario: ChainScenario, reader: FileFormat) -> str:
    return listing(
        [("", "import tensorflow as tf\n"), *program.passages(scenario, reader.for_tf_data, *reader.arguments)]
    ).text

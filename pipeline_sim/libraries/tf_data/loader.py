"""The usual tf.data chain, by a few settings: list_files, interleave, shuffle, repeat and batch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pipeline_sim.core import lab_limits
from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.fields import Switch, Whole, setting
from pipeline_sim.core.file_format import TFRECORDS, FileFormat
from pipeline_sim.core.listing import listing
from pipeline_sim.core.loader import BUFFER_HINT, READERS_HINT, SHUFFLE_FILES, Loader, Order
from pipeline_sim.core.records import Labels
from pipeline_sim.core.words import Text
from pipeline_sim.libraries.tf_data import ops, program
from pipeline_sim.libraries.tf_data.ops.shuffle import MOST_PASSES_IN_BUFFER
from pipeline_sim.libraries.tf_data.order import ChainOrder
from pipeline_sim.libraries.tf_data.scenario import ChainScenario


@dataclass(frozen=True, kw_only=True)
class TfData(Loader):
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

    def _deliver(self, files: Integers, labels: Labels) -> Order:
        scenario = self.scenario(files.tolist())
        order = ChainOrder(replace(scenario, ops=scenario.ops[:-1]))  # batches of one size needn't be made
        records = order.unbatched(self.batch_size)
        epochs = np.arange(self.epochs, dtype=np.uint8).repeat(int(files.sum()))
        if self.repeat_before_shuffle:  # the buffer mixes the epochs, so count how often each record has come
            epochs[np.argsort(records, kind="stable")] = epochs.reshape(self.epochs, -1).T.flatten()
        return Order(records, epochs, order.read_first)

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
        most = records * self.epochs
        if not self.epochs_overlap:  # TensorFlow merges shuffle with the repeat after it, and reads only so far ahead
            most = min(most, records * MOST_PASSES_IN_BUFFER + 1)
        return min(self.buffer_size, most) * record_bytes

    def mended(self) -> Self:
        return self.changed(reshuffle_each_iteration=True)

    def with_readers(self, readers: int) -> Self:
        return self.changed(cycle_length=readers, shuffle_files=True)

    def scenario(self, files: Sequence[int]) -> ChainScenario:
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
    return listing([("", "import tensorflow as tf\n"), *program.passages(scenario, reader)]).text

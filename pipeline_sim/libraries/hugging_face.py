"""Hugging Face `datasets` in streaming mode. The algorithm differs between releases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import default_rng

from pipeline_sim.core import lab_limits
from pipeline_sim.core.buffers import Indices, Integers
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Whole, setting
from pipeline_sim.core.file_format import TFRECORDS, FileFormat
from pipeline_sim.core.file_lists import FileList, in_turns
from pipeline_sim.core.loader import BUFFER_HINT, READERS_HINT, SingleStream
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import t


@dataclass(frozen=True, kw_only=True)
class HuggingFace(SingleStream):
    name = "hf"
    title = "Hugging Face"
    version = "datasets 5.2.0"
    buffer_setting = "buffer_size"
    readers_setting = "max_buffer_input_shards"

    buffer_size: int = setting(Whole("buffer_size", 1000, 1, lab_limits.BUFFER, hint=BUFFER_HINT))
    max_buffer_input_shards: int = setting(Whole("max_buffer_input_shards", 10, 1, lab_limits.FILES, hint=READERS_HINT))

    @property
    def _chunk(self) -> int:
        return max(1, self.buffer_size // self.max_buffer_input_shards)

    def _tickets(self, files: Integers) -> tuple[Integers, int]:
        if not files.all():
            raise InputError(t("files has an empty file, and datasets fails on an empty Parquet file."))
        epochs, read_first = zip(*(self._epoch(files, epoch) for epoch in range(self.epochs)), strict=True)
        return np.concatenate(epochs), read_first[0]

    def _epoch(self, files: Integers, epoch: int) -> tuple[Integers, int]:
        pause()
        tickets, chunk_ends = self._read(files, epoch)
        if self.buffer_size == 1:  # there is nothing to choose between
            return tickets, min(self.batch_size, len(tickets))
        generator = default_rng(int(default_rng(self.seed).integers(0, 2**63)) - epoch if epoch else self.seed)

        # The buffer is tickets[start:end]. Whenever it is full, it is shuffled and all but half a buffer leaves.
        start, read_first = 0, len(tickets)
        for end in chunk_ends.tolist():
            if end - start >= self.buffer_size:
                generator.shuffle(tickets[start:end])
                if start < self.batch_size <= end - self.buffer_size // 2:
                    read_first = end
                start = end - self.buffer_size // 2
        generator.shuffle(tickets[start:])
        return tickets, read_first

    def _read(self, files: Integers, epoch: int) -> tuple[Integers, Indices]:
        """Deal the shuffled files into lanes, and take a chunk from each in turn. Also return where the chunks end."""
        order = default_rng(self.seed).permutation(len(files))
        if epoch:
            order = order[default_rng(epoch).permutation(len(files))]
        listed = FileList.of(files, order, epoch)
        lanes = min(len(files), self.max_buffer_input_shards)
        lengths = np.array([lane.sum() for lane in np.array_split(listed.sizes, lanes)], dtype=np.int32)
        merged, turns = in_turns(lengths, np.arange(lanes), lanes, self._chunk)
        return listed.one_by_one()[merged], np.flatnonzero(np.diff(turns[merged], append=-1)) + 1

    @property
    def shuffles_files(self) -> bool:
        return True

    def memory(self, records: int, record_bytes: int) -> int:
        # Chunks go in whole, so the buffer overshoots: first from empty, and later from half full.
        fullest = max(self.buffer_size + (kept - self.buffer_size) % self._chunk for kept in (0, self.buffer_size // 2))
        return min(fullest, records) * record_bytes

    def code(self, files: Sequence[int] = (), reader: FileFormat = TFRECORDS) -> str:
        return f"""\
from datasets import load_dataset

# paths must be Parquet files.
dataset = load_dataset(
    "parquet", data_files=paths, split="train", streaming=True)
dataset = dataset.shuffle(
    seed={self.seed}, buffer_size={self.buffer_size},
    max_buffer_input_shards={self.max_buffer_input_shards})
for epoch in range({self.epochs}):
    dataset.set_epoch(epoch)
    for batch in dataset.iter(batch_size={self.batch_size}):
        train(batch)
"""

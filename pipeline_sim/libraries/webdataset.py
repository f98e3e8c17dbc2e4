"""WebDataset: tar files, read one after another into a buffer that starts small and grows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pipeline_sim.core import lab_limits
from pipeline_sim.core.buffers import Integers, count_to, draw_from_list
from pipeline_sim.core.fields import Switch, Whole, setting
from pipeline_sim.core.file_format import TFRECORDS, FileFormat
from pipeline_sim.core.file_lists import FileList
from pipeline_sim.core.loader import BUFFER_HINT, SingleStream
from pipeline_sim.core.words import Text

DEFAULT_INITIAL = 100


@dataclass(frozen=True, kw_only=True)
class WebDataset(SingleStream):
    name = "webdataset"
    title = "WebDataset"
    version = "WebDataset 1.0.2"
    buffer_setting = "bufsize"

    bufsize: int = setting(Whole("bufsize", 1000, 1, lab_limits.BUFFER, hint=BUFFER_HINT))
    initial: int = setting(
        Whole(
            "initial",
            DEFAULT_INITIAL,
            0,
            lab_limits.BUFFER,
            hint=Text("Records start to leave once it holds this many."),
        )
    )
    shardshuffle: int = setting(
        Whole("shardshuffle", 0, 0, lab_limits.BUFFER, hint=Text("The buffer for file names. 0 keeps them in order."))
    )
    detshuffle: bool = setting(
        Switch("detshuffle", False, hint=Text("Without this, a seed gives every epoch the same order."))
    )

    def _tickets(self, files: Integers) -> tuple[Integers, int]:
        sizes = _buffer_sizes(int(files.sum()), self.bufsize, self.initial)
        epochs = []
        for epoch in range(self.epochs):
            seed = self.seed + epoch if self.detshuffle else self.seed
            order = count_to(len(files))
            if self.shardshuffle:
                order = _shuffle(order, _buffer_sizes(len(files), self.shardshuffle, DEFAULT_INITIAL), seed)
            epochs.append(_shuffle(FileList.of(files, order, epoch).one_by_one(), sizes, seed))
        last_draw = min(self.batch_size, len(sizes)) - 1
        return np.concatenate(epochs), int(sizes[last_draw]) + last_draw

    @property
    def shuffles_files(self) -> bool:
        return self.shardshuffle > 1

    def is_full_shuffle(self, records: int) -> bool:
        return min(self.bufsize, self.initial) >= records

    def memory(self, records: int, record_bytes: int) -> int:
        return int(_buffer_sizes(records, self.bufsize, self.initial).max()) * record_bytes

    def mended(self) -> Self:
        return self.changed(detshuffle=self.detshuffle or self.epochs > 1)

    def with_buffer(self, size: int) -> Self:
        # A buffer that starts small never holds more than half the data, however large it may grow.
        return self.changed(bufsize=size, initial=size)

    def code(self, files: Sequence[int] = (), reader: FileFormat = TFRECORDS) -> str:
        arguments = f"{self.bufsize}, initial={self.initial}, seed={self.seed}"
        shuffle = f"compose(wds.detshuffle({arguments}))" if self.detshuffle else f"shuffle({arguments})"
        return f"""\
import webdataset as wds

# paths must be tar files.
dataset = wds.WebDataset(
    paths, shardshuffle={self.shardshuffle}, detshuffle={self.detshuffle}, seed={self.seed})
dataset = dataset.{shuffle}
dataset = dataset.batched({self.batch_size}, collation_fn=None)
for epoch in range({self.epochs}):
    for batch in dataset:
        train(batch)
"""


def _buffer_sizes(count: int, bufsize: int, initial: int) -> Integers:
    """Return the buffer's size at each draw. Until it is full, it takes in two items for each chance to draw."""
    draws = count_to(count)
    first = max(2, initial + initial % 2)
    return np.minimum(np.minimum(first + draws, bufsize), count - draws)


def _shuffle(items: Integers, sizes: Integers, seed: int) -> Integers:
    return draw_from_list(items, sizes, random_below(sizes, seed))


def random_below(sizes: Integers, seed: int, words_at_once: int = 2048) -> Integers:
    """Return what `random.Random(seed).randrange(size)` gives for each size in turn.

    Python cuts a word down to as many bits as the size has, and tries further words until one is below the size.
    """
    pieces = [seed >> shift & 0xFFFFFFFF for shift in range(0, max(1, seed.bit_length()), 32)]
    twister = np.random.RandomState(pieces)
    spare_bits = (32 - np.frexp(sizes)[1]).astype(np.uint8)
    picks, done = [], 0
    while done < len(sizes):
        words = twister.randint(0, 2**32, size=words_at_once, dtype=np.uint32)
        # Which size a word is tried for depends on how many before it were accepted. Guess, and correct the guess
        # until it holds. Each round settles at least one more word, and nearly always most of them.
        serves = np.full(words_at_once, done)
        while True:
            values = words >> spare_bits.take(serves, mode="clip")
            accepted = values < sizes.take(serves, mode="clip")
            corrected = done + np.cumsum(accepted) - accepted
            if np.array_equal(corrected, serves):
                break
            serves = corrected
        picks.append(values[accepted])
        done += len(picks[-1])
    return np.concatenate(picks)[: len(sizes)].astype(np.int32)

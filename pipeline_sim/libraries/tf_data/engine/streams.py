"""tf.data's ops on arrays: each answers many requests at once, and asks for just what its generator would.

The definitions are in `engine/tf_data/generators.py`. An element is one number: a record's, or a row of `Groups`.
"""

import heapq
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from pipeline_sim.core import philox
from pipeline_sim.core.buffers import Indices, Integers, count_to, pick, swap_in_turn
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.file_lists import in_turns, runs
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.engine.generators import MOST_PASSES_IN_BUFFER

EVERYTHING = 2**62
NOTHING = count_to(0)


class Stream(ABC):
    """An iterator. `spend` is told how many elements pass, and may refuse the run."""

    spend: Callable[[int], None]
    given = 0
    ended = False

    def pull(self, count: int) -> Integers:
        """Return the next `count` elements, or fewer if the stream ends."""
        parts = []
        while count > 0 and not self.ended:
            part = self._some(count)
            self.spend(0 if part is None else len(part))
            if part is None:
                self.ended = True
            else:
                parts.append(part)
                self.given += len(part)
                count -= len(part)
        return parts[0] if len(parts) == 1 else np.concatenate([NOTHING, *parts])

    @abstractmethod
    def _some(self, count: int) -> Integers | None:
        """Return at most `count` elements, or None at the end."""


def _or_end(elements: Integers) -> Integers | None:
    return elements if len(elements) else None


class Groups:
    """The batches, or the pairs, that one op has made."""

    def __init__(self, inner: "Groups | None") -> None:
        self.inner = inner  # what the members are, if they are groups too
        self.count = 0
        self._parts = [(NOTHING, NOTHING)]

    def add(self, members: Integers, sizes: Integers) -> Integers:
        self._parts.append((members, sizes))
        self.count += len(sizes)
        return count_to(len(sizes)) + (self.count - len(sizes))

    def _joined(self) -> tuple[Integers, Integers, Integers]:
        if len(self._parts) > 1:
            members, sizes = map(np.concatenate, zip(*self._parts, strict=True))
            self._parts = [(members, sizes)]
        members, sizes = self._parts[0]
        return members, sizes, np.cumsum(sizes, dtype=np.int32) - sizes

    def open(self, groups: Integers) -> tuple[Integers, Integers]:
        """Return the members of some groups, and how many each has."""
        members, sizes, starts = self._joined()
        return members[runs(starts[groups], sizes[groups])], sizes[groups]

    def shapes(self, groups: Integers) -> list[Integers]:
        """Return the length of each group along each axis."""
        members, sizes, starts = self._joined()
        return [sizes[groups], *(self.inner.shapes(members[starts[groups]]) if self.inner else ())]


class Listed(Stream):
    def __init__(self, elements: Integers) -> None:
        self._elements = elements

    def _some(self, count: int) -> Integers | None:
        return _or_end(self._elements[self.given : self.given + count])


class InterleaveStream(Stream):
    """`files` yields the first records and the sizes of the files that each name stands for."""

    def __init__(self, op: ops.Interleave, files: Iterator[list[tuple[int, int]]]) -> None:
        self._files, self._slots, self._block = files, op.cycle_length, min(op.block_length, 2**30)
        self._free_at = list(range(op.cycle_length))  # slot s has turns s, s + slots, s + 2 * slots, ...
        self._records, self._turns = NOTHING, np.zeros(0, np.int64)  # in open files, in the order in which they are due

    def _some(self, count: int) -> Integers | None:
        opened: list[tuple[int, int]] = []
        lengths: list[int] = []
        firsts: list[int] = []
        held = len(self._records)
        while held < count or self._due_before(self._free_at[0], lengths, firsts) < count:
            if (files := next(self._files, None)) is None:
                break
            opened += files
            lengths.append(sum(size for _, size in files))
            turns_needed = lengths[-1] // self._block + 1
            firsts.append(heapq.heapreplace(self._free_at, self._free_at[0] + turns_needed * self._slots))
            held += lengths[-1]
        if opened:
            _, turns = in_turns(np.array(lengths, np.int32), np.array(firsts), self._slots, self._block)
            turns = np.concatenate([self._turns, turns])
            order = np.argsort(turns, kind="stable")
            records = np.concatenate([self._records, runs(*np.array(opened, np.int32).T)])
            self._records, self._turns = records[order], turns[order]
        records, self._records, self._turns = self._records[:count], self._records[count:], self._turns[count:]
        return _or_end(records)

    def _due_before(self, turn: int, lengths: list[int], firsts: list[int]) -> int:
        turns_had: Indices = -((np.array(firsts, np.int64) - turn) // self._slots)
        return int(np.searchsorted(self._turns, turn) + np.minimum(turns_had * self._block, lengths).sum())


class Draws:
    """One pass's random numbers."""

    def __init__(self, pair: philox.SeedPair) -> None:
        self._pair, self._used = pair, 0

    def draw(self, held: Integers, count: int, window: int) -> tuple[Integers, Integers]:
        """Return `count` elements, each drawn from the oldest `window`, and those that are left."""
        block, offset = divmod(self._used, philox.WORDS_PER_BLOCK)
        words, steps = philox.words(self._pair, offset + count, block)[offset:], count_to(count)
        self._used += count
        held = swap_in_turn(held, steps + pick(words, np.minimum(len(held) - steps, min(window, len(held)))))
        return held[:count], held[count:]


class ShuffleStream(Stream):
    def __init__(self, size: int, open_input: Callable[[], Stream], draws: Draws) -> None:
        self._size, self._open, self._draws = size, open_input, draws
        self._source: Stream | None = None
        self._held = NOTHING

    def _some(self, count: int) -> Integers | None:
        self._source = self._source or self._open()
        held = np.concatenate([self._held, self._source.pull(self._size + count - 1 - len(self._held))])
        drawn, self._held = self._draws.draw(held, min(count, len(held)), self._size)
        return _or_end(drawn)


class ShuffleAndRepeat(Stream):
    def __init__(
        self, size: int, times: int | None, open_input: Callable[[], Stream], next_draws: Callable[[], Draws]
    ) -> None:
        self._size, self._times, self._open, self._next_draws = size, times, open_input, next_draws
        self._draws = next_draws()
        self._passes: deque[Integers] = deque()
        self._source: Stream | None = None
        self._begun = self._held = 0

    def _some(self, count: int) -> Integers | None:
        self._fill(self._size)
        if not self._held:
            return None
        while not len(self._passes[0]):
            self._passes.popleft()
            self._draws = self._next_draws()
        if len(self._passes) == 1 and self._source:
            self._read(self._source, self._size + count - 1 - self._held)
        count = min(count, len(self._passes[0]))
        if count > 1:
            self._fill(self._size + count - 1)
        drawn, self._passes[0] = self._draws.draw(self._passes[0], count, self._size)
        self._held -= count
        return drawn

    def _fill(self, level: int) -> None:
        while self._held < level and (self._source or self._begun != self._times):
            if self._held and len(self._passes) > MOST_PASSES_IN_BUFFER:
                return
            if self._source is None:
                self._source, self._begun = self._open(), self._begun + 1
                self._passes.append(NOTHING)
            self._read(self._source, 1 if len(self._passes) > MOST_PASSES_IN_BUFFER else level - self._held)
            if not (self._held or self.given or self._times):
                return

    def _read(self, source: Stream, count: int) -> None:
        more = source.pull(count)
        self._passes[-1] = np.concatenate([self._passes[-1], more])
        self._held += len(more)
        if source.ended:
            self._source = None


class RepeatStream(Stream):
    def __init__(self, times: int | None, open_input: Callable[[], Stream]) -> None:
        self._times, self._open, self._done = times, open_input, 0
        self._source: Stream | None = open_input()

    def _some(self, count: int) -> Integers | None:
        if self._done == self._times:
            return None
        source = self._source = self._source or self._open()
        elements = source.pull(count)
        if source.ended:
            self._done += 1
            self._source = self._open() if self._times else None
        return elements if self._times or source.given else None


class BatchStream(Stream):
    def __init__(self, op: ops.Batch, source: Stream, made: Groups) -> None:
        self._op, self._source, self._made = op, source, made

    def _some(self, count: int) -> Integers | None:
        size = self._op.batch_size
        members = self._source.pull(count * size)
        if self._op.drop_remainder:
            members = members[: len(members) - len(members) % size]
        starts = np.arange(0, len(members), size)
        sizes = np.diff(starts, append=len(members)).astype(np.int32)
        for lengths in self._made.inner.shapes(members) if self._made.inner else ():
            if (lengths != lengths[starts].repeat(sizes)).any():
                reason = t("it is given batches of different sizes, so TensorFlow raises InvalidArgumentError.")
                raise InputError(t("{op} can't work: {reason}", op=self._op, reason=reason))
        return _or_end(self._made.add(members, sizes))


class UnbatchStream(Stream):
    def __init__(self, source: Stream, batches: Groups, largest: int) -> None:
        self._source, self._batches, self._largest = source, batches, largest
        self._held = NOTHING

    def _some(self, count: int) -> Integers | None:
        if not len(self._held):
            self._held = self._batches.open(self._source.pull(-(-count // self._largest)))[0]
        elements, self._held = self._held[:count], self._held[count:]
        return _or_end(elements)


class Slice(Stream):
    """take, skip and shard: every `step`th element from `start`, and at most `most` of them."""

    def __init__(self, source: Stream, start: int = 0, step: int = 1, most: int = EVERYTHING) -> None:
        self._source, self._start, self._step, self._most = source, start, step, most

    def _some(self, count: int) -> Integers | None:
        count = min(count, self._most - self.given)
        passed_over = self._step - 1 if self.given else self._start
        elements = self._source.pull(count and passed_over + (count - 1) * self._step + 1)
        return _or_end(elements[passed_over :: self._step])


class FillCache(Stream):
    def __init__(self, source: Stream, length: float | None, keep: Callable[[Integers], object]) -> None:
        self._source, self._length, self._keep = source, length, keep
        self._seen: list[Integers] = []

    def _some(self, count: int) -> Integers | None:
        self._seen.append(self._source.pull(count))
        if self._source.ended or self._source.given == self._length:
            self._keep(np.concatenate(self._seen))
        return _or_end(self._seen[-1])


class ZipStream(Stream):
    def __init__(self, pictures: Stream, labels: Stream, made: Groups, remembers: bool) -> None:
        self._remembers = remembers  # reading too far into the pictures would change a later pass
        self._pictures, self._labels, self._made = pictures, labels, made

    def _some(self, count: int) -> Integers | None:
        if self._pictures.ended or self._labels.ended:
            return None
        # Either side may be endless, so neither is asked for much more than the other has given.
        count = min(count, max(1, self.given))
        pictures = self._pictures.pull(count)
        labels = self._labels.pull(min(count, len(pictures) + 1))
        if self._remembers and len(pictures) > len(labels) + 1:
            raise InputError(t("The lab can't follow a zip whose labels end first, after a cache or repeat."))
        pairs = np.stack([pictures[: len(labels)], labels[: len(pictures)]], axis=1)
        return self._made.add(pairs.ravel(), np.full(len(pairs), 2, np.int32))

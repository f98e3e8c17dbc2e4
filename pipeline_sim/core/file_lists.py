"""The order in which records come off the disk, before any buffer.

Loaders shuffle *tickets*. Record r of n, read in epoch e, has the ticket e * n + r, so that its epoch travels with it.
"""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from pipeline_sim.core.buffers import Indices, Integers, count_to


@dataclass(frozen=True, eq=False)
class FileList:
    """Files in the order in which they are opened."""

    first_tickets: Integers
    sizes: Integers

    @classmethod
    def of(cls, files: Integers, order: ArrayLike, epoch: int) -> Self:
        """List one epoch's files, given by number."""
        first_tickets = np.cumsum(files, dtype=np.int32) - files + epoch * int(files.sum())
        return cls(first_tickets[np.asarray(order)], files[np.asarray(order)])

    @classmethod
    def joined(cls, lists: Iterable[Self]) -> Self:
        first_tickets, sizes = zip(*((part.first_tickets, part.sizes) for part in lists), strict=True)
        return cls(np.concatenate(first_tickets), np.concatenate(sizes))

    def one_by_one(self) -> Integers:
        """Read each file to its end before opening the next."""
        return runs(self.first_tickets, self.sizes)

    def side_by_side(self, slots: int, block: int = 1, *, idle_turn: bool = False) -> Integers:
        """Keep `slots` files open, and take `block` records from each in turn.

        With `idle_turn`, a slot spends a turn to find that its file has ended, unless a short block has shown it.
        """
        slots = min(slots, len(self.sizes))
        if slots == 1:
            return self.one_by_one()
        turns = self.sizes // block + 1 if idle_turn else -(-self.sizes // block)
        return self.one_by_one()[in_turns(self.sizes, _first_turns(turns, slots), slots, block)[0]]

    def last_reads(self, slots: int) -> Indices:
        """Return where each slot's last record comes in `side_by_side(slots)`. It is negative if the slot has none."""
        reads = np.bincount(_first_turns(self.sizes, slots) % slots, self.sizes, minlength=slots).astype(np.int64)
        # By then, earlier slots have had as many turns as it will have, and the others one fewer.
        turns_had = reads[:, None] - np.triu(np.ones((slots, slots), dtype=np.int64))
        return np.asarray(np.minimum(turns_had, reads).sum(axis=1))


def _first_turns(turns: Integers, slots: int) -> Indices:
    """Give each file, which needs so many turns, to the slot that is free first."""
    free_at = list(range(slots))  # slot s has turns s, s + slots, s + 2 * slots, ...
    return np.array([heapq.heapreplace(free_at, free_at[0] + count * slots) for count in turns.tolist()])


def runs(starts: Integers, lengths: Integers) -> Integers:
    """Count up from each start for its length, and join the results."""
    joined = np.repeat(starts - (np.cumsum(lengths, dtype=np.int32) - lengths), lengths)
    joined += count_to(len(joined))
    return joined


def in_turns(lengths: Integers, first_turns: Indices, period: int, block: int) -> tuple[Indices, Indices]:
    """Merge sequences that each give `block` items every `period` turns.

    Return the merged order, as indices into the joined sequences, and the turn of each item before merging.
    """
    turns = (runs(np.zeros_like(lengths), lengths) // block).astype(np.int64)
    turns *= period
    turns += np.repeat(first_turns, lengths)
    return np.argsort(turns, kind="stable"), turns

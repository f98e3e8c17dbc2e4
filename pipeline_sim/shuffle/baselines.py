"""The two ends of the scale: no shuffle and a perfect one."""

from dataclasses import dataclass

import numpy as np

from pipeline_sim.core.buffers import Integers, count_to
from pipeline_sim.core.loader import SingleStream
from pipeline_sim.core.words import Text


@dataclass(frozen=True, kw_only=True)
class _Baseline(SingleStream):
    def _check_work(self, files: Integers) -> None:
        """It opens no files."""


@dataclass(frozen=True, kw_only=True)
class NoShuffle(_Baseline):
    name = "none"
    title = Text("No shuffle")

    def _tickets(self, files: Integers) -> tuple[Integers, int]:
        return count_to(int(files.sum()) * self.epochs), self.batch_size

    def memory(self, records: int, record_bytes: int) -> int:
        return 0


@dataclass(frozen=True, kw_only=True)
class PerfectShuffle(_Baseline):
    """Everything is read into memory, and every order is equally likely."""

    name = "perfect"
    title = Text("Perfect shuffle")

    def _tickets(self, files: Integers) -> tuple[Integers, int]:
        total = int(files.sum())
        tickets = count_to(total * self.epochs)
        generator = np.random.default_rng(self.seed)
        for epoch in tickets.reshape(self.epochs, total):
            generator.shuffle(epoch)
        return tickets, total

    def is_full_shuffle(self, records: int) -> bool:
        return True

    def memory(self, records: int, record_bytes: int) -> int:
        return records * record_bytes

"""PyTorch's DataLoader over a dataset that can be indexed."""

from dataclasses import dataclass

import numpy as np

from pipeline_sim.fields import Switch, setting
from pipeline_sim.shuffle.buffers import Integers, count_to, window_shuffle
from pipeline_sim.shuffle.loaders.base import Loader
from pipeline_sim.words import Text

BYTES_PER_INDEX = 40  # the sampler keeps a Python list: an 8-byte pointer to a 32-byte int for each record


@dataclass(frozen=True, kw_only=True)
class Torch(Loader):
    name = "torch"
    title = "PyTorch DataLoader"
    version = "PyTorch 2.13"

    drop_last: bool = setting(Switch("drop_last", False, hint=Text("Leave out a last batch that is not full.")))

    def _tickets(self, files: Integers) -> tuple[Integers, int]:
        total = int(files.sum())
        kept = total - total % self.batch_size if self.drop_last else total
        twister = np.random.RandomState(self.seed % 2**32)
        epochs = []
        for epoch in range(self.epochs):
            # Two words go on a seed for workers, and the sampler ends with a second permutation that it doesn't use.
            words = twister.randint(0, 2**32, size=2 * total, dtype=np.uint32)
            words = np.append(words[2 : total + 1], np.uint32(0))  # the last record has nothing left to swap with
            epochs.append(window_shuffle(count_to(total) + epoch * total, words, total)[:kept])
        return np.concatenate(epochs), min(self.batch_size, total)

    def is_full_shuffle(self, records: int) -> bool:
        return True

    def memory(self, records: int, record_bytes: int) -> int:
        return records * BYTES_PER_INDEX

    def code(self) -> str:
        return f"""\
import torch

# dataset[i] must be able to fetch any record.
loader = torch.utils.data.DataLoader(
    dataset, batch_size={self.batch_size}, shuffle=True, drop_last={self.drop_last},
    generator=torch.Generator().manual_seed({self.seed}))
for epoch in range({self.epochs}):
    for batch in loader:
        train(batch)
"""

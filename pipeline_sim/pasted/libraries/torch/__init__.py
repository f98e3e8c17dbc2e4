"""PyTorch's table."""

from pipeline_sim.pasted.libraries.torch import datasets, generators, loader, ranks, samplers
from pipeline_sim.pasted.libraries.torch.datasets import Subset, TensorDataset
from pipeline_sim.pasted.libraries.torch.generators import TorchState, watch
from pipeline_sim.pasted.libraries.torch.loader import PastedLoader
from pipeline_sim.pasted.libraries.torch.samplers import DistributedSampler, Sampler

CALLS = {**generators.CALLS, **datasets.CALLS, **samplers.CALLS, **loader.CALLS, **ranks.CALLS}

__all__ = ["CALLS", "DistributedSampler", "PastedLoader", "Sampler", "Subset", "TensorDataset", "TorchState", "watch"]

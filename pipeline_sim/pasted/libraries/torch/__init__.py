"""PyTorch's table."""

from pipeline_sim.pasted.libraries.torch import datasets, generators, loader, ranks, samplers
from pipeline_sim.pasted.libraries.torch.datasets import Subset
from pipeline_sim.pasted.libraries.torch.generators import Process, watch
from pipeline_sim.pasted.libraries.torch.loader import Loader
from pipeline_sim.pasted.libraries.torch.samplers import Distributed, Sampler

CALLS = {**generators.CALLS, **datasets.CALLS, **samplers.CALLS, **loader.CALLS, **ranks.CALLS}

__all__ = ["CALLS", "Distributed", "Loader", "Process", "Sampler", "Subset", "watch"]

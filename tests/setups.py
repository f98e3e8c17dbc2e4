"""Seeded random PyTorch scenarios, for property and conformance tests."""

import random

from hypothesis import strategies as st

from pipeline_sim.core.fields import Choice, Switch, declared
from pipeline_sim.libraries.torch.scenario import TorchScenario


def draw_setup(seed, **fixed):
    rng = random.Random(seed)
    fields = declared(TorchScenario)
    values = {name: rng.choice(list(field.options)) for name, field in fields.items() if isinstance(field, Choice)}
    values |= {name: rng.random() < 0.5 for name, field in fields.items() if isinstance(field, Switch)}
    files = [rng.choice([0, 1, 2, 3, 5]) for _ in range(rng.randint(0, 4))] + [rng.randint(2, 7)]
    held_out = rng.choice([0, rng.randrange(sum(files))])
    values |= {
        "files": files,
        "data": rng.choice(["cifar10", "text"]),
        "dataset": rng.choice(["map", "map", "iterable"]),
        "epochs": rng.randint(1, 3),
        "world_size": rng.choice([1, 1, 2, 3]),
        "validation": held_out,
        "split_seed": rng.choice([None, rng.randrange(2**40)]),
        "seed": rng.choice([0, rng.randrange(2**40)]),
        "reseed": rng.random() < 0.2,
        "indices": [rng.randrange(sum(files) - held_out) for _ in range(rng.randint(0, 6))],
        "weights": [rng.choice([1, 2, 9, 0.3]) for _ in files] * (0 in files or rng.random() < 0.6),
        "weights_for": rng.choice(["records", "classes" if len(files) <= sum(files) - held_out else "records"]),
        "stop_after": rng.choice([None, rng.randint(1, 6)]),
        "batch_size": rng.randint(1, 4),
        "num_workers": rng.choice([0, 0, 1, 2, 3]),
        "prefetch_factor": rng.randint(1, 3),
        "slow_worker": rng.choice([None, None, 0, 1]),
    }
    return TorchScenario(**values | fixed)


def setups(**fixed):
    return st.integers(0, 2**32).map(lambda seed: draw_setup(seed, **fixed))

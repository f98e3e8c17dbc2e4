"""Seeded random tf.data scenarios, for property and conformance tests."""

import random

from hypothesis import strategies as st

from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.ops.selecting import Filter
from pipeline_sim.libraries.tf_data.scenario import ChainScenario


def draw_chain(seed, keras=False, **fixed):
    """Return a small scenario with every op in any order, and every kind of branch."""
    rng = random.Random(seed)
    files = [rng.choice([0, 1, 2, 3, 4, 6]) for _ in range(rng.randint(0, 3))] + [rng.randint(1, 8)]
    rng.shuffle(files)
    global_seed = rng.choice([None, None, 0, rng.randrange(2**40)])

    def op_seed():
        return rng.choice([0, 1, rng.randrange(2**33), *[None] * (global_seed is not None)])

    def more(most, depth=0, batches=True, records=True):
        chain = []
        for _ in range(rng.randint(0, most)):
            shards = rng.randint(1, 3)
            choices = [
                *[ops.Shuffle(rng.choice([1, 2, 3, 5, 30]), op_seed(), rng.random() < 0.75)] * 4,
                *[ops.Repeat(rng.choice([1, 2, 2, 3, 6, None]))] * 2,
                *[ops.Take(rng.randint(0, 12))] * 2,
                ops.Skip(rng.randint(0, 4)),
                ops.Shard(shards, rng.randrange(shards)),
                *(ops.Cache(), ops.Cache(), ops.Map(), ops.Prefetch(rng.randint(1, 3))),
                *[ops.Batch(rng.randint(1, 4), rng.random() < 0.4)] * (batches * (2 - depth)),
                *[ops.Unbatch()] * depth,
                *[Filter(rng.choice([3, 6, 9]), rng.random() < 0.3)] * (records and not depth),
            ]
            chain.append(rng.choice(choices))
            depth += isinstance(chain[-1], ops.Batch) - isinstance(chain[-1], ops.Unbatch)
        return chain, depth

    def source():
        names = [
            ops.ListFiles(rng.random() < 0.7, op_seed()),
            *more(rng.choice([0, 2]), batches=rng.random() < 0.3, records=False)[0],
        ]
        interleaved = [*names, ops.Interleave(rng.randint(1, 4), rng.randint(1, 3))]
        return rng.choice([[ops.FromTensorSlices()], [ops.Files()], interleaved])

    values = {"files": files, "global_seed": global_seed, "epochs": rng.randint(1, 4), "ops": source()}
    if rng.random() < 0.15:
        values["ops"] += [*more(2, batches=False)[0], ops.Zip()]
        values["labels"] = source() + more(2, batches=False)[0]
    rest, depth = more(5)
    values["ops"] += rest
    for branch in rng.choice([(), (), ("train", "validation"), ("train",) if keras else ("worker0", "worker1")]):
        values[branch] = more(3, depth)[0]
    if keras:
        values["steps_per_epoch"] = rng.randint(1, 8)
    return ChainScenario(**values | {"data": rng.choice(["cifar10", "text"])} | fixed)


def chains(**options):
    return st.integers(0, 2**32).map(lambda seed: draw_chain(seed, **options))

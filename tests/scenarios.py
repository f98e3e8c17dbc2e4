"""Seeded random scenarios, for property and conformance tests."""

import random

from hypothesis import strategies as st

from pipeline_sim.libraries.queues.scenario import FIELDS, QueueScenario


def draw(seed, faults=False, **fixed):
    """Return a small scenario with every kind of producer, batching and ending. `fixed` overrides what is drawn."""
    rng = random.Random(seed)
    capacity = rng.randint(1, 10)
    threads = rng.choice([1, 1, 2, 3, 4])
    values = {
        "files": [rng.choice([0, 1, 2, 3, 5, 7]) for _ in range(rng.randint(0, 4))] + [rng.randint(1, 6)],
        "data": rng.choice(["cifar10", "cifar100", "by_class", "text"]),
        "producer": rng.choice(["string_input_producer"] * 3 + ["range_input_producer", "slice_input_producer"]),
        "shuffle": rng.random() < 0.7,
        "num_epochs": rng.choice([None, 1, 1, 2, 3]),
        "producer_capacity": rng.choice([1, 2, 5, 32]),
        "producer_seed": rng.choice([0, -5, 2**40, rng.randrange(10**6)]),
        "batching": rng.choice(["batch", "shuffle_batch", "shuffle_batch", "batch_join", "shuffle_batch_join"]),
        "batch_size": rng.randint(1, 8),
        "capacity": capacity,
        "min_after_dequeue": rng.randrange(capacity),
        "seed": rng.randrange(2**32),
        "num_threads": threads,
        "num_readers": threads,
        "allow_smaller_final_batch": rng.random() < 0.5,
        "max_batches": rng.randint(1, 10),
        "schedule": rng.choice(["settled", "eager", "random", "random"]),
        "schedule_seed": rng.randrange(1000),
    }
    if faults:
        values |= {name: rng.random() < 0.75 for name in ("local_variables_initializer", "coordinator", "join")}
        values |= {"start_queue_runners": rng.random() < 0.95, "should_stop": rng.random() < 0.25}
        values |= {"fetch": rng.choice(["together", "together", "separate", "extra"])}
        values |= _file_fault(rng, values["files"])
    return QueueScenario(**values | fixed)


def _file_fault(rng, files):
    place = rng.randint(0, len(files))
    missing = {"files": [*files[:place], None, *files[place:]]}
    faults = [missing, missing, {"damaged_record": rng.randrange(sum(files))}, {"files": [0] * len(files)}]
    return rng.choice([*faults, {"empty_file_list": True}, {}]) | {"producer": "string_input_producer"}


def scenarios(**options):
    return st.integers(0, 2**32).map(lambda seed: draw(seed, **options))


def any_scenario():
    return scenarios() | scenarios(faults=True)


def settings_of(scenario):
    return {field.name: getattr(scenario, field.name) for field in FIELDS}

"""Where a record lands in a chain's first loop."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from pipeline_sim.core.phrases import settled
from pipeline_sim.core.records import Records
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.deliveries import examples
from pipeline_sim.libraries.tf_data.engine.elements import numbers
from pipeline_sim.libraries.tf_data.engine.node import TooMuchWork
from pipeline_sim.libraries.tf_data.engine.simulation import ChainSimulation
from pipeline_sim.libraries.tf_data.narration.story import MAX_STAGE_REQUESTS
from pipeline_sim.libraries.tf_data.scenario import ChainScenario


def batches(scenario: ChainScenario, records: Records, seed: int) -> list[list[int]]:
    # The global seed goes into every shuffle's, whether it has one of its own or not.
    simulation = ChainSimulation(
        replace(scenario, epochs=1, global_seed=seed), MAX_STAGE_REQUESTS, False, "lazy", labels=records.label
    )
    with suppress(TooMuchWork):  # another seed may pick an empty file to repeat for ever
        simulation.run()
    trace = simulation.trace
    return [[numbers(example) for example in examples(element)] for element in trace.loops[0].elements]


def earliest(scenario: ChainScenario, records: Records, record: int) -> tuple[int | None, str]:
    """Follow the record's earliest possible place from op to op."""
    chain = scenario.ops + next(iter(scenario.branches.values()))
    if not any(map(_is_random, chain + scenario.labels * scenario.zips)):
        return settled(_fixed_order(replace(scenario, epochs=1), records), record)
    reading = 1 + max(place for place, op in enumerate(chain) if place == 0 or isinstance(op, ops.Interleave))
    place = read = _read_at(chain[:reading], scenario.files, records, record)
    for op in chain[reading:]:
        if (after := op.earliest(place)) is None:
            return None, t("No seed can bring it: {op} has ended before it can arrive.", op=op)
        place = after
    if place == 0:
        return 1, ""
    unbatched = takewhile(lambda op: not isinstance(op, ops.Batch), chain[reading:])
    buffers = [op.buffer_size for op in chain[reading:] if isinstance(op, ops.Shuffle)]
    words = {"batch": place + 1, "read": read + 1}
    if not buffers:
        return place + 1, t(
            "It can't come before batch {batch}: it is number {read} to be read at the earliest, and nothing lets it "
            "overtake.",
            **words,
        )
    if len(buffers) == sum(isinstance(op, ops.Shuffle) for op in unbatched) == 1:
        return place + 1, t(
            "It can't come before batch {batch}: it is number {read} to be read at the earliest, and a buffer of "
            "{size} lets it overtake at most {others} others.",
            size=buffers[0], others=buffers[0] - 1, **words,
        )  # fmt: skip
    return place + 1, t(
        "It can't come before batch {batch}: it is number {read} to be read at the earliest, and each buffer lets it "
        "overtake fewer than it holds.",
        **words,
    )


def _is_random(op: ops.Op) -> bool:
    return (isinstance(op, ops.Shuffle) and op.buffer_size > 1) or (isinstance(op, ops.ListFiles) and op.shuffle)


@lru_cache(maxsize=2)  # it is asked about every record in turn
def _fixed_order(scenario: ChainScenario, records: Records) -> list[list[int]]:
    return batches(scenario, records, 0)


def _read_at(reading: ops.Chain, files: tuple[int, ...], records: Records, record: int) -> int:
    """Return how many records must be read before this one."""
    index = records.locate(record)[1]
    if len(reading) == 1:
        return record
    interleave = reading[-1]
    assert isinstance(interleave, ops.Interleave)
    if not any(map(_is_random, reading)):
        order = _fixed_order(ChainScenario(files=files, ops=reading, max_batches=MAX_STAGE_REQUESTS), records)
        return order.index([record]) if [record] in order else len(order)
    if len(reading) == 2 and len(files) >= interleave.cycle_length and min(files) > index:
        # Even if its file is opened first, every other open file has a turn after each of its blocks.
        return index + (index - index % interleave.block_length) * (interleave.cycle_length - 1)
    return index

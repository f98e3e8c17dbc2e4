"""Where a record lands in a chain's first loop."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from pipeline_sim.core.bounds import Bound, file_last, not_after, not_before, read_early, settled
from pipeline_sim.core.records import Records
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.deliveries import examples
from pipeline_sim.libraries.tf_data.engine.elements import numbers
from pipeline_sim.libraries.tf_data.engine.node import TooMuchWork
from pipeline_sim.libraries.tf_data.engine.simulation import ChainSimulation
from pipeline_sim.libraries.tf_data.narration.story import MAX_STAGE_REQUESTS
from pipeline_sim.libraries.tf_data.ops.op import Flow, Latest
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


def earliest(scenario: ChainScenario, records: Records, record: int) -> Bound:
    """Follow the record's earliest possible place from op to op."""
    reading, rest = _parts(scenario)
    if not _has_chance(scenario):
        return settled(_fixed_order(replace(scenario, epochs=1), records), record)
    place = read = _read_at(reading, scenario.files, records, record)
    for op in rest:
        if (after := op.earliest(place)) is None:
            return None, t("It is never delivered, whatever the seed: {op} has ended before it can arrive.", op=op)
        place = after
    if place == 0:
        return read_early()
    unbatched = takewhile(lambda op: not isinstance(op, ops.Batch), rest)
    buffers = [op.buffer_size for op in rest if isinstance(op, ops.Shuffle)]
    if not buffers:
        reason = t("No op lets it overtake them.")
    elif len(buffers) == sum(isinstance(op, ops.Shuffle) for op in unbatched) == 1:
        reason = t("A buffer of {size} lets it overtake at most {others}.", size=buffers[0], others=buffers[0] - 1)
    else:
        reason = t("In a shuffle, it can overtake only what is in the buffer with it.")
    return not_before(place + 1, read, reason)


def latest(scenario: ChainScenario, records: Records, record: int) -> Bound:
    """Follow the record's latest possible place from op to op."""
    reading, rest = _parts(scenario)
    if not _has_chance(scenario):
        return settled(_fixed_order(replace(scenario, epochs=1), records), record)[0], ""
    late, reason = _read_by(reading, scenario.files, records, record)
    flow = Flow()
    for op in rest:
        late, flow = op.latest(late, flow), op.flow(flow)
        if _is_random(op):
            reason = t("Until then, every draw from shuffle's buffer may leave it behind.")
    if late.place == math.inf:
        return None, t("It has no latest batch: the data never ends, and every draw may leave it behind.")
    return not_after(int(late.place) + 1, reason)


def _parts(scenario: ChainScenario) -> tuple[ops.Chain, ops.Chain]:
    """Split the first loop's ops into those that read the records, and the rest."""
    chain = scenario.ops + next(iter(scenario.branches.values()))
    reading = 1 + max(place for place, op in enumerate(chain) if place == 0 or isinstance(op, ops.Interleave))
    return chain[:reading], chain[reading:]


def _has_chance(scenario: ChainScenario) -> bool:
    reading, rest = _parts(scenario)
    return any(map(_is_random, reading + rest + scenario.labels * scenario.zips))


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


def _read_by(reading: ops.Chain, files: tuple[int, ...], records: Records, record: int) -> tuple[Latest, str]:
    """Return how late a record can be read, and why."""
    total, (file, index) = sum(files), records.locate(record)
    copies = math.prod(op.count or math.inf for op in reading if isinstance(op, ops.Repeat))
    late = Latest(total * copies - 1, total * copies, copies, not any(op.selects for op in reading))
    if not any(map(_is_random, reading)):
        place = min(late.place, _read_at(reading, files, records, record))
        return late._replace(place=place), t("The records are always read in the same order.")
    after, interleave = files[file] - 1 - index, reading[-1]
    assert isinstance(interleave, ops.Interleave)
    if len(reading) == 2 and len(set(files)) == 1 and interleave.block_length == 1:
        # Files of one size end together, so the last few are read side by side.
        after *= len(files) % interleave.cycle_length or interleave.cycle_length
    return late._replace(place=late.place - after), file_last(after)

"""The pipeline's code, and the same code with all that it needs to run."""

from collections.abc import Sequence

from pipeline_sim.core.listing import Listing, listing
from pipeline_sim.core.payload import Code
from pipeline_sim.core.records import Records
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues import program, stand_ins
from pipeline_sim.libraries.queues.causes import console
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.engine.trace import Trace

_TRAIN = """steps = itertools.count(1)

def train(batch):
    print("batch", next(steps), batch[0].tolist(), batch[-1].tolist(), flush=True)
"""
# For a viewer's own text, which Python would print as escapes.
_TRAIN_ON_TEXT = """steps = itertools.count(1)

def text(values):
    return [value.decode() if isinstance(value, bytes) else value for value in values.tolist()]

def train(batch):
    print("batch", next(steps), text(batch[0]), text(batch[-1]), flush=True)
"""


def code(trace: Trace, records: Records) -> Code:
    warning = records.file_format.warning(for_queues=True) * records.in_files
    decoding = stand_ins.decoding(records, stands_in=False) if records.in_files else None
    shown = listing(
        [
            ("", f"{warning}# {t('tf is tensorflow.compat.v1')}"),
            *program.passages(vars(trace.scenario), decoding, False),
        ]
    )
    return Code(shown.text, shown.lines, runnable(trace, records).text, _prints(trace, records))


def runnable(trace: Trace, records: Records) -> Listing:
    """Return a program that runs as it is on TensorFlow 2, and prints this trace's batches if its order is exact."""
    scenario = trace.scenario
    spins = any(isinstance(event, events.Waits) and event.why == events.Wait.SPINNING for event in trace.events)
    settles = scenario.schedule == "settled" and scenario.start_queue_runners and not spins
    modules = ["itertools"] + ["os", "tempfile"] * scenario.reads_files + ["time"] * settles
    imports = "".join(f"import {module}\n" for module in modules)
    pipeline = program.passages(vars(scenario), stand_ins.decoding(records) if records.in_files else None, settles)
    train = _TRAIN_ON_TEXT if records.own_files else _TRAIN
    return listing([("", f"{imports}\n{program.IMPORT}"), ("", stand_ins.data(trace, records)), ("", train), *pipeline])


def _prints(trace: Trace, records: Records) -> str:
    value = stand_ins.values(trace, records)
    lines = []
    for number, batch in enumerate(trace.batches, 1):
        keys = [records.key(record).encode() if records.in_files else record for record in batch.records]
        printed: list[Sequence[object]] = [keys, [value(record) for record in batch.labels_from]]
        if records.own_files:
            printed = [[each.decode() if isinstance(each, bytes) else each for each in part] for part in printed]
        lines.append(f"batch {number} {printed[0]} {printed[1]}")
    return "\n".join(lines + console(trace, records))

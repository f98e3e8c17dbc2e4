"""The queue pipeline's run as the table that findings are measured on."""

from itertools import chain, repeat

from pipeline_sim.core.findings.deliveries import TRAIN, UNKNOWN, Delivered, Deliveries
from pipeline_sim.core.records import Records
from pipeline_sim.libraries.queues.engine.trace import Trace


def deliveries(trace: Trace, records: Records) -> Deliveries:
    rows = (
        Delivered(epoch, 0, TRAIN, number, record, records.class_of(record), label_from)
        for number, batch in enumerate(trace.batches)
        for record, epoch, label_from in zip(
            batch.records, batch.epochs, chain(batch.labels_from, repeat(UNKNOWN)), strict=False
        )
    )
    scenario = trace.scenario
    return Deliveries.of(
        rows,
        records=scenario.total,
        epochs=scenario.num_epochs,
        cut_short=trace.end != "OutOfRangeError",
        class_name=records.class_names.__getitem__,
    )

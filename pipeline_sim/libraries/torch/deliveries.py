"""A DataLoader's run as the table that findings are measured on."""

from collections.abc import Iterator

from pipeline_sim.core.findings.deliveries import TRAIN, UNKNOWN, VALIDATION, Delivered, Deliveries
from pipeline_sim.core.records import Records
from pipeline_sim.libraries.torch.engine.datasets import CROP_OFFSETS, Sample
from pipeline_sim.libraries.torch.engine.simulation import TorchTrace


def rows(trace: TorchTrace, records: Records) -> Iterator[tuple[Sample, Delivered]]:
    for loops in zip(*trace.loops, strict=True):
        for batch in range(max(len(loop.tasks) for loop in loops)):
            for rank, loop in enumerate(loops):
                for task in loop.tasks[batch : batch + 1]:
                    split = TRAIN if loop.split == "train" else VALIDATION
                    for sample in task.samples:
                        crop = sample.crop[0] * CROP_OFFSETS + sample.crop[1] if sample.crop else UNKNOWN
                        label, worker = records.class_of(sample.number), task.worker or 0
                        yield (
                            sample,
                            Delivered(
                                loop.epoch,
                                rank,
                                split,
                                loop.earlier + batch,
                                sample.number,
                                label,
                                UNKNOWN,
                                worker,
                                crop,
                            ),
                        )


def deliveries(trace: TorchTrace, records: Records) -> Deliveries:
    delivered = (row for _, row in rows(trace, records))
    return Deliveries.of(delivered, class_name=records.class_names.__getitem__, **trace.scenario.intent())

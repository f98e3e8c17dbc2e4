"""The evidence on a whole run."""

from collections.abc import Sequence

from pipeline_sim.auditing.evidence import Check, Evidence, Remarks
from pipeline_sim.auditing.judge.roles import trainings
from pipeline_sim.auditing.judge.sources import Sources
from pipeline_sim.auditing.judge.training import Judged
from pipeline_sim.auditing.passes import Process
from pipeline_sim.auditing.recorder.tf_data import COMPILED, DISTRIBUTED
from pipeline_sim.core.findings.checks import Finding, Kind, mixing_of
from pipeline_sim.core.findings.deliveries import Deliveries
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import Text

_OTHER_MODELS = 20  # that a held-out loader may belong to
_FAILURES = {
    COMPILED: Text("A dataset is read inside a tf.function, where the recorder can't see it."),
    DISTRIBUTED: Text("The recorder can't follow a dataset that tf.distribute shares out."),
}


def judge(processes: Sequence[Process], records: int | None = None) -> list[Evidence]:
    """Return the evidence on each model. What concerns the whole run goes with the first."""
    sources, found = Sources(), trainings(processes)
    judged = [Judged(training, sources) for training in found if any(each.batches for each in training.passes)]
    evidence = []
    for model in judged:
        pause()
        evidence.append(model.evidence([other.seen for other in judged[:_OTHER_MODELS] if other is not model], records))
    if not evidence:
        nothing = Deliveries.of([])
        evidence.append(Evidence(nothing, mixing_of(nothing), _no_training(processes, bool(found))))
    _limits(processes, evidence)
    return evidence


def _no_training(processes: Sequence[Process], was_meant: bool) -> Remarks:
    if was_meant:
        return Remarks([Finding(Kind.NOTHING)])
    remarks = Remarks()
    if any(each.batches for process in processes for each in process.passes.values()):
        remarks.doubt(
            Check.ANYTHING, Text("No optimizer stepped between a loader's batches, so none is known to train.")
        )
    elif not any(process.failures for process in processes):
        remarks.doubt(Check.ANYTHING, Text("No batch came from a PyTorch DataLoader or a tf.data dataset."))
    return remarks


def _limits(processes: Sequence[Process], evidence: list[Evidence]) -> None:
    remarks = evidence[0].remarks
    for error in dict.fromkeys(error for process in processes for error in process.failures):
        failed = Text("The recorder failed with {error}, and let the script go on.", error=error)
        remarks.doubt(Check.ANYTHING, _FAILURES.get(error, failed))
    if is_full := any(process.full for process in processes):
        remarks.notes.append(Text("The recording reached its limit on disk, so it holds only the start of training."))
    statuses = {process.exit for process in processes} - {None}
    is_audit = any(each.loader and each.loader.role for each in evidence)
    is_early = all(len(each.table) and not each.table.epoch[each.table.split == 0].max() for each in evidence)
    if is_early and not is_audit and (is_full or statuses != {0}):
        remarks.doubt(Check.ANYTHING, Text("The recording stops before the end of the second epoch."))

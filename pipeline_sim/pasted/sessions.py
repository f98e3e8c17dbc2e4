"""What a TensorFlow 1 session does with a queue's batches."""

from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.values import Call, Unknown, Value, origins

RUNS = ("run", "eval")
# These start the threads and set up the local variables themselves.
MANAGED = r"Monitored|Supervisor|managed_session|Estimator|Experiment|(?m:^(learning|evaluation|QueueRunners)$)"
STARTS = r"start_queue_runners|create_threads"
INITIALIZES = r"local_variables|LOCAL_VARIABLES"


def fetched(run: Call) -> list[Value]:
    """Return all that a run computes. What an earlier run gave is only an array."""
    wanted = run.on if run.name == "eval" or not (run.args or "fetches" in run.keywords) else run.argument(0, "fetches")
    return list(origins(wanted, but_not_behind=(*RUNS, "get_shape")))


def fetches(script: Script, batch: Call) -> list[Call]:
    """Return the runs that take a batch from the queue."""
    return [run for run in script.calls(*RUNS) if any(each is batch for each in fetched(run))]


def parts_fetched(run: Call, batch: Call) -> set[int]:
    """Return which of the batch's tensors a run needs, by their places."""
    return {
        each.parts[1]
        for each in fetched(run)
        if isinstance(each, Unknown)
        and each.operator == "[]"
        and each.parts[0] is batch
        and isinstance(each.parts[1], int)
    }


def are_apart(first: Call, second: Call, batch: Call) -> bool:
    """Say whether two runs in one step each take only their own tensors of a batch."""
    ours, theirs = parts_fetched(first, batch), parts_fetched(second, batch)
    apart = bool(ours and theirs) and not ours & theirs
    return apart and first.place == second.place and not (is_fed(first) or is_fed(second))


def is_fed(run: Call) -> bool:
    """A fed value may stand in for the batch."""
    return "feed_dict" in run.keywords or len(run.args) > (run.name == "run")

"""The result of a run."""

from dataclasses import dataclass, field
from typing import Literal

from pipeline_sim.libraries.queues.engine.events import Event
from pipeline_sim.libraries.queues.engine.failures import Failure
from pipeline_sim.libraries.queues.scenario import QueueScenario

# "running": the loop did all its steps. "stopped": it saw should_stop. "paused": the learner's choices ran out.
End = Literal["running", "OutOfRangeError", "hang", "stopped", "paused"]


@dataclass(frozen=True, slots=True)
class Counters:
    """What TensorFlow's own counters show. The last two are sums over the readers, or None without readers."""

    filename_queue_size: int
    example_queue_size: int
    num_records_produced: int | None
    num_work_units_completed: int | None


@dataclass(frozen=True, slots=True)
class Batch:
    """What one training step got."""

    records: tuple[int, ...]
    epochs: tuple[int, ...]
    labels_from: tuple[int, ...]  # the records whose labels came with them
    thrown_away: tuple[int, ...]  # fetched, and never trained on
    counters: Counters  # just before the trainer's next move


@dataclass
class Trace:
    scenario: QueueScenario
    events: list[Event] = field(default_factory=list)
    start: Counters | None = None  # just before the first fetch
    batches: list[Batch] = field(default_factory=list)
    end: End = "paused"
    join_error: str | None = None
    failure: Failure | None = None  # the first that a background thread met, whether or not anybody saw it
    left_over: tuple[int, ...] = ()  # records still in the example queue
    # Where the learner chooses: before each move, the number of events so far and the threads that can move.
    turns: list[tuple[int, tuple[str, ...]]] = field(default_factory=list)

"""The queue pipeline, measured from its trace."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.fields import Words
from pipeline_sim.core.scenario import BaseScenario, letter
from pipeline_sim.core.words import Text, t
from pipeline_sim.lessons.benches.base import Bench, Measure, Value
from pipeline_sim.lessons.benches.staged import COUNT, stage_fields
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.engine.simulation import simulate_queues
from pipeline_sim.libraries.queues.engine.trace import Batch, Trace
from pipeline_sim.libraries.queues.narration.story import check_work
from pipeline_sim.libraries.queues.scenario import FIELDS, QueueScenario
from pipeline_sim.stage.records import sample_records
from pipeline_sim.stage.staging import check_fits

_ENDINGS: dict[str, Text | str] = {
    "hang": Text("it hangs"),
    "OutOfRangeError": "OutOfRangeError",
    "running": Text("the loop does all its steps"),
    "stopped": "should_stop",
    "paused": Text("paused"),
}
_JOIN_ERRORS = ("NotFoundError", "DataLossError", "FailedPreconditionError", "InvalidArgumentError")
_JOINS: dict[str, Text | str] = {"returns": Text("returns cleanly"), "never": Text("never runs")}


def _run(settings: Mapping[str, Any]) -> Trace:
    scenario = QueueScenario(**{field.name: settings[field.name] for field in FIELDS})
    check_fits(scenario)
    check_work(scenario)
    return simulate_queues(scenario)


def record_number(scenario: BaseScenario, tag: str) -> int:
    """Return the record that the stage tags like this, as in b:2."""
    dataset = sample_records(scenario)
    for number in range(min(scenario.total, COUNT.high)):
        if dataset.tag(number) == tag:
            return number
    raise InputError(t("The files have no record {tag}.", tag=quoted(tag)))


def _output(trace: Trace) -> list[int]:
    return [record for batch in trace.batches for record in batch.records]


def _of_batch(label: Text, of: Callable[[Trace, Batch], Value]) -> Measure:
    return Measure(label, lambda trace, n: of(trace, trace.batches[n - 1]) if n <= len(trace.batches) else None, COUNT)


def _tags(trace: Trace, records: tuple[int, ...]) -> str:
    return " ".join(map(sample_records(trace.scenario).tag, records))


def _batch_of(trace: Trace, tag: str) -> int | None:
    record = record_number(trace.scenario, tag)
    return next((number for number, batch in enumerate(trace.batches, 1) if record in batch.records), None)


def _in_hand(trace: Trace, count: int) -> int | None:
    counters = trace.batches[count - 1].counters if count <= len(trace.batches) else None
    if counters is None or counters.num_records_produced is None:
        return None
    fetched = sum(len(batch.records) for batch in trace.batches[:count]) * trace.scenario.fetches
    return counters.num_records_produced - counters.example_queue_size - fetched


def _deliveries(trace: Trace) -> list[int]:
    """Return how often the records come, with a zero if any never does."""
    counts = Counter(_output(trace))
    return [*counts.values(), *[0] * (len(counts) < max(1, trace.scenario.total))]


def _names(trace: Trace, count: int) -> str:
    taken = [event for event in trace.events if isinstance(event, events.Dequeued) and event.queue == "filenames"]
    spell: Callable[[int], str] = letter if trace.scenario.reads_files else str
    return " ".join(spell(event.item.number) for event in taken[:count])


def _pools(trace: Trace) -> list[int]:
    """Return how many records each draw could choose from, until the queue closes."""
    pools = []
    for event in trace.events:
        if isinstance(event, events.Closed) and event.queue == "examples":
            break
        if isinstance(event, events.Dequeued) and event.queue == "examples":
            pools.append(event.pool if trace.scenario.shuffles_records else 1)
    return pools


def _open_files(trace: Trace) -> int:
    most = now = 0
    for event in trace.events:
        now += isinstance(event, events.Dequeued) and event.queue == "filenames"
        now -= isinstance(event, events.FileFinished)
        most = max(most, now)
    return most if trace.scenario.reads_files else 0


def _fewest_files(trace: Trace) -> int | None:
    locate = sample_records(trace.scenario).locate
    return min((len({locate(record)[0] for record in batch.records}) for batch in trace.batches), default=None)


def _longest_delay(trace: Trace) -> int | None:
    reads = [event.record for event in trace.events if isinstance(event, events.Read)]
    read_at = {item: place for place, item in enumerate(reads)}
    delivered = [
        events.Item(*pair) for batch in trace.batches for pair in zip(batch.records, batch.epochs, strict=True)
    ]
    return max((place - read_at[item] for place, item in enumerate(delivered) if item in read_at), default=None)


def _repeats(trace: Trace) -> int:
    first = _output(trace)[: trace.scenario.total]
    return len(first) - len(set(first))


def _mislabelled(trace: Trace) -> int:
    pairs = (pair for batch in trace.batches for pair in zip(batch.records, batch.labels_from, strict=False))
    return sum(record != label for record, label in pairs)


def _join(trace: Trace) -> str:
    joined = any(isinstance(event, events.Joined) for event in trace.events)
    return (trace.join_error or "returns") if joined else "never"


def _files_delivered(trace: Trace) -> int:
    locate = sample_records(trace.scenario).locate
    return len({locate(record)[0] for record in _output(trace)})


def _shortfall(trace: Trace) -> str:
    words = {"batches": len(trace.batches), "left": len(trace.left_over), "size": trace.scenario.batch_size}
    if trace.end == "hang":
        return t("It hangs. Batches delivered: {batches}.", **words)
    if trace.failure:
        return t("A thread fails. Batches delivered: {batches}.", **words)
    if trace.end != "OutOfRangeError":
        return t("The training loop stops first. Batches delivered: {batches}.", **words)
    if trace.left_over:
        return t("The data ends with {left} left over, too few for a batch of {size}, and those are dropped.", **words)
    return t("The data ends first. Batches delivered: {batches}.", **words)


PIPELINE = Bench(
    "pipeline",
    stage_fields("queues"),
    _run,
    {
        "file_count": Measure(Text("Files"), lambda trace: len(trace.scenario.files)),
        "records": Measure(Text("Records in all"), lambda trace: trace.scenario.total),
        "file_records": Measure(Text("Records in the first file"), lambda trace: trace.scenario.files[0]),
        "batches": Measure(Text("Batches delivered"), lambda trace: len(trace.batches)),
        "delivered": Measure(Text("Records delivered"), lambda trace: len(_output(trace))),
        "files_delivered": Measure(Text("Files that the delivered records come from"), _files_delivered),
        "lost": Measure(Text("Records left in the queue"), lambda trace: len(trace.left_over)),
        "unseen": Measure(
            Text("Records that the model never gets"), lambda run: run.scenario.total - len(set(_output(run)))
        ),
        "batch": _of_batch(Text("Batch {argument}"), lambda trace, batch: _tags(trace, batch.records)),
        "labels": _of_batch(Text("Labels of batch {argument}"), lambda trace, batch: _tags(trace, batch.labels_from)),
        "read": _of_batch(
            Text("num_records_produced after batch {argument}"), lambda _, batch: batch.counters.num_records_produced
        ),
        "queued": _of_batch(
            Text("Records queued after batch {argument}"), lambda _, batch: batch.counters.example_queue_size
        ),
        "in_hand": Measure(Text("Records in threads' hands after batch {argument}"), _in_hand, COUNT),
        "batch_of": Measure(
            Text("The batch that holds {argument}"),
            _batch_of,
            Words("RECORD", "", 20),
            absent=Text("{argument} never arrives."),
        ),
        "names": Measure(Text("The first {argument} names dequeued"), _names, COUNT),
        "names_queued": Measure(
            Text("Names queued before the first batch"), lambda trace: trace.start and trace.start.filename_queue_size
        ),
        "first_pool": Measure(
            Text("Records that the first draw picks from"), lambda run: next(iter(_pools(run)), None)
        ),
        "smallest_pool": Measure(
            Text("Fewest records to pick from, while the queue is open"), lambda run: min(_pools(run), default=None)
        ),
        "smallest_batch": Measure(
            Text("Records in the smallest batch"),
            lambda trace: min((len(batch.records) for batch in trace.batches), default=None),
        ),
        "open_files": Measure(Text("Most files open at once"), _open_files),
        "fewest_files": Measure(Text("Fewest files in one batch"), _fewest_files),
        "longest_delay": Measure(Text("Most places that a record falls behind"), _longest_delay),
        "in_order": Measure(
            Text("Records come in file order"),
            lambda trace: all(record == place % trace.scenario.total for place, record in enumerate(_output(trace))),
        ),
        "most_deliveries": Measure(Text("Most times that one record comes"), lambda trace: max(_deliveries(trace))),
        "fewest_deliveries": Measure(Text("Fewest times that one record comes"), lambda trace: min(_deliveries(trace))),
        "repeats": Measure(Text("Early repeats"), _repeats),
        "mislabelled": Measure(Text("Images with another record's label"), _mislabelled),
        "ending": Measure(Text("How the training loop ends"), lambda trace: trace.end, words=_ENDINGS),
        "joining": Measure("coord.join", _join, words=_JOINS | {error: error for error in _JOIN_ERRORS}),
    },
    views=("remarks", "trouble", "output", "code", "counters", "size", "console"),
    shortfall=_shortfall,
    library=QueueScenario.library,
)

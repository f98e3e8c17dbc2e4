"""One seed is an anecdote: where each record lands over many, and how early it could."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from pipeline_sim.pausing import pause
from pipeline_sim.scenario import AnyScenario, QueueScenario
from pipeline_sim.story.libraries import LIBRARIES
from pipeline_sim.story.records import Records

SEEDS = 300
_STEPS_IN_ALL = 200_000  # a long run gets fewer seeds, so that this takes about a second


def landings(scenario: AnyScenario, records: Records, wanted: Iterable[int], steps: int) -> dict[str, Any]:
    """Count, for each record, the seeds that first bring it in each batch. `steps` is the length of one run."""
    library = LIBRARIES[scenario.library]
    listed = scenario.list_length if isinstance(scenario, QueueScenario) else 0  # a producer shuffles it all, unseen
    seeds = max(1, min(SEEDS, _STEPS_IN_ALL // (steps + listed // 10)))
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    most = 0
    for seed in range(1, seeds + 1):
        pause()
        batches = library.batches(scenario, seed)
        most = max(most, len(batches))
        first = {record: number for number, batch in reversed(list(enumerate(batches, 1))) for record in batch}
        for record, number in first.items():
            counts[record][number] += 1
    described = {}
    for record in wanted:
        earliest, reason = library.earliest(scenario, records, record)
        described[record] = {"counts": counts[record], "earliest": earliest, "reason": reason}
    return {"seeds": seeds, "batches": most, "records": described}

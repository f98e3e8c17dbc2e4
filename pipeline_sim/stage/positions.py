"""One seed is an anecdote: where each record lands over many, and how early and late it could."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from pipeline_sim.core.pausing import pause
from pipeline_sim.core.records import Records
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import t
from pipeline_sim.libraries.registry import LIBRARIES

SEEDS = 300
_STEPS_IN_ALL = 200_000  # a long run gets fewer seeds, so that this takes about a second


def positions(scenario: BaseScenario, records: Records, wanted: Iterable[int], steps: int) -> dict[str, Any]:
    """Count, for each record, the seeds that first bring it in each batch. `steps` is the length of one run."""
    library = LIBRARIES[scenario.library]
    seeds = max(1, min(SEEDS, _STEPS_IN_ALL // (steps + scenario.list_length // 10)))
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    most = 0
    for seed in range(1, seeds + 1):
        pause()
        batches = library.batches(scenario, records, seed)
        most = max(most, len(batches))
        first = {record: number for number, batch in reversed(list(enumerate(batches, 1))) for record in batch}
        for record, number in first.items():
            counts[record][number] += 1
    described = {}
    for record in wanted:
        earliest, why_not_sooner = library.earliest(scenario, records, record)
        latest, why_not_later = library.latest(scenario, records, record) if earliest else (None, "")
        if earliest and latest is not None and latest < earliest:
            earliest, latest, why_not_sooner, why_not_later = None, None, t("No seed delivers it."), ""
        reasons = [reason for reason in (why_not_sooner, why_not_later) if reason]
        described[record] = {"counts": counts[record], "earliest": earliest, "latest": latest, "reasons": reasons}
    return {"seeds": seeds, "batches": most, "records": described}

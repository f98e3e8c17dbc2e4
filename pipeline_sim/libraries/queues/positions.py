"""Where a record lands in the queue pipeline."""

from dataclasses import replace

from pipeline_sim.core.records import Records
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.engine.simulation import simulate_queues
from pipeline_sim.libraries.queues.scenario import QueueScenario


def batches(scenario: QueueScenario, records: Records, seed: int) -> list[list[int]]:
    schedule = scenario.schedule.replace("manual", "random")
    # Two ops with one seed would draw the same numbers.
    seeded = replace(scenario, seed=2 * seed, producer_seed=2 * seed + 1, schedule_seed=seed, schedule=schedule)
    return [list(batch.records) for batch in simulate_queues(seeded).batches]


def earliest(scenario: QueueScenario, records: Records, record: int) -> tuple[int | None, str]:
    """Find the first batch whose draws can reach as far as the record's earliest place in the queue."""
    any_file_first = scenario.shuffle or (scenario.joins and scenario.threads > 1)
    place = record
    if scenario.reads_files and any_file_first:
        place = records.locate(record)[1]
    elif scenario.shuffle:
        place = 0
    racing = scenario.threads > 1 or scenario.schedule in ("random", "manual")
    ahead = 0  # how far past its own end a batch can reach
    if scenario.shuffles_records and racing:
        ahead = scenario.capacity - 1
    elif scenario.shuffles_records:
        full = scenario.capacity - scenario.batch_size if scenario.schedule == "settled" else 0
        ahead = max(scenario.min_after_dequeue, full)
    ahead += scenario.threads - 1
    fetch = max(0, place - ahead) // scenario.batch_size + 1
    batch = {"together": fetch, "separate": fetch // 2 + 1, "extra": (fetch + 1) // 2}[scenario.fetch]
    if batch == 1:
        return 1, ""
    return batch, t(
        "It can't come before batch {batch}: it is number {read} to be read at the earliest, and the first batch can "
        "reach only the first {reach}.",
        batch=batch, read=place + 1, reach=ahead + scenario.batch_size * (1 + (scenario.fetch == "extra")),
    )  # fmt: skip

"""Where a record lands in the queue pipeline."""

from dataclasses import replace

from pipeline_sim.core.bounds import Bound, file_last, not_after, not_before, read_early
from pipeline_sim.core.records import Records
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.engine.simulation import simulate_queues
from pipeline_sim.libraries.queues.scenario import QueueScenario


def batches(scenario: QueueScenario, records: Records, seed: int) -> list[list[int]]:
    schedule = scenario.schedule.replace("manual", "random")
    # Two ops with one seed would draw the same numbers.
    seeded = replace(scenario, seed=2 * seed, producer_seed=2 * seed + 1, schedule_seed=seed, schedule=schedule)
    return [list(batch.records) for batch in simulate_queues(seeded).batches]


def earliest(scenario: QueueScenario, records: Records, record: int) -> Bound:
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
    if scenario.num_epochs and batch > _batches_in_all(scenario):
        return None, t("It is never delivered, whatever the seed: the last full batch is gone before it can arrive.")
    if batch == 1:
        return read_early()
    if not ahead:
        return not_before(batch, place, t("The queue keeps their order."))
    return not_before(batch, place, t("It can overtake at most {count} of them.", count=ahead))


def latest(scenario: QueueScenario, records: Records, record: int) -> Bound:
    """Only one thread and a first-in, first-out queue promise that a record doesn't stay behind."""
    if scenario.shuffles_records:
        reason = t("Until the queue runs empty, every draw may leave it behind.")
    elif scenario.threads > 1:
        reason = t("The thread that holds it may be overtaken by the others until then.")
    elif scenario.fetch != "together":
        reason = t("The other sess.run may take it in each epoch before that.")
    else:
        place, reason = _read_by(scenario, records, record)
        return not_after(min(place // scenario.batch_size + 1, _batches_in_all(scenario) or place + 1), reason)
    if not scenario.num_epochs:
        return None, t("It has no latest batch: the epochs never end, and it may be passed over again and again.")
    return not_after(_batches_in_all(scenario), reason)


def _read_by(scenario: QueueScenario, records: Records, record: int) -> tuple[int, str]:
    if not scenario.shuffle:
        return record, t("The records are always read in the same order.")
    if not scenario.reads_files:
        return scenario.total - 1, t("The producer may put its index last.")
    file, index = records.locate(record)
    after = (scenario.files[file] or 0) - 1 - index
    return scenario.total - 1 - after, file_last(after)


def _batches_in_all(scenario: QueueScenario) -> int:
    """0 if the epochs never end."""
    fetches, rest = divmod(scenario.total * (scenario.num_epochs or 0), scenario.batch_size)
    fetches += bool(rest and scenario.allow_smaller_final_batch)
    return -(-fetches // scenario.fetches)

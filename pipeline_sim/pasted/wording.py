"""An explanation in lines of text, for the page and the command line alike."""

from itertools import accumulate
from typing import Any

from pipeline_sim.core.words import t
from pipeline_sim.engine import simulate
from pipeline_sim.libraries.queues import file as queues_file
from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.libraries.torch import scenario as torch
from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.python.run import Caveat, Tone

_LONGEST_LIST = 400  # characters of one loop's batches
_MOST_NOTES = 12
# A line for each call, with its settings. A title that is a setting gives way to its value.
_QUEUE_PARTS = {
    "producer": "num_epochs shuffle producer_seed producer_capacity",
    "batching": "batch_size capacity min_after_dequeue seed num_threads num_readers allow_smaller_final_batch",
    "Session": "start_queue_runners local_variables_initializer coordinator join should_stop fetch max_batches",
}
_LOADER_PARTS = {
    "Dataset": "dataset split equal_shares validation split_seed",
    "Sampler": "sampler shuffle seed seeded_by reseed set_epoch sampler_drop_last",
    "DataLoader": "batch_size drop_last num_workers prefetch_factor persistent_workers",
    "for": "epochs world_size",
}


def understood(explanation: Explanation) -> list[str]:
    """Return the settings that were read, at the program's own size."""
    description = explanation.description
    values = description.values
    size = [] if explanation.has(Tone.SIZE) else [t("{records:,} records", records=sum(values["files"]))]
    if description.kind is ChainScenario:
        chains = {name: value for name, value in values.items() if name in description.places and value}
        rest = {name: values[name] for name in ("epochs", "steps_per_epoch", "global_seed") if values[name] is not None}
        return [*size, *(f"{name}: {'.'.join(map(str, chain))}" for name, chain in chains.items()), _spelled(rest)]
    groups = _QUEUE_PARTS if description.kind is QueueScenario else _LOADER_PARTS
    unused = queues_file.unused(values["batching"]) if description.kind is QueueScenario else _unused(values)
    lines = size
    for title, names in groups.items():
        if settings := {name: values[name] for name in names.split() if name in values and name not in unused}:
            lines.append(f"{values.get(title, title)}: {_spelled(settings)}")
    return lines


def _unused(values: dict[str, Any]) -> set[str]:
    return {*torch.unused({"sampler": None, "validation": 0} | values)}


def _spelled(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


def assumed(explanation: Explanation) -> list[str]:
    found = _notes([note for note in explanation.notes if note.tone is not Tone.UNREAD])
    if explanation.has(Tone.SIZE):
        found.append(t("{count:,} records stand in for the real data.", count=sum(explanation.values["files"])))
    return found


def not_modelled(explanation: Explanation) -> list[str]:
    return _notes([note for note in explanation.notes if note.tone is Tone.UNREAD])


def _notes(notes: list[Caveat]) -> list[str]:
    lines = [f"{t('Line {line}:', line=note.line)} {note.text}" if note.line else str(note.text) for note in notes]
    more = [t("And {count} more.", count=len(lines) - _MOST_NOTES)] * (len(lines) > _MOST_NOTES)
    return lines[:_MOST_NOTES] + more


def counted_on(explanation: Explanation) -> str:
    """Say whose numbers the findings give, if they aren't the real data's."""
    if not any(problem.counts for problem in explanation.problems):
        return ""
    if explanation.has(Tone.SIZE):
        return t("These counts are of stand-in data.")
    return t("These counts are of the scaled-down data.") if explanation.resized and explanation.has(Tone.LONG) else ""


def scaling(explanation: Explanation) -> str:
    return (
        t("Scaled down for the stage: {changes}.", changes="; ".join(explanation.scaled)) if explanation.scaled else ""
    )


def received(explanation: Explanation) -> list[str]:
    """Return what each of the program's own loops gets, unless they were too long to follow."""
    if isinstance(explanation.scenario, QueueScenario) and not explanation.scaled:
        batches = [list(batch.records) for batch in simulate(explanation.scenario).batches]
        return [f"sess.run: {_first_of(batches)}"] if batches else []
    ranks, rows = explanation.reading.ranks, []
    for rank, consumed in enumerate([] if explanation.has(Tone.LONG) else ranks):
        for name, batches in consumed.items():
            title = f"{t('rank {number}', number=rank)}, {name}" if len(ranks) > 1 else name
            rows.append(f"{title}: {_first_of(batches)}")
    return rows


def _first_of(batches: list[Any]) -> str:
    texts = [str(batch) for batch in batches]
    count = max(1, sum(end <= _LONGEST_LIST for end in accumulate(map(len, texts))))
    more = [t("And {count} more.", count=len(texts) - count)] * (len(texts) > count)
    return " ".join(texts[:count] + more)

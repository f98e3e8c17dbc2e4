"""A fault in a pasted program, and the faults that show without following its records."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.words import t
from pipeline_sim.pasted import patches
from pipeline_sim.pasted.describing.description import Description
from pipeline_sim.pasted.libraries import tf_data, torch
from pipeline_sim.pasted.loops import loops_of
from pipeline_sim.pasted.python.run import Tone
from pipeline_sim.pasted.reading import Transcript


@dataclass
class Problem:
    key: str  # a finding's kind, or else the setting that mends it
    seen: str
    because: str = ""
    remedy: str = ""
    changes: dict[str, Any] = field(default_factory=dict)
    counts: bool = False  # `seen` has numbers from the stage's data
    fixed: str | None = None  # the code with the remedy, if reading that again shows the problem gone

    @property
    def grave(self) -> bool:
        """A finding that has a cause and no remedy is probably meant to be so."""
        return bool(self.remedy or not self.because) and self.key not in (Kind.BATCH_OF_ONE, Kind.SHORT_BATCHES)


def from_the_code(reading: Transcript, description: Description) -> Iterator[Problem]:
    yield from _validation_problems(reading, description)
    yield from _large_leak(reading, description)
    yield from _restarts(reading)


def _validation_problems(reading: Transcript, description: Description) -> Iterator[Problem]:
    """These follow from the sizes alone, so they are found however large the data is."""
    held = description.places.get("held")
    if held is None or not isinstance(held.sampler, torch.Sampler):
        return
    ranks = getattr(held.sampler, "ranks", 1)
    if (padding := held.sampler.size * ranks - held.size) > 0:
        yield Problem(
            Kind.COUNTED_TWICE,
            t("Validation counts {count:,} of its {total:,} records twice.", count=padding, total=held.size),
            t("DistributedSampler pads its list to equal shares, so the score counts those records twice."),
            t("Give each rank a plain slice"),
            {"pad_validation": False},
        )
    elif held.settings.drop_last and (lost := held.sampler.size % held.settings.batch_size * ranks):
        name = loops_of(reading.runs[0]).validation[0].name
        yield Problem(
            "held_drop_last",
            t("{name} never delivers {count:,} of its {total:,} records.", name=name, count=lost, total=held.size),
            t("drop_last leaves out short batches."),
            t("Keep the last batch"),
            {"held_drop_last": False},
        )


def _large_leak(reading: Transcript, description: Description) -> Iterator[Problem]:
    """A run that is too long to follow still shows which records each loader draws from."""
    held = description.places.get("held")
    if held is None or not reading.has(Tone.LONG):
        return
    with suppress(IndexError):
        if held.listed_records() & description.places["loader"].listed_records():
            name = loops_of(reading.runs[0]).validation[0].name
            seen = t("Validation leaks: {name} draws on records that the model trains on.", name=name)
            yield Problem(Kind.LEAK, seen, remedy=t("Split once, and give each loader its own part"))


def _restarts(reading: Transcript) -> Iterator[Problem]:
    loops = loops_of(reading.runs[0])
    first, statements = loops.training[0], {each.statement for each in loops.training + loops.others}
    if len(loops.training) < 2 or len(statements) > 1 or not isinstance(first.statement, ast.Assign | ast.Expr):
        return
    if "next(iter(" in ast.unparse(first.statement):
        yield Problem(
            "restarts",
            t("Line {line} only ever gets the first batch of a pass.", line=first.statement.lineno),
            t("Each iter starts from the beginning."),
            t("Make the iterator once, before the loop"),
        )


def wasted(reading: Transcript) -> Iterator[Problem]:
    for statement in dict.fromkeys(reading.runs[0].state(tf_data.TensorFlowState).wasted):
        yield Problem(
            f"line {statement.lineno}",
            t("Line {line} does nothing.", line=statement.lineno),
            t("An op returns a new dataset, and this one is thrown away."),
            t("Keep the result"),
            fixed=patches.kept(reading.code, statement),
        )

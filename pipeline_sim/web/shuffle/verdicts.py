"""Says in plain words how well a set-up mixes."""

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.findings.mixing import GRADES
from pipeline_sim.core.findings.wording import describe
from pipeline_sim.core.link import Values
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.words import Text, t
from pipeline_sim.shuffle import Dataset
from pipeline_sim.shuffle.measures import Measures
from pipeline_sim.web.shuffle.lab import Entry
from pipeline_sim.web.units import memory

_VERDICTS = GRADES | {
    "too_little": Text("Too little to judge"),
    "in_order": Text("Not shuffled"),
    "faulty": Text("Has a fault"),
}
_ON_DISK = {
    "mixed": Text("already mixed"),
    "sorted": Text("sorted by class"),
    "per_file": Text("one class per file"),
    "own": Text("as in your files"),
}


def about(values: Values, data: Dataset, files_are_classes: bool = False) -> str:
    arrangement = values["arrangement"] if values["data"] == "described" else "sorted" if values["sort_own"] else "own"
    return t(
        "Records: **{records:,}** · Files: **{files:,}** · Classes: **{classes:,}**, **{on_disk}** · "
        "Batch size: **{batch_size:,}**",
        records=data.records,
        files=len(data.files),
        classes=data.classes,
        on_disk=_ON_DISK["mixed" if values["shuffle_once"] else "per_file" if files_are_classes else arrangement],
        batch_size=values["batch_size"],
    )


def verdict(entry: Entry) -> str:
    measures = entry.summary.measures
    grade = "too_little" if measures.too_little else measures.grade
    if entry.loader.keeps_order:
        return "in_order"
    faults = {finding.kind for finding in entry.summary.findings if not finding.slight}
    # An order that isn't mixed is the same in every epoch as a matter of course.
    return "faulty" if faults - ({Kind.FROZEN_ORDER} if grade != "well" else set()) else grade


def heading(entry: Entry) -> str:
    return t("{title}: {grade}", title=entry.title, grade=_VERDICTS[verdict(entry)])


def reasons(entry: Entry) -> list[str]:
    grave, slight = ([each for each in entry.summary.findings if each.slight is wanted] for wanted in (False, True))
    reason = str(entry.summary.measures.reason)
    return [*map(describe, grave), reason, *map(describe, slight)]


def set_up(data: Dataset, loader: Loader, measures: Measures) -> str:
    """Give the settings that decide the grade, in the same words for all, so that the library isn't blamed."""
    size = memory(measures.memory)
    if not loader.buffer_setting:
        return loader.holding(size)
    room = getattr(loader, loader.capacity_setting or loader.buffer_setting)
    return t(
        "Buffer: **{records:,}** records, **{memory}** · Files: **{readers:,}** at a time, **{order}**",
        records=min(room, measures.memory // data.record_bytes),  # the data may not fill it
        memory=size,
        readers=min(getattr(loader, loader.readers_setting), len(data.files)) if loader.readers_setting else 1,
        order=t("shuffled") if loader.shuffles_files else t("not shuffled"),
    )

"""Fills a scenario's files with the samples, or with a viewer's own files."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import Any

from pipeline_sim.core.datafile import DataFile, Example
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import declared
from pipeline_sim.core.file_format import FRAME_BYTES
from pipeline_sim.core.records import Records
from pipeline_sim.core.scenario import MAX_RECORDS, BaseScenario, letter
from pipeline_sim.core.words import t
from pipeline_sim.formats import samples


def sample_records(scenario: BaseScenario) -> Records:
    """Fill a scenario's files from the samples, which repeat if the files need more than there are."""
    numbers = range(len(scenario.files))
    if scenario.data in ("text", "own"):
        stems = [scenario.text_name(file) for file in numbers]

        def line(file: int, index: int) -> Example:
            text = f"{stems[file]} line{index + 1}"
            return Example(index + 1, text.encode(), text)

        return Records(scenario, [f"{stem}.txt" for stem in stems], "text", line)

    starts = [0, *accumulate(count or 0 for count in scenario.files)]
    everything = _samples(scenario.data == "cifar100")

    def sample(file: int, index: int) -> Example:
        if scenario.data == "by_class":
            pool, place = _classes()[file % len(_classes())], index
        else:
            pool, place = everything, starts[file] + index
        return pool[place % len(pool)]

    def picture(file: int, index: int) -> Example:
        return replace(sample(file, index), position=index)

    return Records(scenario, [f"{letter(file)}.bin" for file in numbers], "fixed", picture, sample)


@cache
def _samples(hundred: bool) -> list[Example]:
    return list((samples.cifar100() if hundred else samples.cifar10()).examples)


@cache
def _classes() -> list[Sequence[Example]]:
    """Return the CIFAR-10 samples of each class, largest class first."""
    groups: dict[int | None, list[Example]] = {}
    for example in samples.cifar10().examples:
        groups.setdefault(example.label, []).append(example)
    return sorted(groups.values(), key=len, reverse=True)


def own_settings(files: Sequence[DataFile], kind: type[BaseScenario]) -> dict[str, Any]:
    """Return the settings that a viewer's own files decide."""
    if len({file.reader for file in files}) > 1:
        kinds = "; ".join(f"{file.name}: {file.detected}" for file in files)
        raise InputError(t("One pipeline has one kind of reader, but these files need several. {kinds}", kinds=kinds))
    counts = [len(file.examples) for file in files]
    if sum(counts) > MAX_RECORDS:
        words = {"count": sum(counts), "limit": MAX_RECORDS}
        raise InputError(t("Your files hold {count:,} records, and the stage takes at most {limit:,}.", **words))
    broken = next((index for index, file in enumerate(files) if file.damaged), None)
    if broken is None or "damaged_record" not in declared(kind):
        return {"files": tuple(counts)}
    counts[broken] += 1  # the record that can't be read
    return {"files": tuple(counts), "damaged_record": sum(counts[: broken + 1]) - 1}


def own_records(scenario: BaseScenario, files: Sequence[DataFile]) -> Records:
    def lookup(file: int, index: int) -> Example:
        examples = files[file].examples
        if index < len(examples):
            return examples[index]
        return Example(examples[-1].position + len(examples[-1].raw) + FRAME_BYTES if examples else 0, b"?", "?")

    names = [plain_name(file) for file in files]
    if len({name.lower() for name in names}) < len(names):
        names = [f"{letter(index)}_{name}" for index, name in enumerate(names)]
    records = Records(scenario, names, files[0].reader, lookup)
    records.own_files = files
    return records


def plain_name(file: DataFile) -> str:
    """The generated program writes files of these names."""
    return re.sub(r"[^\w.-]|^\.", "_", file.name.rsplit("/", 1)[-1])[-60:] or "_"


def records_of(scenario: BaseScenario, own_files: Sequence[DataFile] = ()) -> Records:
    return own_records(scenario, own_files) if own_files else sample_records(scenario)

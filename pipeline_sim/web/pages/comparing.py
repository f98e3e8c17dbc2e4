"""Pinning a run as A, to compare with. Its settings stand in the link as a.NAME."""

import hashlib
from collections.abc import Sequence

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.link import PRESET
from pipeline_sim.core.presets import MANY_SEEDS, PINNED
from pipeline_sim.core.words import t
from pipeline_sim.libraries.registry import library_in
from pipeline_sim.stage.staging import Stage
from pipeline_sim.web.pages.reading import Reading
from pipeline_sim.web.stage import scenario_of, staged

_OWN = "own"  # tells which of the viewer's files A was pinned on


def pin(link: Reading, files: Sequence[DataFile]) -> dict[str, str]:
    """Return the parameters that pin a link's run."""
    query = {PRESET: link[PRESET]} | link.settings.write(link.values | {MANY_SEEDS.name: False, "symptom": "none"})
    if link["data"] == "own":
        query[_OWN] = ",".join(map(_fingerprint, files))
    return {PINNED + name: text for name, text in query.items()}


def pinned_run(link: Reading, files: Sequence[DataFile]) -> Stage | None:
    """Return run A, if there is one that can be shown."""
    if not link.carried:
        return None
    query = {name.removeprefix(PINNED): text for name, text in link.carried.items()}
    pinned_on = query.pop(_OWN, "")
    values, problems = library_in(query).settings.read(query)
    for problem in problems[:3]:
        link.report(f"A: {problem}")
    try:
        own = _same_files(pinned_on, files) if values["data"] == "own" else ()
        return staged(*scenario_of(values, own))
    except InputError as error:
        link.report(t("Run A can't be shown. {problem}", problem=error))
        return None


def _same_files(pinned_on: str, files: Sequence[DataFile]) -> Sequence[DataFile]:
    here = {_fingerprint(file): file for file in files}
    wanted = pinned_on.split(",") if pinned_on else list(here)
    if not wanted or not here.keys() >= set(wanted):
        raise InputError(t("It was pinned on files of your own that are no longer here, or are now read differently."))
    return [here[each] for each in wanted]


def _fingerprint(file: DataFile) -> str:
    ends = [file.examples[place] for place in (0, -1)] if file.examples else []
    seen = file.name, str(file.reader), len(file.examples), [(bytes(each.raw), each.label) for each in ends]
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:6]

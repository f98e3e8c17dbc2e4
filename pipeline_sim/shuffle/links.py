"""From the stage to the lab at real size, and back to the same pipeline."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from pipeline_sim.core import lab_limits
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.link import Values
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.scaling import Scaled, fits_stage, scale
from pipeline_sim.core.scenario import BaseScenario, Size, even_files
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.shuffle.lab_data import CLASSES, Dataset
from pipeline_sim.shuffle.settings import SETTINGS, SHARED, values_of

RECORDS, BATCH_SIZE = 50_000, 128  # as in CIFAR-10
REAL_SIZE = 2000  # a scenario with this many records keeps its own size
EPOCHS_AT_REAL_SIZE = 3


class Link(NamedTuple):
    query: dict[str, str]
    scaled: Scaled  # the scenario that it opens, and the sizes that had to change


def to_lab(scenario: BaseScenario) -> Link | None:
    """Return the link to the lab, or None for what it can't run, such as a missing file or a program that hangs."""
    if None in scenario.files or not scenario.total:
        return None
    library, count = LIBRARIES[scenario.library], len(scenario.files)
    batch_size, values = library.batch_size(scenario), {}
    try:
        if scenario.total >= REAL_SIZE:
            size = Size(even_files(scenario.total, count), batch_size, EPOCHS_AT_REAL_SIZE)
        else:
            files = [count or 0 for count in scenario.files]
            if not len(library.loader.of(scenario).deliver(files, lambda records: records % CLASSES.default).records):
                return None
            larger = max(batch_size, min(BATCH_SIZE, batch_size * RECORDS // scenario.total))
            size = Size(even_files(RECORDS, count), larger, lab_limits.EPOCHS)
            values = {"stage_files": scenario.files, "stage_batch_size": batch_size, "stage_data": scenario.data}
        scaled = scale(library, scenario, size)
        loader = library.loader.of(scaled.scenario)
    except InputError:
        return None
    by_class = scenario.data == "by_class"
    values |= {"arrangement": "per_file", "classes": count} if by_class else {"arrangement": "mixed"}
    values |= {"records": size.total, "files": count} | {name: getattr(loader, name) for name in SHARED}
    if loader.own_batches:  # the other set-up and the baselines should have batches of the same size
        values["batch_size"] = size.batch_size
    return Link(SETTINGS.write(values | values_of(loader, "a")), scaled)


def to_stage(values: Values, data: Dataset, loader: Loader) -> Link | None:
    """Return the link to the stage, or None if the stage doesn't have this loader's library."""
    with suppress(InputError):
        if scenario := loader.scenario(data.files):
            library = LIBRARIES[scenario.library]
            by_class = values["data"] == "described" and values["arrangement"] != "mixed" and not values["shuffle_once"]
            shown = values["stage_data"] if values["stage_files"] else "by_class" if by_class else scenario.data
            scenario = replace(scenario, data=scenario.data if shown == "own" else shown)
            scaled = _as_it_came(values, scenario) or scale(library, scenario)
            return Link(library.settings.write(vars(scaled.scenario)), scaled)
    return None


def _as_it_came(values: Values, scenario: BaseScenario) -> Scaled | None:
    """Go back to the size that the set-up had on the stage, if it came from there and still fits."""
    library = LIBRARIES[scenario.library]
    if len(values["stage_files"]) == len(scenario.files) and any(values["stage_files"]):
        with suppress(InputError):
            scaled = scale(library, scenario, Size(values["stage_files"], values["stage_batch_size"]))
            return scaled if fits_stage(library, scaled.scenario) else None
    return None

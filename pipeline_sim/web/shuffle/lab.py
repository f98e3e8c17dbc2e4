"""What the page compares: the data, the two set-ups, and the two baselines."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat

from pipeline_sim.core import lab_limits
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings.checks import Finding
from pipeline_sim.core.link import Values
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.pausing import pause
from pipeline_sim.shuffle import Dataset, chart_data, run
from pipeline_sim.shuffle.baselines import NoShuffle, PerfectShuffle
from pipeline_sim.shuffle.chart_data import Cells
from pipeline_sim.shuffle.measures import Measures
from pipeline_sim.shuffle.settings import SHARED, SIDES, loader_of
from pipeline_sim.shuffle.sweeps import Progress
from pipeline_sim.web.shuffle import work

ENTRIES = ("none", *SIDES, "perfect")
_UNSEEN = repeat(lambda done: None)


@dataclass(frozen=True)
class Summary:
    measures: Measures
    tables: dict[str, Cells]  # by picture, or "picture colour" where there is a choice of colour
    findings: list[Finding]


@dataclass(frozen=True)
class Entry:
    key: str  # "none", "a", "b" or "perfect"
    loader: Loader
    summary: Summary

    @property
    def title(self) -> str:
        return f"{self.key.upper()} · {self.loader.title}" if self.key in SIDES else str(self.loader.title)

    @property
    def short_title(self) -> str:
        return self.key.upper() if self.key in SIDES else self.title


@dataclass(frozen=True)
class Lab:
    data: Dataset
    entries: dict[str, Entry]  # in the order shown
    refusals: dict[str, InputError]  # set-ups that can't run

    @property
    def setups(self) -> list[Entry]:
        return [self.entries[side] for side in SIDES if side in self.entries]

    @property
    def baseline(self) -> Measures:
        """The perfect shuffle's measures. Whether there is enough to judge holds for all."""
        return self.entries["perfect"].summary.measures


def lab_of(values: Values, data: Dataset, parts: Iterable[Progress] = _UNSEEN) -> Lab:
    lab_limits.check_size(data.records, values["epochs"])
    lab = Lab(data, {}, {})
    shared = {name: values[name] for name in SHARED}
    baselines = {"none": NoShuffle(**shared), "perfect": PerfectShuffle(**shared)}
    for key, progress in zip(ENTRIES, parts, strict=False):
        try:
            loader = baselines.get(key) or loader_of(values, key)
            lab.entries[key] = Entry(key, loader, work.shared(summarise, data, loader, progress=progress))
        except InputError as error:
            lab.refusals[key] = error
    return lab


def summarise(data: Dataset, loader: Loader, progress: Progress) -> Summary:
    progress(0)
    ran = run(data, loader)
    pause()
    tables = {
        "positions": chart_data.positions(ran),
        "distances": chart_data.distances(ran),
        "epochs": chart_data.epochs(ran),
    }
    for colour in "class", "file":
        pause()
        tables[f"stream {colour}"] = chart_data.stream(ran, colour)
        tables[f"batches {colour}"] = chart_data.batches(ran, colour)
        tables[f"variety {colour}"] = chart_data.variety(ran, colour)
    return Summary(
        ran.measures, tables, [Finding(each.kind, each.figures, slight=each.slight) for each in ran.findings]
    )

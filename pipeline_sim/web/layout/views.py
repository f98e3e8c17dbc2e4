"""The four views of a picture, each with where it starts and what is said beside it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.link import POINT
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import t
from pipeline_sim.layout.cifar_records import CifarRecords, pictured
from pipeline_sim.layout.dialects import DIALECTS
from pipeline_sim.layout.packing import Packing, round_trip
from pipeline_sim.layout.playground import Outcome, outcomes
from pipeline_sim.layout.settings import STORAGES
from pipeline_sim.layout.shapes import stars_are_axes
from pipeline_sim.web.layout import payloads
from pipeline_sim.web.layout.payloads import Json
from pipeline_sim.web.pages.reading import Reading

# The step to open on, or a function from the last step to it, such as `link.step`.
Start = int | Callable[[int], int]
_HEAVY_VALUES = 2_000_000  # pixels times channels


@dataclass
class Shown:
    view: Json | None  # as player/common/inner.js takes it
    failure: str = ""  # stands above it
    notes: Sequence[str] = ()  # stand below it


def chosen(file: DataFile, record: int, values: Mapping[str, Any], link: Reading, own: bool = False) -> Shown:
    """Return the view that the page's settings name, at the link's step and point."""
    match values["view"]:
        case "walk":
            shown = walk(file, record, link.step, values["library"], own)
        case "mistakes":
            shown = mistakes(file, record, link.step, values["library"])
        case "playground":
            shown = playground(file, record, values["shape"], values["perm"], values["then"], values["library"])
        case _:
            shown = tfrecord(file, record, link.step, packing_of(values))
    if shown.view:
        shown.view["start"]["point"] = link.view(POINT)
    return shown


def packing_of(values: Mapping[str, Any]) -> Packing:
    channels = None if values["channels"] == "same" else int(values["channels"])
    return Packing(values["height"], values["width"], channels, STORAGES[values["encoding"]])


def walk(file: DataFile, record: int, step: Start, library: str, own: bool) -> Shown:
    """Someone who brings their `own` picture has come to see it, so it opens past the toy numbers."""
    data = payloads.walk_payload(CifarRecords(file, record), DIALECTS[library])
    sights = [(part, each["sight"]) for part, scene in enumerate(data["scenes"]) for each in scene["steps"]]
    start = _start(step, len(sights))
    if own:
        data["id"] += f" {file.digest} {len(file.examples)}"
        start = start if sights[start][0] else sights.index((1, "picture"))
    return Shown(_view("walk", data, start))


def mistakes(file: DataFile, record: int, step: Start, library: str) -> Shown:
    data = payloads.mistakes_payload(CifarRecords(file, record), DIALECTS[library])
    return Shown(_view("mistakes", data, _start(step, len(data["mistakes"]))))


def playground(file: DataFile, record: int, shape: str, perm: str, then: str, library: str) -> Shown:
    """The result of each step as it was typed, up to the first that makes no sense."""
    records, dialect = CifarRecords(file, record), DIALECTS[library]
    done: list[Outcome] = []
    failure, notes = "", []
    try:
        for outcome in outcomes(shape, perm, then, dialect):
            done.append(outcome)
    except InputError as error:
        failure = str(error)
    if stars_are_axes(shape):
        notes.append(
            t("{shape} is read as one size for each axis. For their product, put it in brackets.", shape=shape)
        )
    if not done:
        return Shown(None, failure, notes)
    if foreign := ", ".join(outcome.typed_as for outcome in done if outcome.typed_as):
        words = {"library": dialect.title, "steps": foreign}
        notes.append(t("{library} would reject {steps}. The code above shows its own way.", **words))
    notes.append(
        t(
            "Memory is one long row of values. A stride says how far along that row one step on an axis goes. NumPy "
            "and PyTorch transpose by reordering the strides, and move nothing. TensorFlow copies the values."
        )
    )
    return Shown(_view("playground", payloads.playground_payload(records, done, dialect), 0), failure, notes)


def tfrecord(file: DataFile, record: int, step: Start, packing: Packing) -> Shown:
    example, picture = pictured(file, record)
    picture = packing.fit(example.enlarge() if example.enlarge else picture)
    pause(heavy=picture.size > _HEAVY_VALUES)
    trip = round_trip(picture, example.label, packing.storage)
    start = _start(step, len(trip.writing) + len(trip.reading))
    return Shown(_view("tfrecord", payloads.tfrecord_payload(picture, trip), start))


def _view(name: str, data: Json, step: int) -> Json:
    return {"entry": f"layout/{name}.js", "data": data, "start": {"step": step}}


def _start(step: Start, count: int) -> int:
    return step(count - 1) if callable(step) else step

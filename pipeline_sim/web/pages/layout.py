"""Bytes to picture: a choice of view, and of the picture to show. web/player/layout/page.js draws this."""

from collections.abc import Sequence
from typing import NamedTuple

from pipeline_sim.core.controls import Group, Menu, Shortcut, control
from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Choice
from pipeline_sim.core.words import Text, t
from pipeline_sim.formats import samples
from pipeline_sim.layout.cifar_records import CifarRecords, nearest_pictured, pictured
from pipeline_sim.layout.settings import SETTINGS
from pipeline_sim.web.layout import views
from pipeline_sim.web.pages import forms
from pipeline_sim.web.pages.forms import Json
from pipeline_sim.web.pages.reading import Query, Reading

VIEW = "layout/page.js"
DOWNLOAD = "download"  # an edit that is no setting. It comes after any size that was just typed, and so includes it
_STEPS = ("shape", "perm", "then")
_PACKING = ("encoding", "height", "width", "channels")
_PLACEHOLDERS = {"perm": Text("No transpose"), "then": Text("Such as view(-1)")}
# A shape, a permutation and further steps that are worth trying.
_SUGGESTIONS = {
    Text("Three planes: channel, height, width"): ("3,32,32", "", ""),
    Text("The picture: height, width, channel"): ("3,32,32", "1,2,0", ""),
    Text("Mirrored: width, height, channel"): ("3,32,32", "2,1,0", ""),
    Text("The planes one below the other"): ("-1,32", "", ""),
    Text("Four small copies, from every other pixel"): ("3,16,2,16,2", "2,4,1,3,0", ""),
    Text("BGR, as OpenCV gives it"): ("3,32,32", "1,2,0", "flip(-1)"),
    Text("channels_last: same shape, other memory"): ("1,3,32,32", "", "channels_last"),
    Text("One row by view, which may not copy"): ("3,32,32", "1,2,0", "view(-1)"),
    Text("One row by contiguous, then view"): ("3,32,32", "1,2,0", "contiguous().view(-1)"),
    Text("One row by reshape"): ("3,32,32", "1,2,0", "reshape(-1)"),
    Text("A list of pixels, with no copy"): ("3,32,32", "1,2,0", "view(32*32, 3)"),
}


class Uploads(NamedTuple):
    """What a host with a server has of the viewer's own."""

    files: Sequence[DataFile] = ()
    refused: bool = False  # whether a file couldn't be read


def payload(query: Query, uploads: Uploads | None = None) -> Json:
    """Return all that the page shows for a link. A host that has no `uploads` is not asked for a download either."""
    query, edits = forms.split_edits(query)
    link, saving = Reading(SETTINGS, query), DOWNLOAD in edits
    if changes := {name: text for name, text in edits.items() if name != DOWNLOAD}:
        try:
            link = Reading(SETTINGS, SETTINGS.write(link.values | forms.parsed(SETTINGS, changes)) | link.kept)
        except InputError as error:
            link.report(error)
            saving = False
    file, record, warning = picture_of(link, uploads)
    shown, packing = _shown(link, file, record, uploads), link["view"] == "tfrecord"
    if not packing and CifarRecords(file, record).converted:
        scaled = t("Your pictures are cropped and scaled to 32 × 32, and stored here as CIFAR-10 would store them.")
        shown.notes = [*shown.notes, scaled]
    tabs = ["view"] if packing else ["view", "library"]  # only TensorFlow reads a TFRecord
    source = ["data", *["file"] * _has_choice_of_file(link, uploads), "record"]
    own = {"playground": _STEPS, "tfrecord": _PACKING}.get(link["view"], ())
    return {
        "id": "layout",
        "title": t("From bytes to picture"),
        "link": SETTINGS.write(link.values) | link.kept,
        "edits": edits,
        "start": {},
        "problems": [forms.problem(text, SETTINGS) for text in filter(None, [*link.problems, shown.failure])],
        "warning": warning,
        "tabs": _items(link, tabs, uploads),
        "source": _items(link, source, uploads),
        "steps": _items(link, [*_STEPS, _suggestions(link)], uploads) if link["view"] == "playground" else [],
        "packing": _items(link, _PACKING, uploads) if packing else [],
        "download": packing and uploads is not None,
        "saving": saving,
        "hideable": {name: str(SETTINGS[name].label) for name in (*tabs, *source, *own)},
        "view": shown.view,
        "notes": shown.notes,
    }


def picture_of(link: Reading, uploads: Uploads | None) -> tuple[DataFile, int, str]:
    """Return a file, a record and a warning. If the link names no picture, fall back, so that there is always one."""
    sample = file = samples.cifar100() if link["data"] == "cifar100" else samples.cifar10()
    record, warning = link["record"], ""
    if link["data"] == "own" and uploads and uploads.files:
        if link["file"] >= len(uploads.files):
            link.report(t("There is no file {file}, so the first is shown.", file=link["file"]))
        file = uploads.files[link["file"] if link["file"] < len(uploads.files) else 0]
    elif link["data"] == "own":
        record, warning = record % len(sample.examples), _why_no_files(uploads)
    try:
        pictured(file, record)
    except InputError as error:
        nearest = nearest_pictured(file, record)
        if nearest is None:
            link.report(error)
            return sample, 0, t("Showing the CIFAR-10 sample instead.")
        link.report(t("{problem} Showing record {index} instead.", problem=error, index=nearest))
        return file, nearest, warning
    return file, record, warning


def _why_no_files(uploads: Uploads | None) -> str:
    if uploads is None:
        return t("Your own files need the app. This is the CIFAR-10 sample.")
    if uploads.refused:
        return t("Your file couldn't be read, and the sidebar says why. This is the CIFAR-10 sample.")
    return t("A link doesn't carry files. Add yours in the sidebar; until then, this is the CIFAR-10 sample.")


def _shown(link: Reading, file: DataFile, record: int, uploads: Uploads | None) -> views.Shown:
    own = link["data"] == "own" and file is not samples.cifar10()
    try:
        shown = views.chosen(file, record, link.values, link, own)
    except InputError as error:
        return views.Shown(None, str(error))
    if link["view"] == "tfrecord" and uploads is None:
        shown.notes = [t("Downloading the pictures as a TFRecord needs the app.")]
    return shown


def _has_choice_of_file(link: Reading, uploads: Uploads | None) -> bool:
    count = len(uploads.files) if uploads and link["data"] == "own" else 0
    return count > 1 or bool(count and link["file"])


def _items(link: Reading, wanted: Sequence[str | Menu], uploads: Uploads | None) -> list[Json]:
    items = [item for group in forms.form(link, [Group("", wanted)]) for item in group["items"]]
    for item in items:
        if item.get("name") in _PLACEHOLDERS:
            item["if_empty"] = str(_PLACEHOLDERS[item["name"]])
        elif item.get("name") == "file" and uploads:
            names = {str(index): f"{index}: {file.name}" for index, file in enumerate(uploads.files)}
            menu = Choice("file", "0", names, label=SETTINGS["file"].label)
            item |= vars(control(menu, item["value"] if item["value"] in names else "0"))
    return items


def _suggestions(link: Reading) -> Menu:
    options = {"": Shortcut("…", {name: link[name] for name in _STEPS})}
    for number, (title, steps) in enumerate(_SUGGESTIONS.items()):
        changes = dict(zip(_STEPS, steps, strict=True))
        # The further steps are about strides, and TensorFlow has none.
        if changes["then"] and link["library"] == "tensorflow" and link.visible("library"):
            changes["library"] = "torch"
        options[f"try {number}"] = Shortcut(str(title), changes)
    return Menu(t("Try one"), options, "")

"""Everything that the player needs to show a run, as JSON."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.controls import control
from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import declared
from pipeline_sim.core.payload import OfferedFix, Story, Trouble
from pipeline_sim.core.records import Records
from pipeline_sim.core.scenario import BaseScenario, letter
from pipeline_sim.core.script import hurry
from pipeline_sim.core.words import t
from pipeline_sim.formats.png import png_url
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.stage.records import own_settings, records_of

MAX_PICTURES = 1500
FILE_WINDOW = 10  # records of one file in view at a time
_LONGEST_TEXT = 200

Stage = dict[str, Any]


def check_fits(scenario: BaseScenario) -> None:
    """Refuse settings that are too large to draw."""
    for name in declared(type(scenario)):
        LIBRARIES[scenario.library].settings[name].check(getattr(scenario, name))


def stage(scenario: BaseScenario, own_files: Sequence[DataFile] = ()) -> Stage:
    """Simulate a scenario and describe it in the current language. docs/architecture.md has the shape."""
    check_fits(scenario)
    library, records = LIBRARIES[scenario.library], records_of(scenario, own_files)
    story = library.narrate(scenario, records)
    stops = sorted({delivery.step for each in story.rounds for delivery in each.deliveries})
    hurry(story.steps[1 : stops[0] if stops else None])
    given = own_settings(own_files, type(scenario)) if own_files else {}
    unused = library.unused(vars(scenario))
    identity = repr((scenario, records.names, [id(file) for file in own_files]))
    told: Stage = _plain(replace(story, steps=[], tokens=[], trouble=_spelled(story.trouble, scenario, given)))
    return told | {
        "id": hashlib.sha256(identity.encode()).hexdigest()[:16],
        "library": scenario.library,
        # Copies, since Python 3.14.2 empties the lists in vars(step) when it collects the step.
        "steps": [vars(step).copy() for step in story.steps],
        "tokens": story.tokens,
        "stops": stops,
        "settings": [
            _plain(control(library.settings[name], getattr(scenario, name)))
            for name in ("library", *declared(type(scenario)))
            if name not in unused
        ],
        "files": [
            {"name": name, "letter": letter(file), "start": records.starts[file], "count": records.counts[file]}
            for file, name in enumerate(records.names)
        ],
        "window": FILE_WINDOW,
        **_described(records, story),
    }


def _plain(value: Any) -> Any:
    if isinstance(value, str | int | None):
        return value
    if is_dataclass(value):
        return {name: _plain(part) for name, part in vars(value).items()}
    if isinstance(value, list | tuple) and value and not isinstance(value[0], int):
        return [_plain(part) for part in value]
    return value


def _spelled(trouble: Trouble | None, scenario: BaseScenario, given: Mapping[str, Any]) -> Trouble | None:
    """Spell each fix as a link does. `given` holds what the viewer's own files decide, which no button can change."""
    if trouble is None:
        return None
    settings = LIBRARIES[scenario.library].settings

    def spelled(fix: OfferedFix) -> OfferedFix:
        changes = {} if fix.changes.keys() & given.keys() else fix.changes
        return replace(fix, changes={name: settings[name].to_text(value) for name, value in changes.items()})

    return replace(trouble, faults=[replace(each, fixes=list(map(spelled, each.fixes))) for each in trouble.faults])


@cache  # the samples are few
def _sample_url(pixels: bytes, shape: tuple[int, ...]) -> str:
    return png_url(np.frombuffer(pixels, np.uint8).reshape(shape))


def _url(picture: NDArray[np.uint8], own: bool) -> str:
    if not own:
        return _sample_url(picture.tobytes(), picture.shape)
    from pipeline_sim.formats.pictures import thumbnail_url  # Pillow, which only a server has

    return thumbnail_url(picture)


def _described(records: Records, story: Story) -> dict[str, Any]:
    """Describe the records that can come into view, with each distinct picture once."""
    wanted = {number for each in story.rounds for number in each.lost}
    moved = [records.locate(token.number) for token in story.tokens if token.kind in ("record", "label")]
    pages = {(file, index // FILE_WINDOW) for file, index in moved} | {(file, 0) for file in range(len(records.counts))}
    for file, page in pages:
        first = records.starts[file] + page * FILE_WINDOW
        wanted.update(range(first, min(first + FILE_WINDOW, records.starts[file + 1])))
    pictures: dict[bytes, int] = {}
    urls: list[str] = []
    described = {}
    for number in sorted(wanted):
        example, picture = records.example(number), None
        if example.picture is not None:
            digest = hashlib.sha256(example.picture.tobytes()).digest()
            picture = pictures.setdefault(digest, len(urls))
            if picture == MAX_PICTURES:
                raise InputError(
                    t("The stage draws at most {limit:,} different pictures. Make the run shorter.", limit=MAX_PICTURES)
                )
            if picture == len(urls):
                urls.append(_url(example.picture, bool(records.own_files)))
        label = str(example.class_name) or ("" if example.label is None else str(example.label))
        text = "" if label and example.picture is not None else example.text[:_LONGEST_TEXT]
        described[number] = {
            "file": records.locate(number)[0],
            "tag": records.tag(number),
            "key": records.key(number),
            "text": " · ".join(dict.fromkeys(filter(None, (label, text)))),
            "picture": picture,
        }
    return {"records": described, "pictures": urls}

"""What the browser needs for each view: bytes, index maps and words. See player/layout/ for the other side."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pipeline_sim.core.file_format import PIXEL_BYTES
from pipeline_sim.core.words import Text, t
from pipeline_sim.formats.cifar import PLANES
from pipeline_sim.formats.png import Picture, png_url
from pipeline_sim.formats.record_spans import Span, SpanKind, record_spans
from pipeline_sim.layout import walk
from pipeline_sim.layout.cifar_records import CifarRecords
from pipeline_sim.layout.dialects import TENSORFLOW, Dialect
from pipeline_sim.layout.index_map import IndexMap, arranged, cifar_picture, strides
from pipeline_sim.layout.judgement import NO_VIEW, axis_names, verdict
from pipeline_sim.layout.mistakes import Mistake, OpenCvRecipe, Recipe, mistakes
from pipeline_sim.layout.packing import RoundTrip
from pipeline_sim.layout.playground import Outcome
from pipeline_sim.layout.walk_step import WalkStep

Json = dict[str, Any]
_LONGEST_SPAN_SHOWN = 16
_LARGEST_PHOTO_SHOWN = 256
_FRAME: dict[SpanKind, Text] = {"length": Text("length"), "length_crc": Text("CRC"), "payload_crc": Text("CRC")}


def walk_payload(records: CifarRecords, library: Dialect) -> Json:
    scenes = {
        t("A tiny picture"): walk.twelve_numbers(library),
        t("A real picture"): walk.one_record(records, library),
        t("A batch"): walk.one_batch(records, library),
    }
    return {
        "id": "walk",
        "scenes": [
            {
                "title": title,
                "values": _base64(scene.values.tobytes()),
                "starts": scene.starts,
                "first": _map(scene.channels_first),
                "last": _map(scene.channels_last),
                "steps": [_step(step, library) | {"sight": sight} for sight, step in scene.steps],
            }
            for title, scene in scenes.items()
        ],
    }


def mistakes_payload(records: CifarRecords, library: Dialect) -> Json:
    pieces: dict[bytes, int] = {}  # most records are cut the same way by several recipes, and are sent once

    def reading(mistake: Mistake, recipe: Recipe) -> Json:
        cuts = []
        for index in mistake.shown():
            piece = pieces.setdefault(mistake.cut(recipe, index), len(pieces))
            label = mistake.records.own_label(index) if mistake.label_is_right(index) else str(mistake.label(index))
            label = mistake.records.label(index) if recipe == mistake.right else label
            cuts.append({"index": index, "start": index * recipe.record_bytes, "label": label, "bytes": piece})
        return {"map": _map(recipe.index_map()), "code": recipe.code(library), "records": cuts}

    shown = [
        {
            "name": str(mistake.name),
            "explanation": str(mistake.explanation),
            "inOtherFile": isinstance(mistake.recipe, OpenCvRecipe),
            "featured": mistake.shown().index(mistake.featured()),
            "right": reading(mistake, mistake.right),
            "wrong": reading(mistake, mistake.recipe),
            "labelsRight": [mistake.label_is_right(index) for index in mistake.shown()],
        }
        for mistake in mistakes(records)
    ]
    return {
        "id": "mistakes",
        "imports": library.imports,
        "mistakes": shown,
        "pieces": [_base64(piece) for piece in pieces],
    }


def playground_payload(records: CifarRecords, done: Sequence[Outcome], library: Dialect) -> Json:
    final = done[-1].result
    return {
        "id": "playground",
        "values": _base64(records.record(records.chosen)[-PIXEL_BYTES:]),
        "planes": _map(arranged(PLANES)),
        "goal": _map(cifar_picture()),
        "imports": library.imports,
        "hasStrides": library.has_strides,
        "lines": [
            {
                "name": outcome.name,
                "code": outcome.code,
                "moved": outcome.moved,
                "axes": [] if outcome.result is None else axis_names(outcome.result),
                "map": None if outcome.result is None else _map(outcome.result),
            }
            for outcome in done
        ],
        "complaint": library.view_complaint if final is None else "",
        "verdict": str(NO_VIEW if final is None else verdict(final)),
    }


def tfrecord_payload(picture: Picture, trip: RoundTrip) -> Json:
    chapters = {t("Packing"): trip.writing, t("Unpacking"): trip.reading}
    return {
        "id": "tfrecord",
        "before": _photo(picture),
        "after": _photo(trip.decoded),
        "size": len(trip.framed),
        "groups": _groups(trip),
        "chapters": [
            {"title": title, "steps": [_step(step, TENSORFLOW) | {"part": part} for part, step in steps]}
            for title, steps in chapters.items()
        ],
    }


def _groups(trip: RoundTrip) -> list[Json]:
    """Gather the spans into the three fields of the frame and one group for each feature."""
    groups: list[Json] = []
    pending: list[Json] = []
    for span in record_spans(trip.features, trip.framed):
        if span.kind == "value" and span.feature == trip.picture_feature:  # some pixels happen to be letters
            span = replace(span, meaning=f"bytes[{span.end - span.start}]")
        pending.append(_span(span, trip))
        if span.kind not in ("structure", "name"):
            meaning = span.meaning if span.kind in ("length", "value") else ""
            groups.append({"title": span.feature or str(_FRAME[span.kind]), "meaning": meaning, "spans": pending})
            pending = []
    return groups


def _span(span: Span, trip: RoundTrip) -> Json:
    parts = ["frame"] if span.kind in _FRAME else ["payload"]
    if span.feature:
        parts.append("features")
    if span.kind == "value" and span.feature == trip.picture_feature:
        parts += ["pixels", "picture"]
    content = trip.framed[span.start : span.end]
    spelled = content.hex(" ") if len(content) <= _LONGEST_SPAN_SHOWN else f"{content[:6].hex(' ')} …"
    where = t("Offset {start:,}, length {size:,}. {what}", start=span.start, size=len(content), what=span.label)
    description = f"{where}: {span.meaning}" if span.meaning else where
    return {"kind": span.kind, "hex": spelled, "description": description, "parts": parts}


def _photo(picture: Picture) -> Json:
    if picture.shape[2] == 3 and max(picture.shape) <= _LARGEST_PHOTO_SHOWN:
        return {"url": png_url(picture), "shape": picture.shape}
    from pipeline_sim.formats.pictures import thumbnail_url  # Pillow, which only a server has

    return {"url": thumbnail_url(picture, _LARGEST_PHOTO_SHOWN), "shape": picture.shape}


def _step(step: WalkStep, library: Dialect) -> Json:
    return {
        "name": str(step.name),
        "imports": (step.only_in or library).imports,
        "code": step.code,
        "variable": step.variable,
        "shape": step.shape,
        "dtype": step.dtype(library),
        "preview": step.preview(),
        "narration": str(step.narration),
    }


def _map(index_map: IndexMap) -> Json:
    offsets = _base64(index_map.astype(np.dtype("<u2")).tobytes())
    return {"shape": index_map.shape, "strides": strides(index_map), "offsets": offsets}


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()

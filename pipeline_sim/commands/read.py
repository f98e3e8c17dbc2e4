"""`pipeline-sim read`: what a file holds, or what one of TensorFlow's readers yields from it, and why."""

import argparse
import json
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path

from pipeline_sim.commands.output import print_json
from pipeline_sim.core.datafile import NO_LABEL
from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.formats.cifar import record_size_notes
from pipeline_sim.formats.encodings import CHOICES
from pipeline_sim.formats.fixed_length import read_fixed
from pipeline_sim.formats.inflate import WINDOW_BITS
from pipeline_sim.formats.labels import own_labels
from pipeline_sim.formats.opening import mapped, open_folder, open_uploads
from pipeline_sim.formats.options import NO_COLUMN, Options
from pipeline_sim.formats.raw_pixels import parse_shape
from pipeline_sim.formats.reader_output import Reading
from pipeline_sim.formats.text_lines import line_decoder, read_text
from pipeline_sim.formats.tfrecord import read_tfrecord

READER_OPTIONS = {
    None: tuple(field.name for field in fields(Options)),
    "text": ("skip_header_lines",),
    "fixed": ("record_bytes", "header_bytes", "footer_bytes", "compression"),
    "tfrecord": ("compression",),
}
BYTES_SHOWN = 16
LABELS_SHOWN = 20
CHARACTERS_SHOWN = 200


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE")
    add("--reader", choices=[name for name in READER_OPTIONS if name], help="without it, open the file as an upload")
    add("--skip-header-lines", type=_count, metavar="N", help="text: lines to skip at the start")
    add("--record-bytes", type=_count, default=0, metavar="N", help="fixed: 3073 for CIFAR-10, 3074 for CIFAR-100")
    add("--header-bytes", type=_count, default=0, metavar="N", help="fixed: bytes to skip at the start")
    add("--footer-bytes", type=_count, default=0, metavar="N", help="fixed: bytes to leave at the end")
    add("--compression", type=_compression, metavar="GZIP|ZLIB", help="fixed and tfrecord")
    add("--shape", metavar="H,W,C", help="no reader: of raw pixels that state none")
    add("--stored", choices=("CHW", "HWC"), help="no reader: raw pixels are planes first, or pixels first")
    add("--label", metavar="NAME", help=f"no reader: the column or feature with the labels, or {NO_COLUMN}")
    add("--encoding", choices=CHOICES, help="no reader: of text")
    add("--json", action="store_true", help="print one JSON object, with every byte of every record")


def execute(options: argparse.Namespace) -> None:
    _check(options)
    if options.reader is None:
        _describe(options)
        return
    try:
        reading = _read(mapped(Path(options.file)), options)
    except InputError as error:
        raise InputError(f"{options.file}: {error}") from None
    error_class = "DataLossError" if reading.damaged else None
    if options.json:
        records = ({"key": f"{options.file}:{position}", "hex": record.hex()} for position, record in reading)
        print_json("records", records, {"error": error_class, "notes": list(map(str, reading.notes))})
        return
    _print_table(options.file, reading, line_decoder(reading) if options.reader == "text" else None)
    print(f"\nRecords: {len(reading):,}. Error: {error_class or 'none'}.")
    for note in reading.notes:
        print(f"Note: {note}")


def _describe(options: argparse.Namespace) -> None:
    """Open a file or a folder as the pages do, and print what was found."""
    path = Path(options.file)
    given = {name: getattr(options, name) for name in READER_OPTIONS[None]}
    try:
        chosen = replace(Options(**given), shape=parse_shape(options.shape) if options.shape else None)
    except InputError as error:
        raise InputError(f"--shape: {error}") from None
    try:
        opened = open_folder(path, chosen) if path.is_dir() else open_uploads([(path.name, mapped(path))], chosen)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    files = opened.files
    if not files:
        raise InputError("\n".join(map(_printable, opened.problems)) or f"{path}: It holds no data files.")
    if options.label not in (None, NO_COLUMN, *(columns := [column for file in files for column in file.columns])):
        raise InputError(f"--label can't be {quoted(options.label)}. The columns are {quoted(columns, 200)}.")
    labels = [name for label, name in own_labels(files).items() if label != NO_LABEL]
    pictured = next((file for file in files if file.shape), files[0])
    notes = list(map(str, opened.problems))
    notes += [f"{file.name}: {note}" if len(files) > 1 else str(note) for file in files for note in file.notes]
    found = {
        "format": "; ".join(dict.fromkeys(str(file.detected) for file in files)),
        "records": sum(len(file.examples) for file in files),
        "classes": len(labels) or None,
        "shape": pictured.shape,
        "stored": pictured.stored,
        "labels": labels,
        "notes": notes,
    }
    if options.json:
        print(json.dumps(found))
        return
    shown = found | {"labels": ", ".join(labels[:LABELS_SHOWN]) + " …" * (len(labels) > LABELS_SHOWN), "notes": None}
    for key, value in [*shown.items(), *(("note", note) for note in notes)]:
        if value or value == 0:
            print(f"{key:<8} {_printable(value)}")


def _printable(value: object) -> str:
    """Keep a file's text from steering the terminal."""
    return "".join(character if character.isprintable() else "?" for character in str(value))


def _count(text: str) -> int:
    if not text.strip().isdecimal() or len(text) > 18:
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 up, not {quoted(text)}")
    return int(text)


def _compression(text: str) -> str | None:
    if text.upper() not in ("", *WINDOW_BITS):
        raise argparse.ArgumentTypeError(f"must be GZIP or ZLIB, not {quoted(text)}")
    return text.upper() or None  # TensorFlow spells "no compression" as an empty string


def _check(options: argparse.Namespace) -> None:
    for name in sorted({name for names in READER_OPTIONS.values() for name in names}):
        if getattr(options, name) and name not in READER_OPTIONS[options.reader]:
            where = f"to --reader={options.reader}" if options.reader else "without --reader"
            raise InputError(f"--{name.replace('_', '-')} doesn't apply {where}.")
    if options.reader == "fixed" and not options.record_bytes:
        raise InputError("--reader=fixed needs --record-bytes of 1 or more: 3073 for CIFAR-10, 3074 for CIFAR-100.")


def _read(content: memoryview, options: argparse.Namespace) -> Reading:
    if options.reader == "text":
        return read_text(content, options.skip_header_lines or 0)
    if options.reader == "tfrecord":
        return read_tfrecord(content, options.compression)
    reading = read_fixed(content, options.record_bytes, options.header_bytes, options.footer_bytes, options.compression)
    if options.header_bytes or options.footer_bytes:
        return reading
    return replace(reading, notes=reading.notes + record_size_notes(reading.content, options.record_bytes))


def _print_table(file: str, reading: Reading, text_of: Callable[[int], str] | None) -> None:
    width = len(f"{file}:{reading.positions[-1]}") if reading else len("key")
    print(f"{'key':<{width}}  {'bytes':>7}  record")
    for index, (position, record) in enumerate(reading):
        if text_of:
            text = text_of(index)
            shown = text[:CHARACTERS_SHOWN] + "…" * (len(text) > CHARACTERS_SHOWN)
        else:
            shown = record[:BYTES_SHOWN].hex(" ") + " …" * (len(record) > BYTES_SHOWN)
        print(f"{f'{file}:{position}':<{width}}  {len(record):>7}  {shown}")

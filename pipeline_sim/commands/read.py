"""`pipeline-sim read`: what one of TensorFlow's readers yields from a file, and why."""

import argparse
import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pipeline_sim.errors import InputError, quoted
from pipeline_sim.formats.cifar import record_size_notes
from pipeline_sim.formats.fixed_length import read_fixed
from pipeline_sim.formats.inflate import WINDOW_BITS
from pipeline_sim.formats.opening import mapped
from pipeline_sim.formats.reading import Reading
from pipeline_sim.formats.text_lines import line_decoder, read_text
from pipeline_sim.formats.tfrecord import read_tfrecord

READER_OPTIONS = {
    "text": ("skip_header_lines",),
    "fixed": ("record_bytes", "header_bytes", "footer_bytes", "compression"),
    "tfrecord": ("compression",),
}
BYTES_SHOWN = 16
CHARACTERS_SHOWN = 200


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE")
    add("--reader", choices=READER_OPTIONS, required=True)
    add("--skip-header-lines", type=_count, default=0, metavar="N", help="text: lines to skip at the start")
    add("--record-bytes", type=_count, default=0, metavar="N", help="fixed: 3073 for CIFAR-10, 3074 for CIFAR-100")
    add("--header-bytes", type=_count, default=0, metavar="N", help="fixed: bytes to skip at the start")
    add("--footer-bytes", type=_count, default=0, metavar="N", help="fixed: bytes to leave at the end")
    add("--compression", type=_compression, metavar="GZIP|ZLIB", help="fixed and tfrecord")
    add("--json", action="store_true", help="print one JSON object, with every byte of every record")


def execute(options: argparse.Namespace) -> None:
    _check(options)
    try:
        reading = _read(mapped(Path(options.file)), options)
    except InputError as error:
        raise InputError(f"{options.file}: {error}") from None
    error_class = "DataLossError" if reading.damaged else None
    if options.json:
        records = [{"key": f"{options.file}:{position}", "hex": record.hex()} for position, record in reading]
        print(json.dumps({"records": records, "error": error_class, "notes": list(map(str, reading.notes))}))
        return
    _print_table(options.file, reading, line_decoder(reading) if options.reader == "text" else None)
    print(f"\nRecords: {len(reading):,}. Error: {error_class or 'none'}.")
    for note in reading.notes:
        print(f"Note: {note}")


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
            raise InputError(f"--{name.replace('_', '-')} doesn't apply to --reader={options.reader}.")
    if options.reader == "fixed" and not options.record_bytes:
        raise InputError("--reader=fixed needs --record-bytes of 1 or more: 3073 for CIFAR-10, 3074 for CIFAR-100.")


def _read(content: memoryview, options: argparse.Namespace) -> Reading:
    if options.reader == "text":
        return read_text(content, options.skip_header_lines)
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

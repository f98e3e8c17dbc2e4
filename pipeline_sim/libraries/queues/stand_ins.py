"""The parts of a generated program that depend on the data. It writes its own files, so that it runs anywhere."""

import pprint
from collections.abc import Callable, Sequence

from pipeline_sim.core.datafile import NO_LABEL, Example
from pipeline_sim.core.file_format import HEADER_BYTES, PIXEL_BYTES
from pipeline_sim.core.records import Records
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.engine.trace import Trace
from pipeline_sim.libraries.queues.program import Decoding

_MOST_TEXT = 500_000  # bytes of a viewer's lines that the program may hold
_WHOLE_FILE = 50  # a longer file is cut after the last record that the run reads
_WHOLE_MEMORY = 200  # of more rows, only those that the run picks are listed


class _Spelled(bytes):
    """Bytes that code spells as the text they are, where Python would write escapes."""

    def __repr__(self) -> str:
        return repr(bytes(self)) if self.isascii() else f"{self.decode()!r}.encode()"


def _kept(trace: Trace, records: Records) -> list[Sequence[int]]:
    """Return the records that the program needs, for each file."""
    if not records.in_files:
        picked = {event.item.number for event in trace.events if isinstance(event, events.Dequeued)}
        return [sorted(picked) if records.starts[-1] > _WHOLE_MEMORY else range(records.starts[-1])]
    reached = [0] * len(records.counts)
    for event in trace.events:
        if isinstance(event, events.Read):
            file, index = records.locate(event.record.number)
            reached[file] = max(reached[file], index + 1)
    return [
        range(start, start + min(count or 0, max(_WHOLE_FILE, read + 1)))
        for start, count, read in zip(records.starts, records.counts, reached, strict=False)
    ]


def _too_long(trace: Trace, records: Records) -> bool:
    numbers = (number for file in _kept(trace, records) for number in file)
    return records.reader == "text" and sum(len(records.example(number).raw) for number in numbers) > _MOST_TEXT


def _named(records: Records) -> bool:
    """Say whether a viewer's labels have to be written as text."""
    return any(
        file.labels_are_names or (file.labels is not None and NO_LABEL in file.labels) for file in records.own_files
    )


def _listed(records: Records) -> bool:
    """Say whether records hold a place in CLASSES, because they aren't CIFAR's or a label doesn't fit in a byte."""
    if records.reader == "fixed" and records.record_bytes - PIXEL_BYTES not in (1, 2):
        return True
    large = any(file.labels is not None and (file.labels >> 8).any() for file in records.own_files)
    return records.reader != "text" and (large or _named(records))


def values(trace: Trace, records: Records) -> Callable[[int], object]:
    """Return what the program holds for each record: its line, or its label."""
    if records.reader != "text":
        if _named(records):
            files = records.own_files
            return lambda number: _spelled(files[records.locate(number)[0]].label_name(records.example(number).label))
        return lambda number: records.example(number).label or 0
    if _too_long(trace, records):
        return lambda number: records.tag(number).encode()
    return lambda number: _line(records.example(number))


def _spelled(text: str) -> bytes:
    return _Spelled(text.encode(errors="replace"))


def _line(example: Example) -> bytes:
    return example.raw if example.raw.isascii() else _spelled(example.text)


def data(trace: Trace, records: Records) -> str:
    """Return code that defines LABELS, or that defines paths and writes those files."""
    value, wanted = values(trace, records), _kept(trace, records)
    shortened = f"# {t('Your lines are too long to list, so each is replaced by its tag on the stage.')}\n"
    return (
        shortened * _too_long(trace, records)
        + (_files(trace, records, value, wanted) if records.in_files else _rows(records, value, wanted[0]))
        + "\n"
    )


def _files(trace: Trace, records: Records, value: Callable[[int], object], wanted: list[Sequence[int]]) -> str:
    def stand_in(number: int) -> object:
        return (value(number), len(records.example(number).raw)) if records.reader == "tfrecord" else value(number)

    classes = list(dict.fromkeys(value(number) for numbers in wanted for number in numbers)) or [0]
    kept = [len(numbers) for numbers in wanted]
    listed = ""
    for file, name in enumerate(records.names):
        written = [stand_in(number) for number in wanted[file]]
        listed += f"    {name!r}: {_listing(None if records.counts[file] is None else written, 8)},\n"
    remarks = [t("Stand-in files: the same records in the same places, but blank pictures.")]
    if records.reader == "text":
        remarks = [t("The files, written to a temporary folder.")]
    if sum(kept) < records.starts[-1]:
        remarks.append(t("Long files are cut short where this run stops reading them."))
    skip = "    if records is None:\n        continue\n" * (None in records.counts)
    return (
        "".join(f"# {remark}\n" for remark in remarks)
        + f"FILES = {{\n{listed}}}\npaths = list(FILES)\n"
        + (f"CLASSES = {_listing(classes, 10)}\n" if _listed(records) else "")
        + "os.chdir(tempfile.mkdtemp())\nfor name, records in FILES.items():\n"
        + skip
        + _writing(records)
        + _damage(trace.scenario.damaged_record, records, kept)
    )


def _reader(records: Records, stands_in: bool) -> str:
    """The stand-in files are never compressed."""
    reader = records.file_format
    return (reader._replace(compression="") if stands_in else reader).for_queues


def decoding(records: Records, stands_in: bool = True) -> Decoding:
    if records.reader == "text":
        return Decoding(_reader(records, stands_in), "return key, value", ("keys", "lines"))
    if _listed(records):
        lines = (
            "place = tf.decode_raw(tf.strings.substr(value + bytes(2), 0, 2), tf.int16)[0]\n"
            "return key, tf.gather(CLASSES, tf.cast(place, tf.int32))"
        )
        return Decoding(_reader(records, stands_in), lines, ("keys", "labels"))
    if records.reader == "tfrecord":
        return Decoding(
            _reader(records, stands_in), "return key, tf.decode_raw(value, tf.uint8)[0]", ("keys", "labels")
        )
    start = _label_bytes(records)
    lines = (
        "record = tf.decode_raw(value, tf.uint8)\n"
        f"planes = tf.reshape(record[{start}:], [3, 32, 32])\n"
        f"return key, tf.transpose(planes, [1, 2, 0]), record[{start - 1}]"
    )
    return Decoding(_reader(records, stands_in), lines, ("keys", "images", "labels"))


def _listing(value: object, indent: int) -> str:
    # pprint spells a user's text as a literal, whatever it holds.
    return pprint.pformat(value, width=64, compact=True).replace("\n", "\n" + " " * indent)


def _rows(records: Records, value: Callable[[int], object], wanted: Sequence[int]) -> str:
    total = records.starts[-1]
    remark = f"# {t('The data is in memory: here, a line or a label for each row.')}\n"
    if len(wanted) == total:
        return f"{remark}LABELS = {_listing([value(number) for number in wanted], 9)}"
    picked = _listing([(number, value(number)) for number in wanted], 14)
    blank = b"" if records.reader == "text" or _named(records) else 0
    return f"{remark}PICKED = dict({picked})\nLABELS = [PICKED.get(row, {blank!r}) for row in range({total})]"


def _first(records: Records) -> Example | None:
    return records.example(0) if records.starts[-1] else None


def _label_bytes(records: Records) -> int:
    first = _first(records)
    return 2 if first and len(first.raw) == PIXEL_BYTES + 2 else 1


def _writing(records: Records) -> str:
    place = 'CLASSES.index(label).to_bytes(2, "little").ljust({0})[:{0}]'.format
    if records.reader == "tfrecord":
        record = place("size") if _listed(records) else "bytes([label]).ljust(size)"
        return (
            "    with tf.io.TFRecordWriter(name) as file:\n"
            "        for label, size in records:\n"
            f"            file.write({record})"
        )
    if _listed(records):
        content = f"{place(records.record_bytes)} for label in records"
    elif records.reader == "fixed":
        labels = "label" if _label_bytes(records) == 1 else "0, label"
        content = f"bytes([{labels}]) + bytes({PIXEL_BYTES}) for label in records"
    else:
        header = f'[b"header"] * {records.file_format.header_lines} + ' if records.file_format.header_lines else ""
        content = f'line + b"\\n" for line in {header}records'
    return f'    with open(name, "wb") as file:\n        file.writelines({content})'


def _damage(number: int | None, records: Records, kept: list[int]) -> str:
    if number is None:
        return ""
    file, index = records.locate(number)
    if index >= kept[file]:
        return ""
    last_byte = records.example(number).position + HEADER_BYTES + max(len(records.example(number).raw), 1) - 1
    return (
        f"\n# {t('Damage one byte of one record.')}\n"
        f'with open({records.names[file]!r}, "r+b") as file:\n    file.seek({last_byte})\n    file.write(b"\\xff")'
    )

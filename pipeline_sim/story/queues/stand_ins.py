"""The parts of a generated program that depend on the data. It writes its own files, so that it runs anywhere."""

import pprint
from collections.abc import Callable, Sequence

from pipeline_sim.engine import Trace
from pipeline_sim.engine.queues import events
from pipeline_sim.formats.cifar import PIXEL_BYTES
from pipeline_sim.formats.datafile import NO_LABEL, Example
from pipeline_sim.formats.tfrecord import HEADER_BYTES
from pipeline_sim.programs.queues import Decoding
from pipeline_sim.story.records import Records
from pipeline_sim.words import t

_MOST_TEXT = 500_000  # bytes of a viewer's lines that the program may hold
_WHOLE_FILE = 50  # a longer file is cut after the last record that the run reads
_WHOLE_MEMORY = 200  # of more rows, only those that the run picks are listed


def _kept(trace: Trace, dataset: Records) -> list[Sequence[int]]:
    """Return the records that the program needs, for each file."""
    if not dataset.in_files:
        picked = {event.item.number for event in trace.events if isinstance(event, events.Dequeued)}
        return [sorted(picked) if dataset.starts[-1] > _WHOLE_MEMORY else range(dataset.starts[-1])]
    reached = [0] * len(dataset.counts)
    for event in trace.events:
        if isinstance(event, events.Read):
            file, index = dataset.locate(event.record.number)
            reached[file] = max(reached[file], index + 1)
    return [
        range(start, start + min(count or 0, max(_WHOLE_FILE, read + 1)))
        for start, count, read in zip(dataset.starts, dataset.counts, reached, strict=False)
    ]


def _too_long(trace: Trace, dataset: Records) -> bool:
    numbers = (number for file in _kept(trace, dataset) for number in file)
    return dataset.reader == "text" and sum(len(dataset.example(number).raw) for number in numbers) > _MOST_TEXT


def _named(dataset: Records) -> bool:
    """Say whether a viewer's labels have to be written as text."""
    return any(
        file.labels_are_names or (file.labels is not None and NO_LABEL in file.labels) for file in dataset.own_files
    )


def _listed(dataset: Records) -> bool:
    """Say whether records hold a place in CLASSES, because they aren't CIFAR's or a label doesn't fit in a byte."""
    if dataset.reader == "fixed" and dataset.record_bytes - PIXEL_BYTES not in (1, 2):
        return True
    large = any(file.labels is not None and (file.labels >> 8).any() for file in dataset.own_files)
    return dataset.reader != "text" and (large or _named(dataset))


def values(trace: Trace, dataset: Records) -> Callable[[int], object]:
    """Return what the program holds for each record: its line, or its label."""
    if dataset.reader != "text":
        if _named(dataset):
            files = dataset.own_files
            return lambda number: (
                files[dataset.locate(number)[0]].label_name(dataset.example(number).label).encode(errors="replace")
            )
        return lambda number: dataset.example(number).label or 0
    if _too_long(trace, dataset):
        return lambda number: dataset.tag(number).encode()
    return lambda number: dataset.example(number).raw


def data(trace: Trace, dataset: Records) -> str:
    """Return code that defines LABELS, or that defines paths and writes those files."""
    value, wanted = values(trace, dataset), _kept(trace, dataset)
    shortened = f"# {t('Your lines are too long to list, so each is replaced by its tag on the stage.')}\n"
    return (
        shortened * _too_long(trace, dataset)
        + (_files(trace, dataset, value, wanted) if dataset.in_files else _rows(dataset, value, wanted[0]))
        + "\n"
    )


def _files(trace: Trace, dataset: Records, value: Callable[[int], object], wanted: list[Sequence[int]]) -> str:
    def stand_in(number: int) -> object:
        return (value(number), len(dataset.example(number).raw)) if dataset.reader == "tfrecord" else value(number)

    classes = list(dict.fromkeys(value(number) for numbers in wanted for number in numbers)) or [0]
    kept = [len(numbers) for numbers in wanted]
    listed = ""
    for file, name in enumerate(dataset.names):
        records = [stand_in(number) for number in wanted[file]]
        listed += f"    {name!r}: {_listing(None if dataset.counts[file] is None else records, 8)},\n"
    remarks = [t("Stand-in files: the same records in the same places, but blank pictures.")]
    if dataset.reader == "text":
        remarks = [t("The files, written to a temporary folder.")]
    if sum(kept) < dataset.starts[-1]:
        remarks.append(t("Long files are cut short where this run stops reading them."))
    skip = "    if records is None:\n        continue\n" * (None in dataset.counts)
    return (
        "".join(f"# {remark}\n" for remark in remarks)
        + f"FILES = {{\n{listed}}}\npaths = list(FILES)\n"
        + (f"CLASSES = {_listing(classes, 10)}\n" if _listed(dataset) else "")
        + "os.chdir(tempfile.mkdtemp())\nfor name, records in FILES.items():\n"
        + skip
        + _writing(dataset)
        + _damage(trace.scenario.damaged_record, dataset, kept)
    )


def _reader(dataset: Records) -> str:
    if dataset.reader == "fixed":
        return f"tf.FixedLengthRecordReader({dataset.record_bytes})"
    if dataset.reader == "tfrecord":
        return "tf.TFRecordReader()"
    return f"tf.TextLineReader({f'skip_header_lines={_header_lines(dataset)}' if _header_lines(dataset) else ''})"


def decoding(dataset: Records) -> Decoding:
    if dataset.reader == "text":
        return Decoding(_reader(dataset), "return key, value", ("keys", "lines"))
    if _listed(dataset):
        lines = (
            "place = tf.decode_raw(tf.strings.substr(value + bytes(2), 0, 2), tf.int16)[0]\n"
            "return key, tf.gather(CLASSES, tf.cast(place, tf.int32))"
        )
        return Decoding(_reader(dataset), lines, ("keys", "labels"))
    if dataset.reader == "tfrecord":
        return Decoding(_reader(dataset), "return key, tf.decode_raw(value, tf.uint8)[0]", ("keys", "labels"))
    start = _label_bytes(dataset)
    lines = (
        "record = tf.decode_raw(value, tf.uint8)\n"
        f"planes = tf.reshape(record[{start}:], [3, 32, 32])\n"
        f"return key, tf.transpose(planes, [1, 2, 0]), record[{start - 1}]"
    )
    return Decoding(_reader(dataset), lines, ("keys", "images", "labels"))


def _listing(value: object, indent: int) -> str:
    # pprint spells a user's text as a literal, whatever it holds.
    return pprint.pformat(value, width=64, compact=True).replace("\n", "\n" + " " * indent)


def _rows(dataset: Records, value: Callable[[int], object], wanted: Sequence[int]) -> str:
    total = dataset.starts[-1]
    remark = f"# {t('The data is in memory: here, a line or a label for each row.')}\n"
    if len(wanted) == total:
        return f"{remark}LABELS = {_listing([value(number) for number in wanted], 9)}"
    picked = _listing([(number, value(number)) for number in wanted], 14)
    blank = b"" if dataset.reader == "text" or _named(dataset) else 0
    return f"{remark}PICKED = dict({picked})\nLABELS = [PICKED.get(row, {blank!r}) for row in range({total})]"


def _first(dataset: Records) -> Example | None:
    return dataset.example(0) if dataset.starts[-1] else None


def _label_bytes(dataset: Records) -> int:
    first = _first(dataset)
    return 2 if first and len(first.raw) == PIXEL_BYTES + 2 else 1


def _header_lines(dataset: Records) -> int:
    first = _first(dataset)
    return first.position - 1 if first else 0


def _writing(dataset: Records) -> str:
    place = 'CLASSES.index(label).to_bytes(2, "little").ljust({0})[:{0}]'.format
    if dataset.reader == "tfrecord":
        record = place("size") if _listed(dataset) else "bytes([label]).ljust(size)"
        return (
            "    with tf.io.TFRecordWriter(name) as file:\n"
            "        for label, size in records:\n"
            f"            file.write({record})"
        )
    if _listed(dataset):
        content = f"{place(dataset.record_bytes)} for label in records"
    elif dataset.reader == "fixed":
        labels = "label" if _label_bytes(dataset) == 1 else "0, label"
        content = f"bytes([{labels}]) + bytes({PIXEL_BYTES}) for label in records"
    else:
        header = f'[b"header"] * {_header_lines(dataset)} + ' if _header_lines(dataset) else ""
        content = f'line + b"\\n" for line in {header}records'
    return f'    with open(name, "wb") as file:\n        file.writelines({content})'


def _damage(number: int | None, dataset: Records, kept: list[int]) -> str:
    if number is None:
        return ""
    file, index = dataset.locate(number)
    if index >= kept[file]:
        return ""
    last_byte = dataset.example(number).position + HEADER_BYTES + max(len(dataset.example(number).raw), 1) - 1
    return (
        f"\n# {t('Damage one byte of one record.')}\n"
        f'with open({dataset.names[file]!r}, "r+b") as file:\n    file.seek({last_byte})\n    file.write(b"\\xff")'
    )

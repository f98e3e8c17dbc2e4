"""The parts of a generated program that depend on the data. It writes its own files, so that it runs anywhere."""

import pprint

from pipeline_sim.engine import Trace
from pipeline_sim.engine.queues import events
from pipeline_sim.formats.cifar import PIXEL_BYTES
from pipeline_sim.formats.datafile import Example
from pipeline_sim.formats.tfrecord import HEADER_BYTES
from pipeline_sim.story.records import Records
from pipeline_sim.words import t

_LONGEST_LINE = 60
_WHOLE_FILE = 50  # a longer file is cut after the last record that the run reads


def data(trace: Trace, dataset: Records) -> str:
    """Return code that defines LABELS, or that defines FILES and writes them."""
    if not dataset.in_files:
        return _labels(dataset)
    reached = [0] * len(dataset.counts)
    for event in trace.events:
        if isinstance(event, events.Read):
            file, index = dataset.locate(event.record.number)
            reached[file] = max(reached[file], index + 1)
    kept = [min(count or 0, max(_WHOLE_FILE, read + 1)) for count, read in zip(dataset.counts, reached, strict=True)]
    listed = ""
    for file, name in enumerate(dataset.names):
        records = [_stand_in(dataset, dataset.starts[file] + index) for index in range(kept[file])]
        listed += f"    {name!r}: {_listing(None if dataset.counts[file] is None else records, 8)},\n"
    remarks = [t("Stand-in files: the same records in the same places, but blank pictures.")]
    if dataset.reader == "text":
        remarks = [t("The files, written to a temporary folder.")]
    if sum(kept) < dataset.starts[-1]:
        remarks.append(t("Long files are cut short where this run stops reading them."))
    skip = "    if records is None:\n        continue\n" * (None in dataset.counts)
    return (
        "".join(f"# {remark}\n" for remark in remarks)
        + f"FILES = {{\n{listed}}}\nos.chdir(tempfile.mkdtemp())\nfor name, records in FILES.items():\n"
        + skip
        + _writing(dataset)
        + _damage(trace.scenario.damaged_record, dataset, kept)
    )


def reader(dataset: Records) -> str:
    if dataset.reader == "fixed":
        return f"tf.FixedLengthRecordReader({_label_bytes(dataset) + PIXEL_BYTES})"
    if dataset.reader == "tfrecord":
        return "tf.TFRecordReader()"
    return f"tf.TextLineReader({f'skip_header_lines={_header_lines(dataset)}' if _header_lines(dataset) else ''})"


def tensors(dataset: Records) -> list[str]:
    return {"fixed": ["keys", "images", "labels"], "tfrecord": ["keys", "labels"], "text": ["keys", "lines"]}[
        dataset.reader
    ]


def decoding(dataset: Records) -> str:
    if dataset.reader == "text":
        return "return key, value"
    if dataset.reader == "tfrecord":
        return "return key, tf.decode_raw(value, tf.uint8)[0]"
    start = _label_bytes(dataset)
    return (
        "record = tf.decode_raw(value, tf.uint8)\n"
        f"planes = tf.reshape(record[{start}:], [3, 32, 32])\n"
        f"return key, tf.transpose(planes, [1, 2, 0]), record[{start - 1}]"
    )


def _listing(value: object, indent: int) -> str:
    # pprint spells a user's text as a literal, whatever it holds.
    return pprint.pformat(value, width=64, compact=True).replace("\n", "\n" + " " * indent)


def _labels(dataset: Records) -> str:
    total = dataset.starts[-1]
    if not total:
        return "LABELS = []"
    labels = [dataset.example(number).label or 0 for number in range(min(total, 20 * _WHOLE_FILE))]
    rest = f" + [0] * {total - len(labels)}" * (total > len(labels))
    return f"# {t('The data is in memory: here, one label for each row.')}\nLABELS = {_listing(labels, 9)}{rest}"


def _stand_in(dataset: Records, number: int) -> object:
    example = dataset.example(number)
    if dataset.reader == "text":
        return example.raw[:_LONGEST_LINE]
    label = (example.label or 0) % 256
    return label if dataset.reader == "fixed" else (label, len(example.raw))


def _first(dataset: Records) -> Example | None:
    return dataset.example(0) if dataset.starts[-1] else None


def _label_bytes(dataset: Records) -> int:
    first = _first(dataset)
    return 2 if first and len(first.raw) == PIXEL_BYTES + 2 else 1


def _header_lines(dataset: Records) -> int:
    first = _first(dataset)
    return first.position - 1 if first else 0


def _writing(dataset: Records) -> str:
    if dataset.reader == "tfrecord":
        return (
            "    with tf.io.TFRecordWriter(name) as file:\n"
            "        for label, size in records:\n"
            "            file.write(bytes([label]).ljust(size))"
        )
    if dataset.reader == "fixed":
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

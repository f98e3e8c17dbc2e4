"""A picture's round trip through a TFRecord: packed into an Example, framed, read, parsed and decoded."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import Text
from pipeline_sim.formats.features import Features, pack_example
from pipeline_sim.formats.limits import MAX_FILE_BYTES, MB
from pipeline_sim.formats.png import Picture
from pipeline_sim.formats.tfrecord import frame
from pipeline_sim.formats.tfrecord_writer import Storage, picture_features
from pipeline_sim.layout.cifar_records import fitted
from pipeline_sim.layout.walk_step import WalkStep

MOST_SAVED = 10_000
_MB = 10**6  # as the browser counts when it checks an upload
# The part of the record that a step works on.
Piece = Literal["pixels", "features", "payload", "frame", "picture"]


@dataclass(frozen=True)
class Packing:
    """How to store pictures. A size of None keeps the picture's own."""

    height: int | None = None
    width: int | None = None
    channels: int | None = None
    storage: Storage = "raw"

    def fit(self, picture: Picture) -> Picture:
        height, width, channels = picture.shape
        return fitted(picture, self.height or height, self.width or width, self.channels or channels)


@dataclass(frozen=True, eq=False)
class RoundTrip:
    features: Features
    picture_feature: str
    framed: bytes
    decoded: Picture
    writing: tuple[tuple[Piece, WalkStep], ...]
    reading: tuple[tuple[Piece, WalkStep], ...]


def round_trip(picture: Picture, label: int | None, storage: Storage) -> RoundTrip:
    features = picture_features(picture, label, storage)
    name, content = next((name, values[0]) for name, values in features.items() if isinstance(values[0], bytes))
    payload = pack_example(features)
    decoding = _reshaping(picture) if storage == "raw" else _decoding(content, storage)
    writing = tuple(_writing(features, content, payload, storage))
    reading = (*_reading(features, name, content, payload), *decoding)
    return RoundTrip(features, name, frame(payload), np.asarray(reading[-1][1].result), writing, reading)


@dataclass(frozen=True)
class Packed:
    content: bytes
    report: tuple[Text, ...]  # what is in it, and what isn't


def packed(file: DataFile, packing: Packing, most_mb: float = MAX_FILE_BYTES // MB) -> Packed:
    """Return a file's pictures as a TFRecord, as many as can be uploaded again."""
    output, count, blank = io.BytesIO(), 0, 0
    for example in islice(file.examples, MOST_SAVED):
        pause()
        picture = example.whole_picture()
        if picture is None:
            blank += 1
            continue
        features = picture_features(packing.fit(picture), example.label, packing.storage)
        if example.class_name:
            features["class_name"] = [str(example.class_name).encode(errors="replace")]
        record = frame(pack_example(features))
        if output.tell() + len(record) >= most_mb * _MB:
            break
        output.write(record)
        count += 1
    total = len(file.examples)
    report = [Text("The download holds {count:,} of the {total:,} records.", count=count, total=total)]
    if blank:
        report.append(Text("Left out for having no sound picture: {count:,}.", count=blank))
    if count + blank < total:
        words = {"count": MOST_SAVED, "size": most_mb}
        report.append(Text("It stops at {count:,} records or {size} MB. Smaller pictures or JPEG take less.", **words))
    return Packed(output.getvalue(), tuple(report))


def _writing(features: Features, content: bytes, payload: bytes, storage: Storage) -> Iterator[tuple[Piece, WalkStep]]:
    if storage == "raw":
        code = "pixels = picture.tobytes()"
        why = Text(
            "The picture becomes {size:,} bytes, pixel by pixel. They carry no shape and no type, "
            "so the shape has to be stored beside them.",
            size=len(content),
        )
    else:
        code = f'pixels = Path("picture.{storage.lower()}").read_bytes()'
        why = Text(
            "As a {storage} file the picture takes {size:,} bytes, and they include its shape.",
            storage=storage,
            size=len(content),
        )
    yield "pixels", WalkStep(Text("bytes"), code, "pixels", content, why)

    lines = ["example = tf.train.Example()", "feature = example.features.feature"]
    for name, (value,) in features.items():
        kind, spelled = ("bytes_list", "pixels") if isinstance(value, bytes) else ("int64_list", str(value))
        lines.append(f'feature["{name}"].{kind}.value.append({spelled})')
    lines.append("payload = example.SerializeToString()")
    why = Text(
        "A tf.train.Example maps names to lists of integers, floats or bytes. "
        "The names, and protobuf's tags and lengths, bring it to {size:,} bytes.",
        size=len(payload),
    )
    yield "payload", WalkStep("Example", "\n".join(lines), "payload", payload, why)

    code = (
        'with tf.io.TFRecordWriter("pictures.tfrecord") as writer:\n    writer.write(payload)\n'
        'record = Path("pictures.tfrecord").read_bytes()'
    )
    why = Text(
        "The writer adds a frame of 16 bytes: the length, a checksum of the length, and a checksum of the payload. "
        "A TFRecord file is just such records, one after another."
    )
    yield "frame", WalkStep("write", code, "record", frame(payload), why)


def _reading(features: Features, name: str, content: bytes, payload: bytes) -> Iterator[tuple[Piece, WalkStep]]:
    code = 'queue = tf.train.string_input_producer(["pictures.tfrecord"])\nkey, value = tf.TFRecordReader().read(queue)'
    why = Text(
        "The reader learns the length from the frame, so records may differ in size. "
        "It checks both checksums, and hands over the payload as one string."
    )
    yield "payload", WalkStep("read", code, "value", payload, why)

    kinds = {key: "tf.string" if key == name else "tf.int64" for key in features}
    wanted = "".join(f'    "{key}": tf.FixedLenFeature([], {kind}),\n' for key, kind in kinds.items())
    code = f'parsed = tf.parse_single_example(value, {{\n{wanted}}})\npixels = parsed["{name}"]'
    why = Text("parse_single_example finds each feature by its name and type. Both must be as they were written.")
    yield "features", WalkStep("parse", code, "pixels", content, why)


def _reshaping(picture: Picture) -> Iterator[tuple[Piece, WalkStep]]:
    why = Text(
        "decode_raw reads the string as {count:,} numbers. The type must be the one written.", count=picture.size
    )
    yield "pixels", WalkStep("decode_raw", "flat = tf.decode_raw(pixels, tf.uint8)", "flat", picture.reshape(-1), why)

    code = 'shape = [parsed["height"], parsed["width"], parsed["depth"]]\nimage = tf.reshape(flat, shape)'
    why = Text(
        "Here reshape alone is right. These bytes were written pixel by pixel, not plane by plane as in CIFAR, "
        "so there is nothing to transpose."
    )
    yield "picture", WalkStep("reshape", code, "image", picture, why)


def _decoding(content: bytes, storage: Storage) -> Iterator[tuple[Piece, WalkStep]]:
    from pipeline_sim.formats.pictures import decode_picture  # Pillow, which only a server has

    if storage == "PNG":
        name, options = "decode_png", ""
        why = Text("decode_png finds the shape in the file, and gives back every value exactly. decode_raw would not.")
    else:
        name, options = "decode_jpeg", ', dct_method="INTEGER_ACCURATE"'
        why = Text(
            "decode_jpeg finds the shape in the file. JPEG is lossy and has no alpha channel, "
            "so the values come back close to the original, but not equal."
        )
    yield "picture", WalkStep(name, f"image = tf.image.{name}(pixels{options})", "image", decode_picture(content), why)

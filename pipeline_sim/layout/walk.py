"""The walk-through: twelve numbers, then one real record, then a batch."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.file_format import PIXEL_BYTES
from pipeline_sim.core.words import Text
from pipeline_sim.formats.cifar import PLANES
from pipeline_sim.layout.cifar_records import CifarRecords
from pipeline_sim.layout.dialects import TENSORFLOW, TORCH, Dialect
from pipeline_sim.layout.index_map import (
    NCHW_TO_NHWC,
    NHWC_TO_NCHW,
    PLANES_TO_PIXELS,
    IndexMap,
    arranged,
    cifar_picture,
)
from pipeline_sim.layout.walk_step import WalkStep

BATCH_SIZE = 4
# What a step leaves on the stage. "bytes" aren't yet divided into label and planes.
Sight = Literal["bytes", "file", "scrambled", "planes", "picture", "nhwc", "nchw", "back", "channels_last"]


@dataclass(frozen=True, eq=False)
class Scene:
    """Some bytes, their two layouts, and the steps that lead from one to the other."""

    values: NDArray[np.uint8]
    channels_first: IndexMap
    channels_last: IndexMap
    steps: tuple[tuple[Sight, WalkStep], ...]
    starts: tuple[int, ...] = (0,)  # where in the file each of its records begins


def twelve_numbers(library: Dialect) -> Scene:
    numbers = np.arange(1, 13, dtype=np.uint8)
    planes, picture = arranged((3, 2, 2)), arranged((3, 2, 2), PLANES_TO_PIXELS)
    start = WalkStep(
        Text("12 numbers"),
        f"flat = {library.twelve}",
        "flat",
        numbers,
        Text(
            "A 2 × 2 picture, stored as CIFAR stores one: all four reds, then the greens, then the blues. "
            "A screen wants red, green and blue together for each pixel. Press Play."
        ),
    )
    scramble = WalkStep(
        Text("reshape alone"),
        f"wrong = {library.spell('reshape', 'flat', (2, 2, 3))}",
        "wrong",
        numbers[arranged((2, 2, 3))],
        Text(
            "Reshape never reorders values. It only cuts them into groups, so the first pixel gets 1, 2 and 3: "
            "three reds. The shape is right and the picture is wrong."
        ),
    )
    reshape = WalkStep(
        "reshape",
        f"planes = {library.spell('reshape', 'flat', (3, 2, 2))}",
        "planes",
        numbers[planes],
        Text("Start again, with the shape that the numbers really have: one plane for each colour, 2 high and 2 wide."),
    )
    transpose = WalkStep(
        library.transpose_name,
        f"image = {library.spell('permute', 'planes', PLANES_TO_PIXELS)}",
        "image",
        numbers[picture],
        Text(
            "{transpose} does reorder: (channel, height, width) becomes (height, width, channel). Each pixel takes "
            "one value from each plane, so the first gets 1, 5 and 9.",
            transpose=library.transpose_name,
        ),
    )
    steps: tuple[tuple[Sight, WalkStep], ...]
    steps = ("file", start), ("scrambled", scramble), ("planes", reshape), ("picture", transpose)
    return Scene(numbers, planes, picture, steps)


def one_record(records: CifarRecords, library: Dialect) -> Scene:
    record, skipped = records.record(records.chosen), records.cifar.label_bytes
    data = np.frombuffer(record, np.uint8)
    planes, picture = arranged(PLANES, start=skipped), cifar_picture(skipped)
    if library is TENSORFLOW:
        code = f"reader = tf.FixedLengthRecordReader({len(record)})\nkey, value = reader.read(filename_queue)"
    else:
        code = f"file.seek({records.chosen} * {len(record)})\nvalue = file.read({len(record)})"
    read = WalkStep(
        "read",
        code,
        "value",
        record,
        Text(
            "Now a real record. The reader cuts {size:,} bytes from the file, starting at byte {offset:,}, and hands "
            "them over as one string. It knows nothing about pictures.",
            size=len(record),
            offset=records.chosen * len(record),
        ),
    )
    decode = WalkStep(
        library.decode_name,
        f"data = {library.decode}",
        "data",
        data,
        Text(
            "{decode} reads each byte as a number from 0 to 255, drawn here from black to white. Nothing moves.",
            decode=library.decode_name,
        ),
    )
    cut = WalkStep(
        "slice",
        f"label = data[{skipped - 1}]\nflat = data[{skipped}:]",
        "flat",
        data[skipped:],
        Text(
            "Byte {at} of the record is the label: {label}. After it come 1,024 reds, 1,024 greens and 1,024 blues.",
            at=skipped - 1,
            label=records.label(records.chosen),
        ),
    )
    reshape = WalkStep(
        "reshape",
        f"planes = {library.spell('reshape', 'flat', PLANES)}",
        "planes",
        data[planes],
        Text("Cut into rows of 32, the same values in the same order make three planes: (channel, height, width)."),
    )
    transpose = WalkStep(
        library.transpose_name,
        f"image = {library.spell('permute', 'planes', PLANES_TO_PIXELS)}",
        "image",
        data[picture],
        Text(
            "Each pixel takes one value from each plane: (height, width, channel). No byte has moved: "
            "{library} only notes that a pixel's colours lie 1,024 apart, and there is the picture.",
            library=library.title,
        )
        if library.has_strides
        else Text(
            "Each pixel takes one value from each plane: (height, width, channel). "
            "Values that lay 1,024 bytes apart are now neighbours, and there is the picture."
        ),
    )
    cast = WalkStep(
        "cast",
        f"image = {library.spell('cast', 'image')}",
        "image",
        data[picture].astype(np.float32),
        Text(
            "A network computes with floats. Cast keeps every value and its place, and doesn't scale them. "
            "Each now takes 4 bytes: {size:,} in all.",
            size=4 * PIXEL_BYTES,
        ),
    )
    steps: tuple[tuple[Sight, WalkStep], ...] = (
        ("bytes", read),
        ("bytes", decode),
        ("file", cut),
        ("planes", reshape),
        ("picture", transpose),
        ("picture", cast),
    )
    return Scene(data, planes, picture, steps, (records.start(records.chosen),))


def one_batch(records: CifarRecords, library: Dialect) -> Scene:
    size = records.cifar.record_bytes
    data = records.between(records.chosen * size, (records.chosen + BATCH_SIZE) * size)
    nchw = arranged((BATCH_SIZE, size))[:, records.cifar.label_bytes :].reshape(BATCH_SIZE, *PLANES)
    nhwc = nchw.transpose(NCHW_TO_NHWC)
    if library is TENSORFLOW:
        code = f"nhwc, labels = tf.train.batch([image, label], batch_size={BATCH_SIZE})"
    else:
        code = f"nhwc = {'torch' if library is TORCH else 'np'}.stack(images[:{BATCH_SIZE}])"
    stack = WalkStep(
        "NHWC",
        code,
        "nhwc",
        data[nhwc].astype(np.float32),
        Text(
            "A batch stacks the pictures along a new first axis, called N. TensorFlow's models expect "
            "(batch, height, width, channel), or NHWC for short."
        ),
    )
    transpose = WalkStep(
        "NCHW",
        f"nchw = {library.spell('permute', 'nhwc', NHWC_TO_NCHW)}",
        "nchw",
        data[nchw].astype(np.float32),
        Text(
            "PyTorch's models expect (batch, channel, height, width), or NCHW: each picture as three planes, as in "
            "the file. The channel axis moves from last to second."
        ),
    )
    back = WalkStep(
        Text("back to NHWC"),
        f"nhwc = {library.spell('permute', 'nchw', NCHW_TO_NHWC)}",
        "nhwc",
        data[nhwc].astype(np.float32),
        Text(
            "To draw such a batch, send the channel axis last again: (batch, channel, height, width) becomes "
            "(batch, height, width, channel). A reshape would give the same shape, and scrambled pictures."
        ),
    )
    channels_last = WalkStep(
        "channels_last",
        f"batch = {TORCH.spell('channels_last', 'nchw')}",
        "batch",
        data[nchw].astype(np.float32),
        Text(
            "PyTorch's channels_last keeps the shape NCHW, so the model needs no change. It only stores each pixel's "
            "colours side by side, which can be faster. permute is the opposite: a new shape, and the same memory."
        ),
        only_in=TORCH,
    )
    steps: tuple[tuple[Sight, WalkStep], ...]
    steps = ("nhwc", stack), ("nchw", transpose), ("back", back), ("channels_last", channels_last)
    starts = tuple(records.start(records.chosen + at) for at in range(BATCH_SIZE))
    return Scene(data, nchw, nhwc, steps, starts)

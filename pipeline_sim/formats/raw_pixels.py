"""Raw values as a picture. They carry no shape, order or range, so those are stated, given, or guessed aloud."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.datafile import DataFile, OptionName, PixelOrder, Shape
from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import Text
from pipeline_sim.formats.limits import check_pixels
from pipeline_sim.formats.options import Options
from pipeline_sim.formats.pictures import CHANNELS, as_bytes, value_range
from pipeline_sim.formats.png import Picture

SAMPLED = 16  # records that decide for a whole file
SMALLEST_SIDE = 8  # below this, pixels are no evidence, and a square may well be something else
CLEARLY_SMOOTHER = 0.8
PixelValues = NDArray[Any]


@dataclass(frozen=True)
class Stated:
    """What a file says about its pixels."""

    sizes: tuple[int, ...] = ()
    in_order: bool = True  # of storage. A height, a width and a depth that are listed apart say nothing of that.


@dataclass(frozen=True)
class Arrangement:
    shape: Shape | None = None
    stored: PixelOrder = "HWC"
    black_to_white: tuple[float, float] = (0, 255)
    notes: tuple[Text, ...] = ()
    options: frozenset[OptionName] = frozenset()  # those that would change it

    def picture(self, values: PixelValues) -> Picture | None:
        return None if self.shape is None else as_bytes(_pixels(values, self.shape, self.stored), *self.black_to_white)

    def describe(self, file: DataFile) -> DataFile:
        stored = self.stored if self.shape else None
        return replace(
            file, shape=self.shape, stored=stored, notes=(*file.notes, *self.notes), options=file.options | self.options
        )


def parse_shape(typed: str) -> tuple[int, ...]:
    """Read a height, a width and perhaps a channel count, first or last, however they are separated."""
    parts = typed.lower().translate(str.maketrans(dict.fromkeys("x×*,，;[]()", " "))).split()
    sizes = tuple(int(part) if part.isdecimal() and len(part) < 9 else 0 for part in parts)
    if 0 in sizes or _shape_and_order(sizes, math.prod(sizes)) is None:
        raise InputError(
            Text(
                "{typed} isn't a height, a width and 1, 3 or 4 channels, such as 32, 32, 3 or 3, 32, 32.",
                typed=quoted(typed),
            )
        )
    return sizes


def square(count: int) -> Shape | None:
    shapes = ((side := math.isqrt(count // depth), side, depth) for depth in (3, 1))
    return next((shape for shape in shapes if math.prod(shape) == count and shape[0] >= SMALLEST_SIDE), None)


def arrange(samples: Sequence[PixelValues], stated: Stated, options: Options) -> Arrangement:
    """Work out how records of one size and type make pictures."""
    count, dtype = samples[0].size, samples[0].dtype
    sizes = stated.sizes or options.shape or square(count) or ()
    asks: frozenset[OptionName] = frozenset() if stated.sizes else frozenset({"shape"})
    found = _shape_and_order(sizes, count)
    if found is None:
        words = {"count": count, "dtype": dtype.name, "shape": list(sizes)}
        note = Text("No shape is stated for the {count:,} {dtype} values, so no picture is shown. Give one.", **words)
        if sizes:
            note = Text(
                "{count:,} {dtype} values don't make a picture of shape {shape} with 1, 3 or 4 channels, "
                "so none is shown. Were they written as another type? float32 takes 4 bytes a value.",
                **words,
            )
        return Arrangement(notes=(note,), options=asks)
    shape, stored = found
    check_pixels(shape[1], shape[0])
    notes = []
    if not stated.sizes and not options.shape:
        notes.append(
            Text(
                "No shape is stated, so {count:,} values are shown as {shape}: a guess.", count=count, shape=list(shape)
            )
        )
    black, white = (0, 255) if dtype == np.uint8 else value_range(np.concatenate(samples))
    if dtype != np.uint8:
        words = {"dtype": dtype.name, "black": black, "white": white}
        notes.append(Text("The values are read as {dtype}, with {black:g} as black and {white:g} as white.", **words))
    if shape[2] > 1:
        asks |= {"stored"}
        if options.stored:
            stored = options.stored
        elif stored == "HWC" and _look_like_planes([as_bytes(values, black, white) for values in samples], shape):
            if stated.sizes and stated.in_order:
                notes.append(Text("The stated shape has the channels last, but the values look like planes first."))
            else:
                stored = "CHW"
                notes.append(Text("The values are smoother as planes first, as in CIFAR, and are shown so: a guess."))
    return Arrangement(shape, stored, (black, white), tuple(notes), asks)


def _shape_and_order(sizes: tuple[int, ...], count: int) -> tuple[Shape, PixelOrder] | None:
    if len(sizes) == 2 and all(sizes):
        sizes = (*sizes, count // (sizes[0] * sizes[1]))
    if len(sizes) != 3 or math.prod(sizes) != count:
        return None
    if sizes[2] in CHANNELS:
        return (sizes[0], sizes[1], sizes[2]), "HWC"
    return ((sizes[1], sizes[2], sizes[0]), "CHW") if sizes[0] in CHANNELS else None


def _pixels(values: PixelValues, shape: Shape, stored: PixelOrder) -> PixelValues:
    height, width, depth = shape
    return values.reshape(shape) if stored == "HWC" else values.reshape(depth, height, width).transpose(1, 2, 0)


def _look_like_planes(samples: Sequence[Picture], shape: Shape) -> bool:
    """Neighbouring pixels of a real picture are alike. Read in the wrong order, they are much less so."""

    def roughness(stored: PixelOrder) -> int:
        pictures = (_pixels(values, shape, stored).astype(np.int16) for values in samples)
        return sum(int(np.abs(np.diff(picture, axis=axis)).sum()) for picture in pictures for axis in (0, 1))

    return min(shape[:2]) >= SMALLEST_SIDE and roughness("CHW") < CLEARLY_SMOOTHER * roughness("HWC")

"""The encoded pictures of one file. Each is decoded only when it is looked at, at the size needed, and once."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from pipeline_sim.core.datafile import DataFile, Example, Shape
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text
from pipeline_sim.formats.limits import LONGEST_SIDE
from pipeline_sim.formats.pictures import decode_picture, ends_whole, header_of
from pipeline_sim.formats.png import Picture

PREVIEW_SIDE = 128  # twice the largest tile
PREVIEWS_KEPT = 1_500  # as many as the stage draws


def previews_size(file: DataFile) -> int:
    """Return about how many bytes a file's previews can come to. Raw pixels need none."""
    if file.stored or not file.shape:
        return 0
    height, width, channels = file.shape
    return min(len(file.examples), PREVIEWS_KEPT) * min(height, PREVIEW_SIDE) * min(width, PREVIEW_SIDE) * channels


class Album:
    """`content_of` returns a record's picture file. Photographs are shown `upright`, and TensorFlow's data is not."""

    def __init__(self, content_of: Callable[[int], bytes], upright: bool = False) -> None:
        self._content_of = content_of
        self._upright = upright
        self._preview = lru_cache(PREVIEWS_KEPT)(partial(self._decode, PREVIEW_SIDE))
        self._enlarged = lru_cache(1)(partial(self._decode, LONGEST_SIDE))
        self._shape: Shape | None = None
        self._counts = dict.fromkeys(("large", "turned", "frames", "damaged"), 0)
        self._first_damage: Text | None = None

    def check(self, index: int, content: bytes, counted: bool = True) -> Text | None:
        """Note a picture, and return any damage that shows. One that is then left out isn't `counted`."""
        try:
            shape, orientation, frames = header_of(content)
            damage = None if ends_whole(content) else self._preview(index)
        except InputError as error:
            damage = error.args[0]
        if isinstance(damage, Text):
            if not self._counts["damaged"]:
                self._first_damage = Text("{name}: {what}", name=index, what=damage)
            self._counts["damaged"] += counted
            return damage
        sideways = self._upright and orientation in range(5, 9)
        self._shape = self._shape or ((shape[1], shape[0], shape[2]) if sideways else shape)
        self._counts["large"] += max(shape[:2]) > LONGEST_SIDE
        self._counts["turned"] += self._upright and orientation in range(2, 9)
        self._counts["frames"] += frames
        return None

    def illustrate(self, example: Example, index: int) -> Example:
        preview = self._preview(index)
        if isinstance(preview, Text):
            return replace(example, damage=preview)
        shrunk = max(preview.shape[:2]) == PREVIEW_SIDE
        return replace(example, picture=preview, enlarge=partial(self._whole, index) if shrunk else None)

    def describe(self, file: DataFile) -> DataFile:
        """Add the first picture's shape, and one note for each thing that was found, however many pictures have it."""
        counts = self._counts
        notes = {
            "large": Text("Pictures shrunk to {side:,} pixels: {count:,}.", count=counts["large"], side=LONGEST_SIDE),
            "turned": Text(
                "Pictures turned as their EXIF tag says: {count:,}. TensorFlow's decoders ignore that tag.",
                count=counts["turned"],
            ),
            "frames": Text("Pictures of which only the first frame is shown: {count:,}.", count=counts["frames"]),
            "damaged": Text(
                "Pictures that can't be shown: {count:,}. The first is record {first}",
                count=counts["damaged"],
                first=self._first_damage,
            ),
        }
        found = (note for kind, note in notes.items() if counts[kind])
        return replace(file, shape=file.shape or self._shape, notes=(*file.notes, *found))

    def _whole(self, index: int) -> Picture:
        picture = self._enlarged(index)
        if isinstance(picture, Text):
            raise InputError(picture)
        return picture

    def _decode(self, longest: int, index: int) -> Picture | Text:
        try:
            return decode_picture(self._content_of(index), longest, self._upright)
        except InputError as error:
            damage: Text = error.args[0]
            return damage

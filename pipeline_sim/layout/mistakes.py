"""The usual ways to misread a picture. None of them raises an error, so each has to be recognised by its picture."""

from dataclasses import dataclass, replace

from pipeline_sim.core.file_format import PIXEL_BYTES
from pipeline_sim.core.words import Text
from pipeline_sim.formats import samples
from pipeline_sim.formats.cifar import CIFAR10, CIFAR100, PLANES, Cifar
from pipeline_sim.layout.cifar_records import CifarRecords
from pipeline_sim.layout.dialects import TENSORFLOW, Dialect
from pipeline_sim.layout.index_map import PLANES_TO_PIXELS, Axes, IndexMap, arranged

RECORDS_SHOWN = 10


@dataclass(frozen=True)
class Recipe:
    """How a program gets a label and a picture out of a file."""

    record_bytes: int
    label_at: int
    image_at: int
    shape: Axes = PLANES
    perm: Axes = PLANES_TO_PIXELS

    def index_map(self) -> IndexMap:
        """Return the picture as offsets from the start of whatever the reader takes for a record."""
        return arranged(self.shape, self.perm, self.image_at)

    def code(self, library: Dialect) -> list[str]:
        if library is TENSORFLOW:
            read = f"key, value = tf.FixedLengthRecordReader({self.record_bytes}).read(queue)"
        else:
            read = f"value = file.read({self.record_bytes})"
        lines = [
            read,
            f"data = {library.decode}",
            f"label, flat = data[{self.label_at}], data[{self.image_at}:{self.image_at + PIXEL_BYTES}]",
            f"image = {library.spell('reshape', 'flat', self.shape)}",
        ]
        return [*lines, f"image = {library.spell('permute', 'image', self.perm)}"] if self.perm else lines


@dataclass(frozen=True)
class OpenCvRecipe(Recipe):
    """The same picture, saved as a PNG file and read by OpenCV."""

    converts: bool = False

    def index_map(self) -> IndexMap:
        return super().index_map()[:, :, :: 1 if self.converts else -1]

    def code(self, library: Dialect) -> list[str]:
        pixels = "cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)" if self.converts else "bgr"
        return ["import cv2", 'bgr = cv2.imread("picture.png")', f"image = {library.spell('from_numpy', pixels)}"]


def right_recipe(cifar: Cifar) -> Recipe:
    return Recipe(cifar.record_bytes, cifar.label_bytes - 1, cifar.label_bytes)


@dataclass(frozen=True)
class Mistake:
    name: Text
    records: CifarRecords
    recipe: Recipe
    explanation: Text

    @property
    def right(self) -> Recipe:
        if isinstance(self.recipe, OpenCvRecipe):
            return replace(self.recipe, converts=True)
        return right_recipe(self.records.cifar)

    @property
    def drifts(self) -> bool:
        return self.recipe.record_bytes != self.right.record_bytes

    def shown(self) -> range:
        """Return the records to show, from the chosen one on. A very short file is repeated, to let a drift grow."""
        written = max(len(self.records), RECORDS_SHOWN + 1)
        readable = min(written, written * self.right.record_bytes // self.recipe.record_bytes)
        first = min(self.records.chosen, readable - RECORDS_SHOWN)
        return range(first, first + RECORDS_SHOWN)

    def featured(self) -> int:
        """Return the record to enlarge: the chosen one, unless a later one shows more drift."""
        return self.shown()[-1] if self.drifts else self.records.chosen

    def cut(self, recipe: Recipe, index: int) -> bytes:
        """Return what a reader that follows the recipe takes for record `index`."""
        return self.records.between(index * recipe.record_bytes, (index + 1) * recipe.record_bytes).tobytes()

    def label(self, index: int) -> int:
        return self.cut(self.recipe, index)[self.recipe.label_at]

    def label_is_right(self, index: int) -> bool:
        return self.label(index) == self.cut(self.right, index)[self.right.label_at]


def mistakes(records: CifarRecords) -> tuple[Mistake, ...]:
    """Return each mistake, made on these records. One needs CIFAR-100, and takes the sample if they aren't."""
    right = right_recipe(records.cifar)
    size = right.record_bytes
    hundred = records
    if records.cifar != CIFAR100:
        sample = samples.cifar100()
        hundred = CifarRecords(sample, records.chosen % len(sample.examples))
    return (
        Mistake(
            Text("Reshape alone"),
            records,
            replace(right, shape=(32, 32, 3), perm=()),
            Text(
                "Each pixel gets three neighbouring values of one colour. They are nearly equal, so it looks grey. "
                "Three rows now fit side by side, and each colour fills a third of the height: a 3 × 3 grid."
            ),
        ),
        Mistake(
            Text("Height and width swapped"),
            records,
            replace(right, perm=(2, 1, 0)),
            Text(
                "The axes are now (width, height, channel). The colours are right, but the picture is mirrored "
                "about its diagonal. It is square, so its shape is the same and no error is raised."
            ),
        ),
        Mistake(
            Text("Label not skipped"),
            records,
            replace(right, image_at=0),
            Text(
                "The label is taken for the first red value, and pushes every other value along. The picture slides "
                "right, and its right edge wraps round to the left. It looks almost normal, so it often goes unnoticed."
            ),
        ),
        Mistake(
            Text("One byte short"),
            records,
            Recipe(size - 1, right.label_at, right.image_at - 1),
            Text(
                "With record_bytes={size}, record 1 starts 1 byte early, record 2 starts 2 bytes early, and so on. "
                "The pictures drift right, and the labels soon come from the blue plane of the record before.",
                size=size - 1,
            ),
        ),
        Mistake(
            Text("One byte long"),
            records,
            replace(right, record_bytes=size + 1),
            Text(
                "With record_bytes={size}, record 1 starts 1 byte late, record 2 starts 2 bytes late, and so on. "
                "Record 0 is perfect, but then the pictures drift left and the labels are pixel values.",
                size=size + 1,
            ),
        ),
        Mistake(
            Text("CIFAR-100 as CIFAR-10"),
            hundred,
            right_recipe(CIFAR10),
            Text(
                "CIFAR-100 has two label bytes, coarse and fine, so its records have 3,074 bytes. Read as 3,073, "
                "record 0 gives the coarse label. After that the pictures drift and the labels are pixel values."
            ),
        ),
        Mistake(
            Text("BGR taken for RGB"),
            records,
            OpenCvRecipe(size, right.label_at, right.image_at),
            Text(
                "OpenCV gives each pixel as blue, green, red. Most other code expects red first, so red and blue "
                "change places. The shape and the type are the same, so no error is raised."
            ),
        ),
    )

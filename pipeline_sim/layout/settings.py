"""The settings of /layout. Their names and defaults are part of every link."""

from pipeline_sim.core.fields import Choice, Whole
from pipeline_sim.core.link import Settings
from pipeline_sim.core.words import Text
from pipeline_sim.formats.limits import LONGEST_SIDE, MAX_FILES, MAX_RECORDS
from pipeline_sim.formats.tfrecord_writer import Storage
from pipeline_sim.layout import playground

VIEWS = {
    "walk": Text("Steps"),
    "mistakes": Text("Mistakes"),
    "playground": Text("Playground"),
    "tfrecord": Text("TFRecord"),
}
STORAGES: dict[str, Storage] = {"raw": "raw", "png": "PNG", "jpeg": "JPEG"}
_UNCHANGED = Text("Unchanged")

SETTINGS = Settings(
    (
        Choice("view", "walk", VIEWS, label=Text("View")),
        Choice(
            "data",
            "cifar10",
            {"cifar10": Text("CIFAR-10 sample"), "cifar100": Text("CIFAR-100 sample"), "own": Text("My own files")},
            label=Text("Take pictures from"),
        ),
        Whole("file", 0, 0, MAX_FILES - 1, label=Text("File")),
        Whole("record", 0, 0, MAX_RECORDS - 1, label=Text("Record"), hint=Text("Records count from 0.")),
        *playground.FIELDS,
        Choice(
            "encoding",
            "raw",
            {"raw": Text("Raw bytes"), "png": "PNG", "jpeg": "JPEG"},
            label=Text("Store the picture as"),
        ),
        Whole("height", None, 1, LONGEST_SIDE, _UNCHANGED, label=Text("Height")),
        Whole("width", None, 1, LONGEST_SIDE, _UNCHANGED, label=Text("Width")),
        Choice(
            "channels",
            "same",
            {"same": _UNCHANGED, "1": Text("1: grey"), "3": Text("3: RGB"), "4": Text("4: RGB and alpha")},
            label=Text("Channels"),
        ),
    )
)

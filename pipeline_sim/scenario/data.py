"""The settings that say what the records are, in every library's scenario."""

from collections.abc import Sequence

from pipeline_sim.errors import InputError
from pipeline_sim.fields import Choice, Counts, Whole
from pipeline_sim.words import Text, t

MAX_RECORDS = 2_000_000
MAX_WORK = 1_000_000  # records and names that one run may move
HEAVY_WORK = 1500  # from here on, telling every event of a run takes a server more than a moment
MAX_FILES = 2048

FILES = Counts(
    "files", (6, 6), MAX_RECORDS, MAX_FILES, label=Text("Records in each file"), hint=Text("Such as 5, 5, 5.")
)
DATA = Choice(
    "data",
    "cifar10",
    {
        "cifar10": Text("CIFAR-10 pictures"),
        "cifar100": Text("CIFAR-100 pictures"),
        "by_class": Text("CIFAR-10, one class per file"),
        "text": Text("Lines of text"),
        "own": Text("My own files"),
    },
    label=Text("Records"),
    hint=Text("Each set has 20 sample pictures, which repeat if the files need more."),
)
EPOCHS = Whole("epochs", 1, 1, 1000, hint=Text("How many times the training loop goes through the data."))


def check_total(files: Sequence[int | None]) -> None:
    total = sum(count or 0 for count in files)
    if not files:
        raise InputError(t("files is missing. It lists the records in each file, such as [6, 6]."))
    if total > MAX_RECORDS:
        raise InputError(t("files holds {total:,} records. The limit is {limit:,}.", total=total, limit=MAX_RECORDS))

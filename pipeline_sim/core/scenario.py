"""What every library's scenario has: the files, what their records are, and limits on size."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any, ClassVar, NamedTuple

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Choice, Counts, Whole
from pipeline_sim.core.words import Text, t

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


class BaseScenario(ABC):
    """One input pipeline and the loop that consumes it. Each library's is a frozen dataclass of settings."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    library: ClassVar[str]  # its name in links and files
    sorts_files: ClassVar[bool] = False  # it reads files in the order of their names

    files: tuple[int | None, ...]  # the records in each, or None for a file that is missing
    data: str
    damaged_record: int | None = None  # a setting only where the library's reader is shown failing

    @property
    def total(self) -> int:
        return sum(count or 0 for count in self.files)

    @property
    @abstractmethod
    def reads_files(self) -> bool:
        """Whether the records come from files, and not from memory."""

    @property
    def list_length(self) -> int:
        """How many names or indices are shuffled in an epoch without a step on the stage."""
        return 0

    def text_name(self, file: int) -> str:
        """Name a sample file of text. Letters keep their order when sorted, where test10 would come before test2."""
        return letter(file)


class Size(NamedTuple):
    """What a scenario is scaled to."""

    files: tuple[int | None, ...]
    batch_size: int
    most_epochs: int = EPOCHS.high
    small: bool = False  # few enough threads, workers and ranks to watch, too

    @property
    def total(self) -> int:
        return sum(count or 0 for count in self.files)


def even_files(records: int, files: int) -> tuple[int, ...]:
    return tuple(records // files + (number < records % files) for number in range(files))


def letter(file: int) -> str:
    """Return a, b, ... z, aa, ab, ..."""
    rest, last = divmod(file, len(ascii_lowercase))
    return (letter(rest - 1) if rest else "") + ascii_lowercase[last]


def check_total(files: Sequence[int | None]) -> None:
    total = sum(count or 0 for count in files)
    if not files:
        raise InputError(t("files is missing. It lists the records in each file, such as [6, 6]."))
    if total > MAX_RECORDS:
        raise InputError(t("files holds {total:,} records. The limit is {limit:,}.", total=total, limit=MAX_RECORDS))

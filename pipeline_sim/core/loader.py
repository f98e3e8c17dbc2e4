"""What every loader has in common."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core import lab_limits
from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Field, Switch, Whole, check_settings, declared, setting
from pipeline_sim.core.file_format import TFRECORDS, FileFormat
from pipeline_sim.core.findings.deliveries import TRAIN, Deliveries
from pipeline_sim.core.records import Labels, no_labels
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import Text, t

SEED = Whole("seed", 1, 0, 2**64 - 1, label=Text("Seed"), hint=Text("Another seed gives another random order."))
EPOCHS = Whole("epochs", 1, 1, lab_limits.EPOCHS, label=Text("Epochs"), hint=Text("Passes over all the data."))
BATCH_SIZE = Whole(
    "batch_size", 32, 1, lab_limits.BUFFER, label=Text("Batch size"), hint=Text("Records in one training step.")
)
SEEDED = Switch(
    "seeded", True, label=Text("Use the seed"), hint=Text("Without a seed, each real run gives another order.")
)
SHUFFLE_FILES = Switch(
    "shuffle_files", False, label=Text("Shuffle the file names"), hint=Text("Open the files in a new order each epoch.")
)
BUFFER_HINT = Text("Records held in memory. Each one that leaves is picked at random from among them.")
READERS_HINT = Text("Files that are read side by side.")


@dataclass(frozen=True, eq=False)
class Order:
    """What a loader hands to the trainer, all epochs one after another."""

    records: Integers  # numbered from 0 across the files in listed order
    epochs: NDArray[np.uint8]  # the epoch in which each was read
    read_first: int  # records read from disk before the first batch is ready
    table: Deliveries | None = None  # where there may be ranks, workers or a validation split, all that was delivered

    @classmethod
    def of(cls, table: Deliveries, read_first: int) -> Self:
        """Take the training batches, step by step. Where an epoch repeats the data, each pass counts as an epoch."""
        passes = [table.record[table.in_training_order(rows)] for rows in table.passes(TRAIN)]
        epochs = np.arange(len(passes)).clip(max=255).astype(np.uint8).repeat([len(each) for each in passes])
        return cls(np.concatenate([table.record[:0], *passes], dtype=np.int32), epochs, read_first, table)

    @classmethod
    def of_tickets(cls, tickets: Integers, total: int, read_first: int) -> Self:
        epochs = tickets // total
        return cls(tickets - epochs * total, epochs.astype(np.uint8), read_first)


@dataclass(frozen=True, kw_only=True)
class Loader(ABC):
    """A library's input pipeline with its settings, which have the library's own names."""

    name: ClassVar[str]  # in JSON and in links
    title: ClassVar[Text | str]
    version: ClassVar[str] = ""  # the release whose order it matches
    buffer_setting: ClassVar[str] = ""  # the attribute that sizes the shuffle buffer, if there is one
    readers_setting: ClassVar[str] = ""  # the attribute that says how many files are read side by side
    capacity_setting: ClassVar[str] = ""  # the attribute that limits the buffer, where that is another one
    readers_race: ClassVar[bool] = False  # nothing makes them take turns
    own_batches: ClassVar[bool] = False  # it spells out its batches, so that `batch_size` is not used
    spelled: ClassVar[tuple[str, ...]] = ()  # settings that JSON gives as text, as a link does
    main_settings: ClassVar[tuple[str, ...]] = ()  # those to keep in view, beside the buffer's size

    seed: int = setting(SEED)
    epochs: int = setting(EPOCHS)
    batch_size: int = setting(BATCH_SIZE)

    def __post_init__(self) -> None:
        check_settings(self)

    @classmethod
    def fields(cls) -> dict[str, Field]:
        return declared(cls)

    def deliver(self, files: Sequence[int], labels: Labels = no_labels) -> Order:
        """Run over files with these numbers of records."""
        sizes = lab_limits.checked_files(files, self.epochs)
        if not sizes.any():
            raise InputError(t("files must hold at least one record."))
        self._check_work(sizes)
        return self._deliver(sizes, labels)

    def _check_work(self, files: Integers) -> None:
        """Refuse at once a run that would take long, however few its records."""
        lab_limits.check_opened(len(files), self.epochs)

    @abstractmethod
    def _deliver(self, files: Integers, labels: Labels) -> Order: ...

    def scenario(self, files: Sequence[int]) -> BaseScenario | None:
        """Return the same pipeline as the stage describes it, if the stage has this library."""
        return None

    def unused(self) -> tuple[str, ...]:
        """Return the settings that the others leave without a meaning."""
        return ()

    @abstractmethod
    def memory(self, records: int, record_bytes: int) -> int:
        """Return the most bytes that shuffling holds at once, for data of this size."""

    def code(self, files: Sequence[int] = (), reader: FileFormat = TFRECORDS) -> str:
        """Return Python that reads `paths` with the real library and calls `train(batch)`. Baselines have none."""
        return ""

    @property
    def why_inexact(self) -> Text | None:
        """Say why the real library may give another order for the same seed, if it may."""
        return None

    @property
    def fidelity(self) -> Text:
        if self.why_inexact:
            return Text(
                "{version} may give another order, because {reason}.", version=self.version, reason=self.why_inexact
            )
        return Text("{version} gives exactly this order.", version=self.version)

    @property
    def epochs_overlap(self) -> bool:
        return False

    @property
    def shuffles_files(self) -> bool:
        return False

    @property
    def sorts_names(self) -> bool:
        """Whether it sorts the files' names as text, whatever order they are listed in."""
        return False

    @property
    def keeps_order(self) -> bool:
        """Whether it is meant not to shuffle, as for evaluation."""
        return False

    def holding(self, memory: str) -> str:
        """Say in Markdown what takes the memory. Only a loader without a `buffer_setting` needs to."""
        return ""

    def remark(self, records: int) -> str:
        """Say what a reader of its settings might get wrong."""
        return ""

    def is_full_shuffle(self, records: int) -> bool:
        """Say whether every order of this many records is equally likely."""
        waiting = records * (self.epochs if self.epochs_overlap else 1)
        return bool(self.buffer_setting) and getattr(self, self.buffer_setting) >= waiting

    def changed(self, **settings: Any) -> Self:
        return dataclasses.replace(self, **settings)

    def mended(self) -> "Loader":
        """Return the nearest set-up whose only possible fault is too small a buffer."""
        return self

    def with_buffer(self, size: int) -> Self:
        return self.changed(**{self.buffer_setting: size})

    def squeezed(self, most: int) -> Self:
        """Give up any spare room that would take it past `most` records."""
        return self

    def least_lucky(self) -> Self:
        """Return the set-up that mixes as this one does when its threads race at their worst."""
        return self

    def paces(self) -> dict[Text, Self]:
        """Return it with each trainer that makes a difference to what `capacity_setting` does."""
        return {}

    def key_settings(self) -> list[str]:
        """Return those that decide the mixing, as its code spells them."""
        names = (self.buffer_setting, self.capacity_setting, self.readers_setting)
        return [f"{name}={getattr(self, name)}" for name in names if name]

    def with_readers(self, readers: int) -> Self:
        """Read this many files side by side, in a shuffled order."""
        return self.changed(**{self.readers_setting: readers})


class ScenarioLoader(Loader):
    """A scenario without its data. Each setting that the scenario declares becomes one of this class."""

    kind: ClassVar[type[BaseScenario]]
    renamed: ClassVar[Mapping[str, str]] = {}  # the scenario's name -> the one in the lab's links and files
    adjusted: ClassVar[Mapping[str, Mapping[str, Any]]] = {}  # the scenario's name -> another default or hint
    left_out: ClassVar[tuple[str, ...]] = ()  # settings that the subclass works out from ones of its own

    def __init_subclass__(cls) -> None:
        for name, own_name in cls._names().items():
            if own_name not in Loader.fields():
                field = declared(cls.kind)[name]
                changes = {"name": own_name, **cls.adjusted.get(name, {})}
                cls.__annotations__[own_name] = Any
                setattr(cls, own_name, setting(dataclasses.replace(field, **changes)))
        dataclass(frozen=True, kw_only=True)(cls)

    if TYPE_CHECKING:

        def __init__(self, **settings: Any) -> None: ...

        def __getattr__(self, setting: str) -> Any: ...

    @classmethod
    def _names(cls) -> dict[str, str]:
        taken = (name for name in declared(cls.kind) if name not in ("files", "data", *cls.left_out))
        return {name: cls.renamed.get(name, name) for name in taken}

    @classmethod
    def of(cls, scenario: Any) -> Self:
        return cls(**cls._settings_of(scenario))

    @classmethod
    def _settings_of(cls, scenario: Any) -> dict[str, Any]:
        return {own_name: getattr(scenario, name) for name, own_name in cls._names().items()}

    def scenario(self, files: Sequence[int]) -> Any:
        return self.kind(**self._values() | {"files": tuple(files)})

    def _values(self) -> dict[str, Any]:
        return {name: getattr(self, own_name) for name, own_name in self._names().items()}


@dataclass(frozen=True, kw_only=True)
class SingleStream(Loader):
    """A loader whose output is one stream, cut into batches of one size."""

    def _deliver(self, files: Integers, labels: Labels) -> Order:
        total = int(files.sum())
        tickets, read_first = self._tickets(files)
        return Order.of_tickets(tickets, total, min(read_first, total * self.epochs))

    @abstractmethod
    def _tickets(self, files: Integers) -> tuple[Integers, int]:
        """Return the order as tickets (see `file_lists.py`), and how many records the first batch waits for."""

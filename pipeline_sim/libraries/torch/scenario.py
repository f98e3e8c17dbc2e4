"""A PyTorch pipeline: a dataset, a sampler and a DataLoader, on one rank or several."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

from pipeline_sim.core.errors import ImpossibleSettings
from pipeline_sim.core.fields import Choice, Counts, Switch, Weights, Whole, check_settings, setting
from pipeline_sim.core.findings.deliveries import TRAIN, VALIDATION
from pipeline_sim.core.scenario import DATA, EPOCHS, FILES, MAX_RECORDS, BaseScenario, check_total
from pipeline_sim.core.words import Text, t

_SEEDS = (0, 2**63 - 1)
RANDOM_SAMPLERS = ("random", "random_sampler", "replacement", "subset", "weighted")


class Interruption(NamedTuple):
    epoch: int
    trained: int  # batches of that epoch, by the first process
    skipped: int  # batches of that epoch, by the second


@dataclass(frozen=True)
class TorchScenario(BaseScenario):
    """Defaults are PyTorch's, where it has one."""

    library: ClassVar[str] = "torch"

    files: tuple[int, ...] = setting(replace(FILES, longest=20_000))
    data: str = setting(DATA)
    epochs: int = setting(EPOCHS)
    world_size: int = setting(Whole(
        "world_size", 1, 1, 64, hint=Text("Ranks: processes that train together, usually one for each GPU.")
    ))  # fmt: skip

    dataset: str = setting(Choice(
        "dataset", "map", {"map": Text("Map-style: dataset[i]"), "iterable": "IterableDataset"},
        label=Text("Dataset"),
        hint=Text("A map-style dataset gives the record that is asked for. An iterable one can only be read through."),
    ))  # fmt: skip
    split: str = setting(Choice(
        "split", "none",
        {
            "none": Text("Not at all"),
            "records_by_worker": Text("Records, by worker"),
            "files_by_worker": Text("Files, by worker"),
            "records_by_rank": Text("Records, by rank"),
            "records_by_rank_and_worker": Text("Records, by rank and worker"),
            "files_by_rank_and_worker": Text("Files, by rank and worker"),
        },
        label=Text("How it splits its records"),
        hint=Text("Every worker has its own copy of the dataset, and must pick its own share."),
    ))  # fmt: skip
    equal_shares: bool = setting(Switch(
        "equal_shares", False,
        label=Text("Stop at the smallest share"),
        hint=Text("Every worker stops after as many records as the smallest share has, so all ranks take equal steps."),
    ))  # fmt: skip
    validation: int = setting(Whole(
        "validation", 0, 0, MAX_RECORDS,
        label=Text("Records for validation"),
        hint=Text("random_split holds these out, and a second loader goes through them after each epoch."),
    ))  # fmt: skip
    split_seed: int | None = setting(Whole(
        "split_seed", 0, *_SEEDS, Text("no generator"),
        label=Text("random_split's seed"),
        hint=Text("Gives the split random numbers of its own. Without it, the split depends on torch.manual_seed."),
    ))  # fmt: skip
    pad_validation: bool = setting(Switch(
        "pad_validation", True,
        label=Text("DistributedSampler for validation"),
        hint=Text("It repeats a few records, so that every rank gets as many. Switched off, each record is used once."),
    ))  # fmt: skip
    crop: str = setting(Choice(
        "crop", "none",
        {"none": Text("None"), "torch": "torch.randint", "numpy": Text("A NumPy generator on the dataset")},
        label=Text("Random crop"),
        hint=Text("Where the random numbers for cropping each picture come from."),
    ))  # fmt: skip
    augments: str = setting(Choice(
        "augments", "both",
        {
            "both": Text("Both: they share one dataset"),
            "neither": Text("Neither: switched off through val_set"),
            "training": Text("Training only"),
        },
        label=Text("Which split is cropped"),
        hint=Text("The two parts from random_split share one dataset, and so one transform."),
    ))  # fmt: skip

    sampler: str = setting(Choice(
        "sampler", "sequential",
        {
            "sequential": "shuffle=False",
            "random": "shuffle=True",
            "random_sampler": "RandomSampler",
            "replacement": "RandomSampler(replacement=True)",
            "subset": "SubsetRandomSampler",
            "weighted": "WeightedRandomSampler",
            "distributed": "DistributedSampler",
        },
        label=Text("Sampler"),
        hint=Text("It decides the order, by listing the indices to fetch."),
    ))  # fmt: skip
    seed: int | None = setting(
        Whole("seed", None, *_SEEDS, Text("no seed"), hint=Text("With the same seed, the random draws are the same."))
    )
    seeded_by: str = setting(Choice(
        "seeded_by", "manual_seed", {"manual_seed": "torch.manual_seed", "generator": "generator="},
        label=Text("The seed goes to"),
        hint=Text("The global generator, which everything else draws from too, or one that only this loader uses."),
    ))  # fmt: skip
    reseed: bool = setting(Switch(
        "reseed", False, label=Text("Set the seed again each epoch"), hint=Text("Every epoch then has the same order.")
    ))  # fmt: skip
    indices: tuple[int, ...] = setting(Counts(
        "indices", (), MAX_RECORDS, MAX_RECORDS, hint=Text("The indices that it shuffles. Empty means all of them.")
    ))  # fmt: skip
    weights: tuple[float, ...] = setting(Weights(
        "weights", (), 20_000,
        label=Text("Weight of each class"),
        hint=Text("Each file is one class here. Leave it empty for 1 / the class's size, which balances them."),
    ))  # fmt: skip
    weights_for: str = setting(Choice(
        "weights_for", "records", {"records": Text("Each record"), "classes": Text("Each class")},
        label=Text("The sampler gets a weight for"),
        hint=Text("It draws places in its list of weights, and uses them as indices."),
    ))  # fmt: skip
    seed_by_rank: bool = setting(Switch(
        "seed_by_rank", False,
        label=Text("Add the rank to the seed"),
        hint=Text("Ranks with the same seed draw the same records."),
    ))  # fmt: skip
    shuffle: bool = setting(Switch("shuffle", True, hint=Text("Shuffle the indices before sharing them out.")))
    set_epoch: bool = setting(Switch(
        "set_epoch", True, hint=Text("Tells the sampler which epoch it is, which it adds to its seed.")
    ))  # fmt: skip
    sampler_drop_last: bool = setting(Switch(
        "sampler_drop_last", False,
        label=Text("The sampler's drop_last"),
        hint=Text("To give every rank as many records, leave a few out instead of repeating a few."),
    ))  # fmt: skip

    batch_size: int = setting(Whole("batch_size", 1, 1, 10**9, hint=Text("Records in each batch.")))
    drop_last: bool = setting(Switch("drop_last", False, hint=Text("Leave out a last batch that is not full.")))
    num_workers: int = setting(Whole(
        "num_workers", 0, 0, 64, hint=Text("Processes that make batches. With 0, the trainer makes them itself.")
    ))  # fmt: skip
    prefetch_factor: int = setting(Whole(
        "prefetch_factor", 2, 1, 1000, hint=Text("How many batches each worker is asked for in advance.")
    ))  # fmt: skip
    persistent_workers: bool = setting(Switch(
        "persistent_workers", False, hint=Text("Keep the workers, and their copies of the dataset, between epochs.")
    ))  # fmt: skip
    slow_worker: int | None = setting(Whole(
        "slow_worker", None, 0, 63, Text("none"),
        label=Text("A slow worker"),
        hint=Text("The number of a worker that takes three times as long as the others."),
    ))  # fmt: skip
    prepared: bool = setting(Switch(
        "prepared", False, label="accelerator.prepare(loader)",
        hint=Text("Accelerate deals the loader's batches out among the ranks, whatever its sampler has done."),
    ))  # fmt: skip

    stop_after: int | None = setting(Whole(
        "stop_after", None, 1, 10**9, Text("never"),
        label=Text("Stop after this many batches"),
        hint=Text("The process saves a checkpoint and ends. A new process starts from that checkpoint."),
    ))  # fmt: skip
    restores: str = setting(Choice(
        "restores", "epoch",
        {
            "epoch": Text("The epoch"),
            "position": Text("The epoch and the position in it"),
            "everything": Text("Those, and the generator's state"),
        },
        label=Text("The checkpoint holds"),
    ))  # fmt: skip

    def __post_init__(self) -> None:
        check_settings(self)
        check_total(self.files)
        if not self.total:
            raise ImpossibleSettings(t("files must hold at least one record."), {"files": (6, 6)})
        if self.held_out >= self.total:
            message = t("validation must be below the number of records, {total}.", total=self.total)
            raise ImpossibleSettings(message, {"validation": self.total // 3})
        if self.samples_by("subset") and max(self.indices, default=0) >= self.length:
            message = t("indices must be below the length of the dataset, {total}.", total=self.length)
            raise ImpossibleSettings(message, {"indices": ()})
        if self.samples_by("weighted"):
            self._check_weights()

    def _check_weights(self) -> None:
        if self.weights and len(self.weights) != len(self.files):
            message = t("weights must have one number for each of the {count:,} files.", count=len(self.files))
            raise ImpossibleSettings(message, {"weights": (1,) * len(self.files)})
        if not self.weights and 0 in self.files:
            message = t("An empty class can't be balanced, so weights must be given.")
            raise ImpossibleSettings(message, {"weights": (1,) * len(self.files)})
        if self.weights_for == "classes" and len(self.files) > self.length:
            message = t("There are more weights than records, so PyTorch would raise IndexError.")
            raise ImpossibleSettings(message, {"weights_for": "records"})

    @property
    def reads_files(self) -> bool:
        return self.dataset == "iterable"

    @property
    def held_out(self) -> int:
        return 0 if self.reads_files else self.validation

    @property
    def length(self) -> int:
        """How many records the training set has."""
        return self.total - self.held_out

    @property
    def class_weights(self) -> tuple[float, ...]:
        return self.weights or tuple(1 / count for count in self.files)

    @property
    def shards_twice(self) -> bool:
        return self.prepared and self.samples_by("distributed") and self.world_size > 1

    @property
    def sets_epoch(self) -> bool:
        return self.set_epoch or self.shards_twice  # Accelerate calls it

    @property
    def cropped(self) -> tuple[int, ...]:
        """The splits whose pictures are cropped at random."""
        if self.crop == "none":
            return ()
        return (
            {"both": (TRAIN, VALIDATION), "training": (TRAIN,), "neither": ()}[self.augments]
            if self.held_out
            else (TRAIN,)
        )

    @property
    def batches_per_epoch(self) -> int:
        """How many batches a map-style dataset's sampler gives each rank."""
        count = len(self.indices) if self.sampler == "subset" and self.indices else self.length
        if self.sampler == "distributed":
            count = count // self.world_size if self.sampler_drop_last else -(-count // self.world_size)
        return count // self.batch_size if self.drop_last else -(-count // self.batch_size)

    @property
    def interruption(self) -> Interruption | None:
        """Where the first process stops, if it does so before training is over."""
        if self.stop_after is None or self.reads_files or self.shards_twice:
            return None
        if self.stop_after > self.batches_per_epoch * self.epochs:
            return None
        epoch, before = divmod(self.stop_after - 1, self.batches_per_epoch)
        return Interruption(epoch, before + 1, 0 if self.restores == "epoch" else before + 1)

    @property
    def seeds_by_rank(self) -> bool:
        return self.seed_by_rank and self.samples_by("weighted") and self.world_size > 1

    def seed_of(self, rank: int) -> int:
        return (self.seed or 0) + rank * self.seeds_by_rank

    @property
    def persists(self) -> bool:
        return self.persistent_workers and self.num_workers > 0

    @property
    def has_generator(self) -> bool:
        """Whether the seed goes to a generator of the loader's or the sampler's own."""
        return self.samples_by(*RANDOM_SAMPLERS) and self.seeded_by == "generator" and self.seed is not None

    @property
    def seeds_globally(self) -> bool:
        """Whether the program calls torch.manual_seed."""
        return self.seed is not None and not self.has_generator

    def samples_by(self, *samplers: str) -> bool:
        return self.dataset == "map" and self.sampler in samplers

    def intent(self) -> dict[str, Any]:
        """Return what the program means to happen, as keywords for `Deliveries`."""
        weighted = self.samples_by("weighted")
        too_few_weights = weighted and self.weights_for == "classes" and len(self.files) < self.length
        return {
            "augmented": None if self.crop == "none" else self.cropped,
            "padding": self.batch_size * self.world_size**2 * self.shards_twice,
            "weighted": self.files if weighted else (),
            "drawable": len(self.files) if too_few_weights else None,
            "records": self.total,
            "epochs": self.epochs,
            "ranks": self.world_size,
            "in_step": True,
            "workers": self.num_workers if self.reads_files else 0,
            "batch_size": self.batch_size,
        }

    def doubts(self) -> list[str]:
        """Return why real runs differ from each other. With no doubts, the order is exact."""
        order = self.samples_by(*RANDOM_SAMPLERS) and self.seed is None
        split = self.held_out and self.split_seed is None and not self.seeds_globally
        return ["seed"] if order or split else []


def unused(values: Mapping[str, Any]) -> tuple[str, ...]:
    """Return the settings that the others leave without a meaning."""
    sampler = values["sampler"] if values["dataset"] == "map" else None
    splits = bool(sampler and values["validation"])
    ranks = values["world_size"] > 1
    resumes = sampler is not None and not (sampler == "distributed" and ranks and values["prepared"])
    needs = {
        ("split", "equal_shares"): sampler is None,
        ("sampler", "validation"): sampler is not None,
        ("split_seed",): splits,
        ("pad_validation",): splits and sampler == "distributed",
        ("seeded_by",): sampler in RANDOM_SAMPLERS,
        ("augments",): splits and values["crop"] != "none",
        ("indices",): sampler == "subset",
        ("weights", "weights_for"): sampler == "weighted",
        ("seed_by_rank",): sampler == "weighted" and ranks,
        ("prepared",): sampler == "distributed" and ranks,
        ("stop_after",): resumes,
        ("restores",): resumes and values["stop_after"] is not None,
        ("shuffle", "set_epoch", "sampler_drop_last"): sampler == "distributed",
        ("prefetch_factor", "persistent_workers", "slow_worker"): values["num_workers"] > 0,
    }
    return tuple(name for names, needed in needs.items() if not needed for name in names)

"""Which mistakes in a DataLoader's set-up may lie behind each finding, and the changes that would mend them."""

from collections.abc import Iterator

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.mistakes import MISTAKES
from pipeline_sim.core.verdict import ANYTHING, Innocent, Suspect, chance
from pipeline_sim.core.words import t
from pipeline_sim.libraries.torch.scenario import TorchScenario

RESUMED = Suspect("resumed", {"restores": "everything"})
_BY_RECORD = {"split": "records_by_rank_and_worker"}


def suspects(scenario: TorchScenario, kind: Kind) -> Iterator[Suspect | Innocent]:
    if scenario.interruption and kind in MISTAKES["resumed"].findings:
        yield RESUMED
    if scenario.shards_twice and kind in (Kind.LOST, Kind.NOTHING, Kind.DUPLICATES):
        yield Suspect("sharded_twice", {"prepared": False, "set_epoch": True}, "unprepared", ANYTHING)
    match kind:
        case Kind.SHARED_TRANSFORM | Kind.NOT_AUGMENTED:
            yield Suspect("shared_transform", {"augments": "training"}, may_bring=ANYTHING)
        case Kind.SAME_DRAWS:
            yield Suspect("same_draws", {"seed_by_rank": True}, may_bring=(Kind.LEAK, Kind.COUNTED_TWICE))
        case Kind.NEVER_DRAWN:
            yield Suspect("class_weights", {"weights_for": "records"}, may_bring=ANYTHING)
        case Kind.DUPLICATES if scenario.reads_files:
            yield from _unsplit(scenario)
        case Kind.DUPLICATES | Kind.COUNTED_TWICE:
            yield from _duplicates(scenario, kind)
        case Kind.UNEVEN_RANKS:
            yield Suspect("uneven_ranks", _BY_RECORD, "records")
            yield Suspect("uneven_ranks", {}, "join")
            yield Suspect("uneven_ranks", {"equal_shares": True}, "cut", (Kind.LOST,))
            yield Suspect("uneven_ranks", _BY_RECORD | {"equal_shares": True}, "cut", (Kind.LOST,))
        case Kind.LEAK:
            yield Suspect("unseeded_split", {"split_seed": 0}, may_bring=ANYTHING)
        case Kind.FROZEN_ORDER | Kind.FROZEN_LATER | Kind.FROZEN_BATCHES:
            yield from _frozen_order(scenario)
            yield from chance("seed", scenario.seed)
        case Kind.FROZEN_AUGMENTATION | Kind.SAME_AUGMENTATION if scenario.crop == "numpy":
            yield Suspect("copied_generator", {"crop": "torch"})
        case Kind.IDLE_WORKERS if scenario.split.startswith("files"):
            share = len(scenario.files) // (scenario.world_size if "rank" in scenario.split else 1)
            yield Suspect("too_few_shards", {"num_workers": max(1, share)})
            yield Suspect("too_few_shards", {"split": scenario.split.replace("files", "records")}, "records")
        case Kind.SHORT_BATCHES:
            yield Suspect("short_batches", {"num_workers": 1})
            yield Suspect("short_batches", {"drop_last": True}, "drop", (Kind.LOST,))
        case Kind.BATCH_OF_ONE:
            for step in 1, -1, 2, 3:
                if scenario.batch_size + step > 1:
                    yield Suspect("last_batch_of_one", {"batch_size": scenario.batch_size + step})
            yield Suspect("last_batch_of_one", {"drop_last": True}, "drop", (Kind.LOST,))
        case Kind.WEAK_MIXING if scenario.samples_by("sequential"):
            yield Suspect("not_shuffled", {"sampler": "random"})
        case Kind.LOST | Kind.NOTHING:
            yield Innocent(t("drop_last leaves out short batches."), {"drop_last": False})
            yield Innocent(t("The sampler cuts its list down to equal shares."), {"sampler_drop_last": False})
            yield Innocent(t("Every share stops where the smallest does."), {"equal_shares": False})
            yield Innocent(t("The sampler is given only some of the indices."), {"indices": ()})


def _unsplit(scenario: TorchScenario) -> Iterator[Suspect]:
    unit = "files" if scenario.split.startswith("files") else "records"
    if scenario.world_size == 1 or "rank" in scenario.split:
        mistake = "workers_duplicate"
    else:
        mistake = "stream_not_split_by_rank"
    by = "rank_and_worker" if scenario.world_size > 1 else "worker"
    yield Suspect(mistake, {"split": f"{unit}_by_{by}"}, may_bring=(Kind.IDLE_WORKERS, Kind.UNEVEN_RANKS, Kind.LOST))


def _duplicates(scenario: TorchScenario, kind: Kind) -> Iterator[Suspect | Innocent]:
    if scenario.world_size > 1 and scenario.sampler != "distributed":
        changes = {"sampler": "distributed"} | ({"pad_validation": False} if scenario.held_out else {})
        yield Suspect("ranks_duplicate", changes, may_bring=(Kind.LOST,))
    elif kind is Kind.COUNTED_TWICE:
        yield Suspect("padded_validation", {"pad_validation": False})
    elif scenario.sampler == "distributed":
        because = t("DistributedSampler pads its list to equal shares, which does little harm in training.")
        yield Innocent(because, {"sampler_drop_last": True})
    elif scenario.sampler == "replacement":
        yield Innocent(t("That is what drawing with replacement does."), {"sampler": "random_sampler"})


def _frozen_order(scenario: TorchScenario) -> Iterator[Suspect | Innocent]:
    if scenario.samples_by("distributed") and not scenario.set_epoch:
        yield Suspect("no_set_epoch", {"set_epoch": True})
    if scenario.samples_by("distributed") and not scenario.shuffle:
        yield Suspect("not_shuffled", {"shuffle": True, "set_epoch": True})
    if scenario.reseed:
        yield Suspect("reseeded", {"reseed": False})
    if scenario.reads_files or scenario.sampler == "sequential":
        yield Innocent(t("Nothing shuffles the records."), {"dataset": "map", "sampler": "random", "reseed": False})

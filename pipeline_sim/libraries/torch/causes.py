"""What in a DataLoader's set-up may lie behind each finding, and the change that would mend it."""

from collections.abc import Iterator

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.verdict import Cause, chance
from pipeline_sim.core.words import t
from pipeline_sim.libraries.torch.scenario import TorchScenario

_ANY = tuple(Kind)


def causes(scenario: TorchScenario, kind: Kind) -> Iterator[Cause]:
    match kind:
        case Kind.DUPLICATES if scenario.reads_files:
            yield from _unsplit(scenario)
        case Kind.DUPLICATES | Kind.COUNTED_TWICE:
            yield from _duplicates(scenario, kind)
        case Kind.UNEVEN_RANKS:
            because = t(
                "Each step waits for every rank's gradients, and a rank with a smaller share has already left the loop."
            )
            yield Cause(because, {"equal_shares": True}, t("Stop every rank at the smallest share"), (Kind.LOST,))
            yield Cause(
                because,
                {"split": "records_by_rank_and_worker", "equal_shares": True},
                t("Split by record, into equal shares"),
                (Kind.LOST,),
            )
        case Kind.LEAK:
            because = t("Each rank calls random_split with other random numbers, so each holds out other records.")
            yield Cause(
                because,
                {"split_seed": 0},
                t("Give random_split a seeded generator"),
                (Kind.DUPLICATES, Kind.COUNTED_TWICE),
            )
        case Kind.FROZEN_ORDER | Kind.FROZEN_LATER | Kind.FROZEN_BATCHES:
            yield from _frozen_order(scenario)
            yield from chance("seed", scenario.seed)
        case Kind.FROZEN_AUGMENTATION:
            because = t("Each epoch's workers start from a new copy of the dataset, and so of its NumPy generator.")
            yield Cause(because, {"crop": "torch"}, t("Draw from torch"))
        case Kind.IDLE_WORKERS if scenario.split.startswith("files"):
            because = t("Whole files are dealt out, and there are too few to go round.")
            share = len(scenario.files) // (scenario.world_size if "rank" in scenario.split else 1)
            yield Cause(because, {"num_workers": max(1, share)}, t("Use no more workers than files"))
            yield Cause(because, {"split": scenario.split.replace("files", "records")}, t("Split by record"))
        case Kind.SAME_AUGMENTATION:
            because = t(
                "Each worker gets a copy of the dataset, and so of its NumPy generator. Only torch's is seeded anew."
            )
            yield Cause(because, {"crop": "torch"}, t("Draw from torch"))
        case Kind.SHORT_BATCHES:
            because = t("Each worker batches its own share, so each ends with a short batch.")
            yield Cause(because, {"drop_last": True}, t("Set drop_last"), (Kind.LOST,))
        case Kind.BATCH_OF_ONE:
            because = t(
                "One record is left over. If the model has a BatchNorm1d, that can't train on one, and stops the run."
            )
            yield Cause(because, {"drop_last": True}, t("Set drop_last"), (Kind.LOST,))
        case Kind.WEAK_MIXING if scenario.samples_by("sequential"):
            because = t("The files are sorted by class, and nothing shuffles the records.")
            yield Cause(because, {"sampler": "random"}, t("Set shuffle=True"))
        case Kind.LOST | Kind.NOTHING:
            yield Cause(t("drop_last leaves out short batches."), {"drop_last": False}, costs=_ANY)
            yield Cause(t("The sampler cuts its list down to equal shares."), {"sampler_drop_last": False}, costs=_ANY)
            yield Cause(t("Every share stops where the smallest does."), {"equal_shares": False}, costs=_ANY)
            yield Cause(t("The sampler is given only some of the indices."), {"indices": ()}, costs=_ANY)


def _unsplit(scenario: TorchScenario) -> Iterator[Cause]:
    unit = "files" if scenario.split.startswith("files") else "records"
    ranks = scenario.world_size > 1
    if scenario.num_workers > 1 and "worker" not in scenario.split:
        because = t(
            "Every worker has its own copy of the dataset, and nothing in __iter__ gives it a share of its own."
        )
    else:
        because = t("Every rank runs the same __iter__, which doesn't look at the rank.")
    remedy = t("Split by rank and worker") if ranks else t("Split by worker")
    split = f"{unit}_by_rank_and_worker" if ranks else f"{unit}_by_worker"
    yield Cause(because, {"split": split}, remedy, (Kind.IDLE_WORKERS,))
    equal = {"split": "records_by_rank_and_worker", "equal_shares": True}
    yield Cause(because, equal, t("Split by record, into equal shares"), (Kind.LOST, Kind.IDLE_WORKERS))


def _duplicates(scenario: TorchScenario, kind: Kind) -> Iterator[Cause]:
    if scenario.world_size > 1 and scenario.sampler != "distributed":
        because = t("Every rank's sampler lists the whole dataset, so more ranks only repeat the work.")
        changes = {"sampler": "distributed", "sampler_drop_last": True, "pad_validation": False}
        if (scenario.total - scenario.held_out) % scenario.world_size == 0:
            del changes["sampler_drop_last"]
        if not scenario.held_out:
            del changes["pad_validation"]
        yield Cause(because, changes, t("Use DistributedSampler"), (Kind.LOST,))
    elif kind is Kind.COUNTED_TWICE:
        because = t("DistributedSampler pads its list to equal shares, so the score counts those records twice.")
        yield Cause(because, {"pad_validation": False}, t("Give each rank a plain slice"))
    elif scenario.sampler == "distributed":
        because = t("DistributedSampler pads its list to equal shares, which does little harm in training.")
        yield Cause(because, {"sampler_drop_last": True}, costs=_ANY)
    elif scenario.sampler == "replacement":
        yield Cause(t("That is what drawing with replacement does."), {"sampler": "random_sampler"}, costs=_ANY)


def _frozen_order(scenario: TorchScenario) -> Iterator[Cause]:
    if scenario.samples_by("distributed") and not scenario.set_epoch:
        because = t("DistributedSampler shuffles with seed + epoch, and without set_epoch its epoch stays 0.")
        yield Cause(because, {"set_epoch": True}, t("Call set_epoch"))
    if scenario.samples_by("distributed") and not scenario.shuffle:
        yield Cause(t("Nothing shuffles the records."), {"shuffle": True, "set_epoch": True}, t("Set shuffle=True"))
    if scenario.reseed:
        because = t("The seed is set again in each epoch, so the sampler draws the same numbers again.")
        yield Cause(because, {"reseed": False}, t("Set the seed once, before the loop"))
    if scenario.reads_files or scenario.sampler == "sequential":
        changes = {"dataset": "map", "sampler": "random", "reseed": False}
        yield Cause(t("Nothing shuffles the records."), changes, costs=_ANY)

"""What a PyTorch set-up delivers at real size: the order that `engine/` gives, without stepping through it."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from pipeline_sim.core.buffers import Integers, count_to, window_shuffle
from pipeline_sim.core.fields import declared
from pipeline_sim.core.file_lists import FileList, in_turns
from pipeline_sim.core.findings.deliveries import TRAIN, VALIDATION, Deliveries
from pipeline_sim.libraries.torch.engine.datasets import CROP_OFFSETS, part_of, smallest_share
from pipeline_sim.libraries.torch.engine.simulation import generators
from pipeline_sim.libraries.torch.engine.twister import Twister
from pipeline_sim.libraries.torch.scenario import TorchScenario

Columns = dict[str, Any]

_SETTINGS = {
    "files", "data", "epochs", "world_size", "dataset", "split", "equal_shares", "validation", "split_seed",
    "pad_validation", "crop", "sampler", "seed", "seeded_by", "reseed", "indices", "shuffle", "set_epoch",
    "sampler_drop_last", "batch_size", "drop_last", "num_workers", "prefetch_factor", "persistent_workers",
    "slow_worker",
}  # fmt: skip
_SAMPLERS = {"sequential", "random", "random_sampler", "replacement", "subset", "distributed"}


def covers(scenario: TorchScenario) -> bool:
    """Say whether this module knows all that a scenario uses. If not, the engine runs it, slowly but truly."""
    changed = {name for name, field in declared(type(scenario)).items() if getattr(scenario, name) != field.default}
    return changed <= _SETTINGS and scenario.sampler in _SAMPLERS


def deliveries(scenario: TorchScenario) -> Deliveries:
    """Return each rank's loops, one rank after another."""

    @lru_cache(maxsize=2)
    def seeded_order(seed: int, count: int) -> Integers:  # every rank makes the same one
        return randperm(Twister(seed), count)

    ranks = [_loops(scenario, rank, seeded_order) for rank in range(scenario.world_size)]
    return Deliveries.joined([rows for loops in zip(*ranks, strict=True) for rows in loops], **scenario.intent())


def randperm(generator: Twister, count: int) -> Integers:
    words = np.append(generator.words(count - 1), np.uint32(0))  # the last has nothing left to swap with
    return window_shuffle(count_to(count), words, count)


def _loops(scenario: TorchScenario, rank: int, seeded_order: Callable[[int, int], Integers]) -> Iterator[Columns]:
    everyones, own = generators(scenario, rank)
    length = scenario.total - scenario.held_out
    split = None
    if scenario.held_out:
        seed = scenario.split_seed
        split = randperm(everyones, scenario.total) if seed is None else seeded_order(seed, scenario.total)

    def fetched(rows: Columns, workers_seed: int | None) -> Columns:
        """Crop the records. Only fresh copies of the dataset are followed, since only they can repeat each other."""
        draws = rows.pop("draws", None)
        if scenario.crop == "torch" and not scenario.num_workers:
            rows["augmentation"] = _crops(scenario, everyones, draws)
        elif scenario.crop != "none" and workers_seed is not None and (scenario.num_workers or not epoch):
            rows["augmentation"] = np.empty_like(draws)
            for worker in range(max(1, scenario.num_workers)):
                own_rows = rows["worker"] == worker
                rows["augmentation"][own_rows] = _crops(scenario, Twister(workers_seed + worker), draws[own_rows])
        return rows | {"epoch": epoch, "rank": rank}

    for epoch in range(scenario.epochs):
        if scenario.reseed and scenario.seed is not None:
            (own or everyones).manual_seed(scenario.seed)
        seeds_workers = not (scenario.persists and epoch)
        workers_seed = ((scenario.sampler == "random" and own) or everyones).seed() if seeds_workers else None
        if scenario.reads_files:
            yield fetched(_streamed(scenario, rank), workers_seed)
            continue
        if scenario.sampler == "distributed":
            seed = (scenario.seed or 0) + epoch * scenario.set_epoch
            order = seeded_order(seed, length) if scenario.shuffle else count_to(length)
            indices = _shared_out(order, rank, scenario.world_size, scenario.sampler_drop_last)
        else:
            indices = _sampled(scenario, length, own, everyones)
        yield fetched(_batched(scenario, indices if split is None else split[indices], TRAIN), workers_seed)
        if split is not None:
            if seeds_workers:
                everyones.seed()
            yield fetched(_batched(scenario, _validated(scenario, split[length:], rank), VALIDATION), None)


def _sampled(scenario: TorchScenario, length: int, own: Twister | None, everyones: Twister) -> Integers:
    if scenario.sampler == "sequential":
        return count_to(length)
    if scenario.sampler == "subset":
        indices = np.array(scenario.indices, np.int32) if scenario.indices else count_to(length)
        return indices[randperm(own or everyones, len(indices))]
    generator = own or Twister(everyones.seed())
    if scenario.sampler == "replacement":
        return (generator.words(length) % length).astype(np.int32)
    order = randperm(generator, length)
    generator.words(length - 1)  # PyTorch draws a second order, and uses none of it
    return order


def _shared_out(order: Integers, rank: int, ranks: int, drop_last: bool) -> Integers:
    share = len(order) // ranks if drop_last else -(-len(order) // ranks)
    return order.take(np.arange(rank, share * ranks, ranks), mode="wrap")


def _validated(scenario: TorchScenario, records: Integers, rank: int) -> Integers:
    if scenario.sampler != "distributed":
        return records
    ranks = scenario.world_size
    return _shared_out(records, rank, ranks, False) if scenario.pad_validation else records[rank::ranks]


def _kept(scenario: TorchScenario, records: Integers) -> Integers:
    return records[: len(records) - len(records) % scenario.batch_size] if scenario.drop_last else records


def _batched(scenario: TorchScenario, records: Integers, split: int) -> Columns:
    records = _kept(scenario, records) if split == TRAIN else records
    batches, size = count_to(len(records)) // scenario.batch_size, scenario.batch_size
    rows = {"split": split, "batch": batches, "record": records}
    workers = max(1, scenario.num_workers)
    rows["worker"] = batches % workers
    if scenario.crop != "none":
        rows["draws"] = batches // workers * size + count_to(len(records)) % size  # how many its worker cropped before
    return rows


def _streamed(scenario: TorchScenario, rank: int) -> Columns:
    """Each worker batches its own share, and the batches come in turn."""
    workers = max(1, scenario.num_workers)
    shares = [_kept(scenario, _share(scenario, rank, worker)) for worker in range(workers)]
    lengths = np.array([len(share) for share in shares], np.int32)
    order, turns = in_turns(lengths, np.arange(workers), workers, scenario.batch_size)
    turns = turns[order]
    rows = {
        "split": TRAIN,
        "batch": np.cumsum(np.diff(turns, prepend=-1) > 0, dtype=np.int32) - 1,
        "record": np.concatenate(shares)[order],
        "worker": (turns % workers).astype(np.int32),
    }
    if scenario.crop != "none":
        rows["draws"] = np.concatenate([count_to(length) for length in lengths])[order]
    return rows


def _share(scenario: TorchScenario, rank: int, worker: int) -> Integers:
    part, parts = part_of(scenario, rank, worker)
    if scenario.split.startswith("files"):
        files = np.array(scenario.files, np.int32)
        records = FileList.of(files, np.arange(part, len(files), parts), 0).one_by_one()
    else:
        records = np.arange(part, scenario.total, parts, dtype=np.int32)
    return records[: smallest_share(scenario)] if scenario.equal_shares else records


def _crops(scenario: TorchScenario, generator: Twister, draws: Integers) -> Integers:
    """Return the crops at these draws from torch's generator, or from a fresh copy of the dataset's NumPy one."""
    if scenario.crop == "torch":
        offsets = (generator.words(2 * len(draws)) % CROP_OFFSETS).astype(np.int64)
    else:
        offsets = np.random.default_rng(0).integers(0, CROP_OFFSETS, 2 * len(draws))
    return np.asarray((offsets[::2] * CROP_OFFSETS + offsets[1::2])[draws], dtype=np.int32)

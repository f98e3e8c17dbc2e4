"""What a PyTorch set-up delivers at real size: the order that `engine/` gives, without stepping through it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.buffers import Integers, count_to, window_shuffle
from pipeline_sim.core.fields import declared
from pipeline_sim.core.file_lists import FileList, in_turns
from pipeline_sim.core.findings.deliveries import TRAIN, VALIDATION, Deliveries
from pipeline_sim.core.pausing import pause
from pipeline_sim.libraries.torch.engine.datasets import CROP_OFFSETS, part_of, smallest_share
from pipeline_sim.libraries.torch.engine.samplers import cumulative_weights
from pipeline_sim.libraries.torch.engine.simulation import generators
from pipeline_sim.libraries.torch.engine.twister import Twister
from pipeline_sim.libraries.torch.scenario import TorchScenario

Columns = dict[str, Any]
STATE_WORDS = 624  # in a Mersenne Twister

_SETTINGS = {
    "files", "data", "epochs", "world_size", "dataset", "split", "equal_shares", "validation", "split_seed",
    "pad_validation", "crop", "sampler", "seed", "seeded_by", "reseed", "indices", "shuffle", "set_epoch",
    "sampler_drop_last", "batch_size", "drop_last", "num_workers", "prefetch_factor", "persistent_workers",
    "slow_worker", "augments", "weights", "weights_for", "seed_by_rank", "prepared", "stop_after", "restores",
}  # fmt: skip
_SAMPLERS = {"sequential", "random", "random_sampler", "replacement", "subset", "weighted", "distributed"}


def covers(scenario: TorchScenario) -> bool:
    """Say whether this module knows all that a scenario uses. If not, the engine runs it, slowly but truly."""
    changed = {name for name, field in declared(type(scenario)).items() if getattr(scenario, name) != field.default}
    return changed <= _SETTINGS and scenario.sampler in _SAMPLERS


def deliveries(scenario: TorchScenario) -> Deliveries:
    """Return each rank's loops, one rank after another."""
    orders = Orders()
    ranks = [_loops(scenario, rank, orders) for rank in range(scenario.world_size)]
    return Deliveries.joined([rows for loops in zip(*ranks, strict=True) for rows in loops], **scenario.intent())


class Orders:
    """Makes each permutation once, though every rank and a restarted process may ask for it."""

    def __init__(self) -> None:
        self._known: dict[tuple[int | bytes, int], Integers] = {}

    def randperm(self, generator: Twister, count: int) -> Integers:
        words = generator.words(count - 1)
        key = words[:STATE_WORDS].tobytes(), count  # these words decide all that follow
        if key not in self._known:  # the last has nothing left to swap with
            self._known[key] = window_shuffle(count_to(count), np.append(words, np.uint32(0)), count)
        return self._known[key]

    def seeded(self, seed: int, count: int) -> Integers:
        if (seed, count) not in self._known:
            self._known[seed, count] = self.randperm(Twister(seed), count)
        return self._known[seed, count]


def _loops(scenario: TorchScenario, rank: int, orders: Orders) -> Iterator[Columns]:
    process, stop = Process(scenario, rank, orders), scenario.interruption
    for epoch in range(scenario.epochs):
        pause()
        if stop and stop.epoch == epoch:
            state = process.drawing.get_state()
            yield _cut(process.train(epoch), slice(stop.trained * scenario.batch_size))
            process = Process(scenario, rank, orders, restarted=True)
            if scenario.restores == "everything":
                process.drawing.set_state(state)
            rest = _cut(process.train(epoch), slice(stop.skipped * scenario.batch_size, None))
            yield rest | {"batch": rest["batch"] + (stop.trained - stop.skipped)}
        else:
            yield process.train(epoch)
        if scenario.held_out:
            yield process.validate(epoch)


def _cut(rows: Columns, part: slice) -> Columns:
    return {name: column[part] if isinstance(column, np.ndarray) else column for name, column in rows.items()}


class Process:
    """One rank, from its start to its end."""

    def __init__(self, scenario: TorchScenario, rank: int, orders: Orders, restarted: bool = False) -> None:
        self._scenario, self._rank, self._orders = scenario, rank, orders
        self._global, self._own = generators(scenario, rank, restarted)
        self.drawing = self._own or self._global
        self._epochs_begun = 0
        self._streamed: Columns = {}  # the same in every epoch
        self._split = None
        if scenario.held_out:
            seed, total = scenario.split_seed, scenario.total
            self._split = self._orders.randperm(self._global, total) if seed is None else orders.seeded(seed, total)

    def train(self, epoch: int) -> Columns:
        scenario = self._scenario
        self._epochs_begun += 1
        if scenario.reseed and scenario.seed is not None:
            self.drawing.manual_seed(scenario.seed_of(self._rank))
        workers_seed = self._workers_seed(self.drawing if scenario.sampler == "random" else self._global)
        if scenario.reads_files:
            self._streamed = self._streamed or _streamed(scenario, self._rank)
            return self._fetched(dict(self._streamed), epoch, workers_seed)
        indices = self._sampled(epoch)
        records = indices if self._split is None else self._split[indices]
        return self._fetched(_batched(scenario, records, TRAIN), epoch, workers_seed)

    def validate(self, epoch: int) -> Columns:
        assert self._split is not None
        self._workers_seed(self._global)
        records = _validated(self._scenario, self._split[self._scenario.length :], self._rank)
        return self._fetched(_batched(self._scenario, records, VALIDATION), epoch, None)

    def _workers_seed(self, generator: Twister) -> int | None:
        return None if self._scenario.persists and self._epochs_begun > 1 else generator.seed()

    def _fetched(self, rows: Columns, epoch: int, workers_seed: int | None) -> Columns:
        """Crop the records. Only fresh copies of the dataset are followed, since only they can repeat each other."""
        scenario, draws = self._scenario, rows.pop("draws", None)
        if draws is None or rows["split"] not in scenario.cropped:
            pass
        elif scenario.crop == "torch" and not scenario.num_workers:
            rows["augmentation"] = _crops(scenario, self._global, draws)
        elif workers_seed is not None and (scenario.num_workers or self._epochs_begun == 1):
            rows["augmentation"] = np.empty_like(draws)
            for worker in range(max(1, scenario.num_workers)):
                own_rows = rows["worker"] == worker
                rows["augmentation"][own_rows] = _crops(scenario, Twister(workers_seed + worker), draws[own_rows])
        return rows | {"epoch": epoch, "rank": self._rank}

    def _sampled(self, epoch: int) -> Integers:
        scenario, length = self._scenario, self._scenario.length
        match scenario.sampler:
            case "sequential":
                return count_to(length)
            case "subset":
                indices = np.array(scenario.indices, np.int32) if scenario.indices else count_to(length)
                return indices[self._orders.randperm(self.drawing, len(indices))]
            case "weighted":
                records = count_to(length) if self._split is None else self._split[:length]
                return _looked_up(cumulative_weights(scenario, records), self.drawing.uniform(length))
            case "distributed":
                seed = (scenario.seed or 0) + epoch * scenario.sets_epoch
                order = self._orders.seeded(seed, length) if scenario.shuffle else count_to(length)
                share = _shared_out(order, self._rank, scenario.world_size, scenario.sampler_drop_last)
                return _prepared(scenario, share, self._rank) if scenario.shards_twice else share
        generator = self._own or Twister(self._global.seed())
        if scenario.sampler == "replacement":
            return (generator.words(length) % length).astype(np.int32)
        order = self._orders.randperm(generator, length)
        if self._own:
            generator.words(length - 1)  # PyTorch draws a second order, and uses none of it
        return order


def _looked_up(ends: NDArray[np.float64], points: NDArray[np.float64]) -> Integers:
    """Return `np.searchsorted(ends, points)`, several times sooner: a table of even steps says where to start."""
    steps = 1 << len(ends).bit_length()  # a power of two, so that multiplying by it is exact
    starts = np.cumsum(np.bincount((ends * steps).astype(np.int32) + 1), dtype=np.int32)
    places = starts[(points * steps).astype(np.int32)]
    behind = np.flatnonzero(ends[places] < points)
    places[behind] += 1
    behind = behind[ends[places[behind]] < points[behind]]
    places[behind] = np.searchsorted(ends, points[behind])
    return places


def _prepared(scenario: TorchScenario, indices: Integers, rank: int) -> Integers:
    per_round = scenario.batch_size * scenario.world_size
    rounds = len(indices) // per_round if scenario.drop_last else -(-len(indices) // per_round)
    return np.resize(indices, (rounds, scenario.world_size, scenario.batch_size))[:, rank].ravel()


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
    files, most = np.array(scenario.files, np.int32), smallest_share(scenario) if scenario.equal_shares else None
    shares = [_kept(scenario, _share(scenario, files, rank, worker)[:most]) for worker in range(workers)]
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


def _share(scenario: TorchScenario, files: Integers, rank: int, worker: int) -> Integers:
    part, parts = part_of(scenario, rank, worker)
    if scenario.split.startswith("files"):
        return FileList.of(files, np.arange(part, len(files), parts), 0).one_by_one()
    return np.arange(part, int(files.sum()), parts, dtype=np.int32)


def _crops(scenario: TorchScenario, generator: Twister, draws: Integers) -> Integers:
    """Return the crops at these draws from torch's generator, or from a fresh copy of the dataset's NumPy one."""
    if scenario.crop == "torch":
        offsets = (generator.words(2 * len(draws)) % CROP_OFFSETS).astype(np.int64)
    else:
        offsets = np.random.default_rng(0).integers(0, CROP_OFFSETS, 2 * len(draws))
    return np.asarray((offsets[::2] * CROP_OFFSETS + offsets[1::2])[draws], dtype=np.int32)

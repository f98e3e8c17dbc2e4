"""PyTorch's datasets, samplers and DataLoader, on the engine's samplers, loader and generator."""

import ast
import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

from pipeline_sim.engine.torch import samplers
from pipeline_sim.engine.torch.datasets import DatasetCopy
from pipeline_sim.engine.torch.loader import DataLoader
from pipeline_sim.engine.twister import Twister
from pipeline_sim.pasted.libraries import arrays
from pipeline_sim.pasted.libraries.table import Table
from pipeline_sim.pasted.python import objects
from pipeline_sim.pasted.python.run import MAX_FOLLOWED, Run, Tone
from pipeline_sim.pasted.python.values import (
    MAX_ITEMS,
    Feed,
    Identity,
    Imported,
    Instance,
    Model,
    Unknown,
    first_part,
    guessed,
    identity_of,
    likely,
)  # fmt: skip
from pipeline_sim.scenario import TorchScenario
from pipeline_sim.words import Text

CALLS = Table("torch.utils.data.", pure=False)
_DRAWS = re.compile(
    r"^torch\.(rand|normal|bernoulli|multinomial|poisson|seed|set_rng|random\.|distributions|hub|nn\.init|nn\.\w*Linear)"
    r"|^torch\.nn\.(Conv|Bilinear|Embedding|LSTM|GRU|RNN|Transformer|Multihead)|^torchvision\.(models|io)"
    r"|dropout|gumbel|^\.(\w*(normal|uniform|random|bernoulli|exponential)_|multinomial|bernoulli|r?sample|apply)$"
    r"|^\.(reset_parameters|set_state|generate)$"
)
_DRAWS_WHEN_CALLED = re.compile(
    r"Dropout|RReLU|Transformer|Multihead|LSTM|GRU|RNN|Lazy|^torchvision.*(models|Rand|Jitter|Augment)"
)


class Seeding(NamedTuple):
    seed: int | None
    call: ast.AST
    statement: ast.AST | None  # in the innermost loop's own body, which leads to the call


class Generator(Model):
    """torch.Generator, and whether its state is still known."""

    matters = True

    def __init__(self, run: Run, device: Any = None) -> None:
        self.run = run
        self.twister = Twister(67_280_421_310_721)  # PyTorch's own start
        self.seed: int | None = None
        self.seedings: list[Seeding] = []
        self.doubt: tuple[int, Text] | None = None

    def do_manual_seed(self, seed: Any) -> "Generator":
        run = self.run
        run.spend(200)
        known = isinstance(seed, int) and not run.unsure
        if not run.aside:
            self.seed = int(likely(seed)) if isinstance(likely(seed), int) else None
            self.twister.manual_seed(run.steps if self.seed is None else self.seed)
            self.seedings.append(Seeding(self.seed, run.node, run.loops[-1].statement if run.loops else run.node))
        self.doubt = None if known else (run.line, Text("The code doesn't fix this seed."))
        return self

    def do_initial_seed(self) -> Any:
        return Unknown() if self.seed is None or self.doubt else self.seed

    def disturb(self) -> None:
        text = Text("This may draw random numbers, and so change the shuffles after it.")
        self.doubt = self.doubt or (self.run.line, text)

    def deciding(self, line: int) -> Twister:
        """Return the state, for a draw that decides an order."""
        if self.doubt:
            self.run.note(Tone.CHANCE, self.doubt[1], self.doubt[0] or line)
        return self.twister


class Process:
    def __init__(self, run: Run) -> None:
        self.generator = Generator(run)
        self.generator.twister.manual_seed(20_261 + run.rank)
        self.generator.doubt = 0, Text("This shuffle has no seed.")
        self.random_layers = False
        self.in_group = False
        self.worker: Instance | None = None
        self.asked_worker = False


def _generator(run: Run, given: Any) -> Generator:
    given = run.settle(given)
    if isinstance(given, Generator | None):
        return given or run.state(Process).generator
    unknown = Generator(run)
    unknown.do_manual_seed(Unknown())
    return unknown


CALLS.add("/torch.Generator", Generator)
CALLS.add("/torch.manual_seed /torch.random.manual_seed", lambda run, seed: _generator(run, None).do_manual_seed(seed))
CALLS.add("/torch.initial_seed", lambda run: _generator(run, None).do_initial_seed())
CALLS["torch.default_generator"] = property(lambda run: _generator(run, None))
for _module in "lightning", "lightning.pytorch", "pytorch_lightning":
    CALLS[f"{_module}.seed_everything"] = CALLS["torch.manual_seed"]


def _drawn(run: Run, shape: Any, generator: Any, words: Callable[[int], int | None]) -> Any:
    """Return a random tensor, and move the generator past the words that it takes."""
    source = _generator(run, generator)
    sizes = shape[0] if len(shape) == 1 and isinstance(shape[0], list | tuple) else shape
    known = all(isinstance(size, int) and 0 <= size < 2**32 for size in sizes) and len(sizes) < 9
    count = words(math.prod(sizes)) if known and not run.unsure else None
    if count is None or count > 20 * MAX_ITEMS:
        source.disturb()
    else:
        run.spend(count // 50)
        source.twister.words(count)
    return arrays.filled(run, sizes) if sizes and isinstance(sizes[0], int) else Unknown()


@CALLS("/torch.rand")
def _rand(run: Run, *shape: Any, generator: Any = None, **others: Any) -> Any:
    return _drawn(run, shape, generator, lambda count: None if others else count)


@CALLS("/torch.randn")
def _randn(run: Run, *shape: Any, generator: Any = None, **others: Any) -> Any:
    """It fills blocks of 16, and the last block again if that is short. Fewer numbers are drawn another way."""
    return _drawn(run, shape, generator, lambda count: None if others or count < 16 else count + 16 * bool(count % 16))


@CALLS("/torch.randint")
def _randint(run: Run, *given: Any, generator: Any = None, size: Any = None, **others: Any) -> Any:
    *bounds, size = given if size is None else (*given, size)
    narrow = all(isinstance(bound, int) and abs(bound) < 2**24 for bound in bounds) and not others
    return _drawn(run, [size], generator, lambda count: count if narrow else None)


def _permutation(run: Run, count: int, generator: Generator) -> Sequence[int]:
    run.effect()
    if count > MAX_ITEMS:
        generator.disturb()
        return range(count)
    run.spend(count * 2)
    return generator.deciding(run.line).randperm(count)


@CALLS("/torch.randperm")
def _randperm(run: Run, n: Any, generator: Any = None, **_: Any) -> Any:
    source = _generator(run, generator)
    if not isinstance(n, int) or n > MAX_ITEMS or run.unsure:
        source.disturb()
        return Unknown()
    run.spend(n * 2)
    order = source.twister.randperm(n)
    rows = arrays.Rows(run, order, order)
    return run.by_chance(rows) if source.doubt else rows


def watch(run: Run, path: str, result: Unknown) -> None:
    process = run.state(Process)
    process.random_layers |= bool(_DRAWS_WHEN_CALLED.search(path))
    calls_a_model = path in ("", ".forward") and process.random_layers
    if result.foreign or calls_a_model or _DRAWS.search(path):
        process.generator.disturb()


# Datasets. Anything with a length and items will do as one, so these are the few that PyTorch adds.


class Records(Model):
    kinds = ("Dataset",)
    run: Run

    def operate(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        return Joined(self.run, operation([self], [other]))


class Tensors(Records):
    def __init__(self, run: Run, *tensors: Any) -> None:
        self.run, first = run, run.settle(tensors[0])
        self.rows = arrays.stand_in(run) if isinstance(first, Unknown) else arrays.as_rows(run, first)
        self._others = tensors[1:]

    def fields(self) -> dict[str, Any]:
        return {"tensors": (self.rows, *self._others)}

    def length(self) -> int:
        return self.rows.length()

    def item(self, key: Any) -> Any:
        return (self.rows.item(key), *(Unknown() for _ in self._others))


class Subset(Records):
    def __init__(self, run: Run, dataset: Any, indices: Any) -> None:
        self.run, self.dataset = run, as_dataset(run, dataset)
        self.split: tuple[ast.AST, Generator] | None = None  # the random_split that made it
        self.indices = _indices(run, indices, size_of(run, self.dataset))

    def fields(self) -> dict[str, Any]:
        return {"dataset": self.dataset, "indices": self.indices}

    def length(self) -> int:
        return len(self.indices)

    def item(self, key: Any) -> Any:
        return Unknown(record=record_at(self.run, self.dataset, self.indices[key]))


class Joined(Records):
    def __init__(self, run: Run, datasets: Any) -> None:
        self.run, self.parts = run, [as_dataset(run, each) for each in objects.listed(run, run.settle(datasets))]
        self.starts = [0, *accumulate(size_of(run, part) for part in self.parts)]

    def length(self) -> int:
        return self.starts[-1]

    def item(self, key: Any) -> Any:
        part = bisect_right(self.starts, key) - 1
        return Unknown(record=record_at(self.run, self.parts[part], key - self.starts[part]))


def _indices(run: Run, given: Any, size: int) -> Sequence[int]:
    try:
        return arrays.indices(run, run.settle(given))
    except (TypeError, OverflowError):
        run.note(Tone.UNREAD, Text("Which records this gives isn't known."))
        return range(size)


def as_dataset(run: Run, given: Any) -> Any:
    dataset = run.settle(given)
    if isinstance(dataset, Unknown | Imported):
        made = run.state(_stand_ins)
        if dataset not in made:
            run.note(Tone.CHANCE, Text("The dataset isn't shown. It is taken to be map-style: dataset[i]."))
            made[dataset] = Tensors(run, Unknown())
        return made[dataset]
    return dataset


def _stand_ins(run: Run) -> dict[Any, Tensors]:
    return {}


def size_of(run: Run, dataset: Any) -> int:
    try:
        size = run.settle(objects.length(run, dataset))
    except TypeError:
        size = None
    return int(size) if isinstance(size, int) else len(objects.unseen_records(run))


def record_at(run: Run, dataset: Any, index: int) -> Identity:
    try:
        example = objects.item(run, dataset, index)
    except LookupError:
        run.note(Tone.UNREAD, Text("Which records this gives isn't known."))
        example = None
    first = run.settle(first_part(run.settle(example)))
    identity = identity_of(first, run.origin(dataset))
    if identity is None and not isinstance(first, str):
        run.note(Tone.CHANCE, Text("dataset[i] is taken to be record i."), 0)
    return identity or Identity(run.origin(dataset), index)


def is_iterable(dataset: Any) -> bool:
    return isinstance(dataset, Instance) and (
        dataset.kind.extends("IterableDataset")
        or (bool(dataset.kind.find("__iter__")) and not dataset.kind.find("__getitem__"))
    )


CALLS.add("TensorDataset", Tensors)
CALLS.add("Subset", Subset)
CALLS.add("ConcatDataset", Joined)


def _published(name: str) -> Callable[..., Any]:
    def load(run: Run, root: Any = None, train: Any = True, *_: Any, **__: Any) -> Tensors:
        rows = arrays.published(run, name, likely(train) is not False)
        if run.state(Process).random_layers and run.can_follow(rows.length()):
            run.note(Tone.CHANCE, Text("This may draw random numbers, and so change the shuffles after it."))
        return Tensors(run, rows, Unknown())

    return load


for _name in "CIFAR10", "CIFAR100", "MNIST", "FashionMNIST", "ImageFolder", "ImageNet", "SVHN", "DatasetFolder":
    CALLS.add(f"/torchvision.datasets.{_name}", _published(_name))


@CALLS("random_split")
def _random_split(run: Run, dataset: Any, lengths: Any, generator: Any = None) -> list[Subset]:
    dataset, source = as_dataset(run, dataset), _generator(run, generator)
    size, shares = size_of(run, dataset), [run.settle(each) for each in objects.listed(run, run.settle(lengths))]
    if not all(isinstance(share, int | float) for share in shares):
        run.note(Tone.CHANCE, Text("The code doesn't give {name}, so {value} stands in.", name="lengths", value="80%"))
        shares = [0.8, *[0.2 / (len(shares) - 1)] * (len(shares) - 1)]
    if math.isclose(sum(shares), 1) and sum(shares) <= 1:
        shares = [math.floor(size * share) for share in shares]
        for extra in range(size - sum(shares)):
            shares[extra % len(shares)] += 1
    elif sum(shares) != size:
        run.given.exactly = sum(shares)
        run.note(Tone.UNREAD, Text("These lengths don't add up to the {count:,} records.", count=size))
    order = _permutation(run, size, source)
    parts = [
        Subset(run, dataset, order[end - share : end]) for share, end in zip(shares, accumulate(shares), strict=True)
    ]
    for part in parts:
        part.split = run.node, source
    return parts


class Sampler(Model):
    """`kind` is the scenario's name for it, and `order` lists one epoch's indices."""

    def __init__(
        self, run: Run, kind: str, size: int, order: Callable[[], Iterator[Any]], generator: Generator | None = None
    ) -> None:
        self.run, self.call, self.kind, self.size, self.order = run, run.node, kind, size, order
        self.generator = generator
        self.settings: dict[str, Any] = {}
        self.kinds = (
            {"sequential": "SequentialSampler", "subset": "SubsetRandomSampler"}.get(kind, "RandomSampler"),
            "Sampler",
        )  # type: ignore[misc]

    def items(self) -> Iterator[Any]:
        self.run.spend(min(self.size, 10 * MAX_ITEMS) * 3)
        return self.order()

    def length(self) -> int:
        return self.size


@CALLS("SequentialSampler")
def _sequential(run: Run, data_source: Any) -> Sampler:
    size = size_of(run, as_dataset(run, data_source))
    return Sampler(run, "sequential", size, lambda: iter(range(size)))


@CALLS("RandomSampler")
def _random(
    run: Run, data_source: Any, replacement: Any = False, num_samples: Any = None, generator: Any = None
) -> Sampler:
    size, line, source = size_of(run, as_dataset(run, data_source)), run.line, _generator(run, generator)
    replaces, count = (
        bool(run.setting("replacement", replacement, False)),
        run.setting("num_samples", num_samples, size) or size,
    )
    if count > size or (count < size and generator is not None):
        run.not_modelled("num_samples")
    elif count < size:
        run.off_stage("num_samples")

    def order() -> Iterator[int]:
        state = source.deciding(line)
        indices = samplers.random_sampler(size, None if generator is None else state, state, replaces)
        yield from islice(indices, count) if count < size else indices

    return Sampler(run, "replacement" if replaces else "random_sampler", count, order, source)


@CALLS("WeightedRandomSampler")
def _weighted(run: Run, weights: Any, num_samples: Any, replacement: Any = True, generator: Any = None) -> Sampler:
    run.not_modelled("WeightedRandomSampler")
    return _random(run, weights, replacement, None, generator)


@CALLS("SubsetRandomSampler")
def _subset(run: Run, indices: Any, generator: Any = None) -> Sampler:
    listed, line, source = _indices(run, indices, run.given.stand_in), run.line, _generator(run, generator)

    def order() -> Iterator[int]:
        yield from samplers.subset_random_sampler(listed, source.deciding(line))

    sampler = Sampler(run, "subset", len(listed), order, source)
    sampler.settings["indices"] = listed
    return sampler


class Distributed(Sampler):
    def __init__(
        self,
        run: Run,
        dataset: Any,
        num_replicas: Any = None,
        rank: Any = None,
        shuffle: Any = True,
        seed: Any = 0,
        drop_last: Any = False,
    ) -> None:
        if not (isinstance(num_replicas, int) and isinstance(rank, int)):
            run.given.asked_rank = run.given.asked_rank or 2
        if isinstance(num_replicas, Unknown) or isinstance(rank, Unknown):
            run.note(Tone.CHANCE, Text("These are taken to be the number of ranks, and this rank."))
            num_replicas = rank = None
        ranks = run.setting("num_replicas", num_replicas, 2) or run.given.world_size
        rank = run.rank if rank is None else run.setting("rank", rank, 0)
        shuffles, seed = bool(run.setting("shuffle", shuffle, True)), run.setting("seed", seed, 0)
        drops, total = bool(run.setting("drop_last", drop_last, False)), size_of(run, as_dataset(run, dataset))
        if not 0 <= rank < ranks <= MAX_FOLLOWED:
            raise ValueError(rank)

        def order() -> Iterator[int]:
            yield from samplers.distributed_sampler(total, rank, ranks, seed + self.epoch if shuffles else None, drops)

        super().__init__(run, "distributed", total // ranks if drops else -(-total // ranks), order)
        self.kinds = ("DistributedSampler", "Sampler")  # type: ignore[misc]
        self.epoch, self.ranks = 0, ranks
        self.told_at: ast.AST | None = None
        self.settings = {"shuffle": shuffles, "seed": seed, "sampler_drop_last": drops}

    matters = True

    def fields(self) -> dict[str, Any]:
        return {"epoch": self.epoch, "num_replicas": self.ranks, "num_samples": self.size}

    def do_set_epoch(self, epoch: Any) -> None:
        self.run.effect()
        self.epoch, self.told_at = self.run.setting("epoch", epoch, self.epoch + 1), self.run.node


class Batches(Model):
    def __init__(self, run: Run, sampler: Any, batch_size: Any, drop_last: Any) -> None:
        self.run, self.sampler = run, run.settle(sampler)
        self.size, self.drops = (
            run.setting("batch_size", batch_size, 32),
            bool(run.setting("drop_last", drop_last, False)),
        )

    def fields(self) -> dict[str, Any]:
        return {"sampler": self.sampler, "batch_size": self.size}


CALLS.add("DistributedSampler", Distributed)
CALLS.add("BatchSampler", Batches)


class Loader(Feed):
    kinds = ("DataLoader",)

    def __init__(
        self, run: Run, dataset: Any, batch_size: Any = 1, shuffle: Any = None, sampler: Any = None,
        batch_sampler: Any = None, num_workers: Any = 0, collate_fn: Any = None, pin_memory: Any = False,
        drop_last: Any = False, timeout: Any = 0, worker_init_fn: Any = None, multiprocessing_context: Any = None,
        generator: Any = None, *, prefetch_factor: Any = None, persistent_workers: Any = False, in_order: Any = True,
    ) -> None:  # fmt: skip
        self.run, self.call, self.dataset = run, run.node, as_dataset(run, dataset)
        self.streams = is_iterable(self.dataset)
        self.generator, self.start_worker = _generator(run, generator), worker_init_fn
        self._collate = collate_fn
        self.shuffles = bool(run.setting("shuffle", shuffle, True))
        self.batch_sampler = batches = run.settle(batch_sampler)
        self.grouped = batches is not None and not isinstance(batches, Batches)  # the program lists whole batches
        if batches is not None:
            sampler, batch_size, drop_last = (
                (batches, None, False) if self.grouped else (batches.sampler, batches.size, batches.drops)
            )
        size, workers = (
            run.setting("batch_size", batch_size, 32),
            run.setting("num_workers", num_workers, 2) if self.streams else likely(num_workers),
        )
        persists = bool(run.setting("persistent_workers", persistent_workers, False))
        if not isinstance(num_workers, int) and (persists or isinstance(self.dataset, Instance)):
            run.note(
                Tone.CHANCE, Text("The code doesn't give {name}, so {value} stands in.", name="num_workers", value=2)
            )
        self.batched = size is not None or self.grouped
        self.settings = TorchScenario(
            dataset="iterable" if self.streams else "map",
            batch_size=size or 1,
            drop_last=bool(run.setting("drop_last", drop_last, False)),
            num_workers=min(64, int(workers)) if isinstance(workers, int) else 2,
            prefetch_factor=int(likely(prefetch_factor)) if isinstance(likely(prefetch_factor), int) else 2,
            persistent_workers=persists,
        )
        run.given.at_least = max(run.given.at_least, self.settings.batch_size * 2)
        if run.setting("in_order", in_order, False) is False:
            run.note(Tone.CHANCE, Text("{what} isn't modelled.", what="in_order=False"))
        self.sampler = self._sampler(run.settle(sampler), generator)
        self.size = 0 if self.streams else size_of(run, self.dataset)
        self._copies: list[Any] = []
        self._seeded = False
        self.shares: list[list[Identity]] = []  # what each worker's __iter__ gave, in the first epoch
        self.asks_worker = False
        run.feeds.append(self)

    def _sampler(self, sampler: Any, generator: Any) -> Any:
        run = self.run
        if self.shuffles and (self.streams or sampler is not None):
            run.note(Tone.UNREAD, Text("PyTorch refuses shuffle=True with a sampler, or with an IterableDataset."))
        if self.streams:
            return None
        if isinstance(sampler, Unknown | Imported | Batches):
            run.note(Tone.UNREAD, Text("Which records this gives isn't known."))
            self.grouped = False
            return _random(run, self.dataset)
        if sampler is not None:
            return sampler
        return _random(run, self.dataset, generator=generator) if self.shuffles else _sequential(run, self.dataset)

    def fields(self) -> dict[str, Any]:
        settings = self.settings
        batches = self.batch_sampler or Batches(self.run, self.sampler, settings.batch_size, settings.drop_last)
        named = {name: getattr(settings, name) for name in ("batch_size", "num_workers", "drop_last")}
        return named | {"dataset": self.dataset, "sampler": self.sampler, "batch_sampler": batches}

    def length(self) -> Any:
        count = size_of(self.run, self.dataset if self.streams else self.sampler)
        return count // self.settings.batch_size if self.settings.drop_last else -(-count // self.settings.batch_size)

    def items(self) -> Iterator[Any]:
        run, settings = self.run, self.settings
        begun = run.begin(self)
        source = getattr(self.sampler, "generator", None)
        begun.facts = {"epoch": getattr(self.sampler, "epoch", 0), "seedings": len(source.seedings) if source else 0}
        if run.aside:
            return iter(())
        if not run.can_follow(self.size):
            if source:
                source.deciding(getattr(self.sampler.call, "lineno", 0))
            return run.skim()
        run.spend(250 * (1 + settings.num_workers))
        fresh = not (settings.persists and self._seeded)
        if fresh:
            self._copies = [_copied(run, self.dataset) for _ in range(settings.num_workers)]
        self._seeded = True
        # Persistent workers were seeded in the first epoch, so later ones draw no seed.
        state = self.generator.twister if fresh else Twister(0)
        loader = DataLoader(settings, 0, DatasetCopy(settings, state), state, settings.drop_last, lambda *_: None)
        asked: list[Any] = []

        def numbered(items: Iterator[Any]) -> Iterator[int]:
            for each in items:
                run.spend()
                asked.append(run.settle(each))
                yield len(asked) - 1

        if self.streams:
            shares = [self._share(worker, fresh) for worker in range(max(1, settings.num_workers))]
            loader.start(None, [numbered(share) for share in shares])
        else:
            loader.start(numbered(self._indices()))
        return run.consume(begun, self._batches(loader, asked))

    def _indices(self) -> Iterator[Any]:
        try:
            yield from objects.iterate(self.run, self.sampler)
        except TypeError:
            self.run.note(Tone.UNREAD, Text("Which records this gives isn't known."), getattr(self.call, "lineno", 0))
            yield from _random(self.run, self.dataset).items()

    def _batches(self, loader: DataLoader, asked: list[Any]) -> Iterator[Any]:
        while task := loader.wait_for_next():
            batch = [asked[sample.number] for sample in task.samples]
            if not self.streams:
                indices = objects.listed(self.run, batch[0]) if self.grouped else batch
                batch = self._in_worker(task.worker, lambda: [self._fetch(index, task.worker) for index in indices])  # noqa: B023
            if self._collate is not None:
                self._collated(task.worker, batch)
            yield batch if self.batched else batch[0]

    def _fetch(self, index: Any, worker: int | None) -> Identity:
        if isinstance(index := self.run.settle(index), int):
            return record_at(self.run, self.dataset if worker is None else self._copies[worker], index)
        self.run.note(Tone.UNREAD, Text("Which records this gives isn't known."), getattr(self.call, "lineno", 0))
        return Identity(self.run.origin(self.dataset), 0)

    def _collated(self, worker: int | None, batch: list[Identity]) -> None:
        """Follow collate_fn. It may draw random numbers, and it may sort or drop what it is given."""
        examples = [Unknown(record=each) for each in batch]
        given = list(examples)
        self._in_worker(worker, lambda: objects.call(self.run, self._collate, given))
        node = getattr(self._collate, "node", None)
        words = (
            {getattr(each, "id", None) or getattr(each, "attr", None) or type(each).__name__ for each in ast.walk(node)}
            if node
            else {"sort"}
        )
        filters = node and any(getattr(each, "ifs", None) for each in ast.walk(node))
        self.run.spend(len(words) * 25)
        if filters or words & {"sort", "sorted", "filter", "reversed", "reverse", "shuffle", "If", "Slice", "randperm"}:
            self.run.note(
                Tone.CHANCE,
                Text("collate_fn is taken to keep each batch's records, in order."),
                getattr(self.call, "lineno", 0),
            )

    def _in_worker(self, worker: int | None, work: Callable[[], Any]) -> Any:
        """A worker is a process of its own, whose global generators are seeded anew."""
        if worker is None:
            return work()
        info = {"id": worker, "num_workers": self.settings.num_workers, "dataset": self._copies[worker]}
        with self.run.forked(Process, arrays.python_dice, arrays.numpy_dice):
            self.run.state(Process).worker = Instance(names=info)
            return work()

    def _share(self, worker: int, fresh: bool) -> Iterator[Identity]:
        run, number = self.run, worker if self._copies else None
        dataset = self._copies[worker] if self._copies else self.dataset
        if fresh and self._copies and self.start_worker is not None:
            self._in_worker(number, lambda: objects.call(run, self.start_worker, worker))
        kept: list[Identity] = []
        if len(self.shares) <= worker:
            self.shares.append(kept)

        def records() -> Iterator[Identity]:
            for place, each in enumerate(self.stream_of(dataset)):
                kept.append(each or Identity(run.origin(self.dataset), place))
                yield kept[-1]

        if number is None:
            return records()
        # A worker's records are listed at once, so that it need not be entered again for each.
        listed = self._in_worker(number, lambda: list(islice(records(), MAX_FOLLOWED // 4)))
        return chain(listed, self._too_many() if len(listed) == MAX_FOLLOWED // 4 else ())

    def _too_many(self) -> Iterator[Identity]:
        self.run.skim()
        yield from ()

    def all_records(self) -> set[Identity | None]:
        """Return the records that it should deliver. A sampler that picks some of them means to."""
        if self.streams:
            return set(islice(self.stream_of(_copied(self.run, self.dataset)), MAX_FOLLOWED))
        if getattr(self.sampler, "kind", "") not in ("sequential", "random_sampler", "distributed"):
            return set()
        return {record_at(self.run, self.dataset, index) for index in range(self.size)}

    def stream_of(self, dataset: Any) -> Iterator[Identity | None]:
        run = self.run
        try:
            for each in objects.iterate(run, dataset):
                run.spend()
                identity = identity_of(run.settle(first_part(run.settle(each))), run.origin(self.dataset))
                if identity is None:
                    run.note(
                        Tone.UNREAD,
                        Text("Which records this gives isn't known."),
                        dataset.kind.find("__iter__").node.lineno,
                    )
                yield identity
        except TypeError:
            run.note(Tone.UNREAD, Text("Which records this gives isn't known."), getattr(self.call, "lineno", 0))


def _copied(run: Run, dataset: Any) -> Any:
    """Return a worker's own copy of a dataset."""
    if not isinstance(dataset, Instance):
        return dataset

    def copy(value: Any) -> Any:
        if id(value) in run.changed or not isinstance(value, list | dict | arrays.Dice):
            return value
        run.spend(len(value) if isinstance(value, list | dict) else 2000)
        return value.copy()

    twin = Instance(dataset.kind, {name: copy(value) for name, value in dataset.names.items()})
    run.origin(twin, same_as=dataset)
    return twin


CALLS.add("DataLoader", Loader)
CALLS.add("get_worker_info", lambda run: run.state(Process).worker)


def _asks_rank(run: Run, answer: int) -> int:
    run.given.asked_rank = run.given.asked_rank or 2
    return answer


@CALLS("/torch.distributed.init_process_group")
def _init_process_group(run: Run, *_: Any, **__: Any) -> None:
    run.state(Process).in_group = True
    _asks_rank(run, 0)


CALLS.add("/torch.distributed.get_rank /horovod.torch.rank", lambda run, group=None: _asks_rank(run, run.rank))
CALLS.add(
    "/torch.distributed.get_world_size /horovod.torch.size",
    lambda run, group=None: _asks_rank(run, run.given.world_size),
)
CALLS.add("/torch.distributed.is_available", lambda run: True)
CALLS.add(
    "/torch.distributed.is_initialized",
    lambda run: run.state(Process).in_group or guessed(run.given.world_size > 1, run.line * (run.given.world_size > 1)),
)
CALLS.add("/torch.cuda.device_count", lambda run: run.by_chance(run.given.world_size))


@CALLS("/torch.multiprocessing.spawn")
def _spawn(run: Run, fn: Any, args: Any = (), nprocs: Any = 1, **_: Any) -> None:
    ranks = run.setting("nprocs", nprocs, run.given.world_size)
    run.given.asked_rank = ranks if isinstance(nprocs, int) else 2
    if ranks != run.given.world_size:
        run.note(Tone.UNREAD, Text("This starts {count} ranks, and another number was given.", count=ranks))
    with run.forked(Process, arrays.python_dice, arrays.numpy_dice):
        objects.call(run, fn, run.rank, *run.settle(args))

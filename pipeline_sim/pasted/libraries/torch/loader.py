"""DataLoader, on the engine's, with the program's own dataset in each worker."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from pipeline_sim.core.words import Text
from pipeline_sim.libraries.torch.engine.datasets import DatasetCopy
from pipeline_sim.libraries.torch.engine.loader import DataLoader
from pipeline_sim.libraries.torch.engine.twister import Twister
from pipeline_sim.libraries.torch.scenario import TorchScenario
from pipeline_sim.pasted.libraries import arrays, dice
from pipeline_sim.pasted.libraries.batches import may_reorder
from pipeline_sim.pasted.libraries.table import CallTable
from pipeline_sim.pasted.libraries.torch.datasets import as_dataset, example_at, is_iterable, listed_records, size_of
from pipeline_sim.pasted.libraries.torch.generators import TorchState, generator_for
from pipeline_sim.pasted.libraries.torch.samplers import BatchSampler, Sampler, random_sampler, sequential_sampler
from pipeline_sim.pasted.python import objects
from pipeline_sim.pasted.python.run import MAX_FOLLOWED, RankRun, Tone
from pipeline_sim.pasted.python.values import (
    MAX_ITEMS,
    Feed,
    Identity,
    Imported,
    Instance,
    PastedIterator,
    Unknown,
    first_part,
    identity_of,
    likely,
)

CALLS = CallTable("torch.utils.data.", pure=False)
_COPIED = (Instance, list, dict, dice.Dice, arrays.Array)


class PastedLoader(Feed):
    kinds = ("DataLoader",)

    def __init__(
        self, run: RankRun, dataset: Any, batch_size: Any = 1, shuffle: Any = None, sampler: Any = None,
        batch_sampler: Any = None, num_workers: Any = 0, collate_fn: Any = None, pin_memory: Any = False,
        drop_last: Any = False, timeout: Any = 0, worker_init_fn: Any = None, multiprocessing_context: Any = None,
        generator: Any = None, *, prefetch_factor: Any = None, persistent_workers: Any = False, in_order: Any = True,
    ) -> None:  # fmt: skip
        self.run, self.call, self.dataset = run, run.node, as_dataset(run, dataset)
        self.streams = is_iterable(self.dataset)
        self.generator, self.start_worker = generator_for(run, generator), worker_init_fn
        usual = isinstance(collate_fn, Imported) and collate_fn.path.endswith(".default_collate")
        self._collate = None if usual else collate_fn
        if isinstance(self.dataset, Instance) and self.dataset.kind.find("__getitems__"):
            run.not_modelled("__getitems__")
        self.shuffles = bool(run.setting("shuffle", shuffle, True))
        self.batch_sampler = batches = run.settle(batch_sampler)
        self.grouped = batches is not None and not isinstance(batches, BatchSampler)  # the program lists whole batches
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
        self.overlaps = getattr(self.sampler, "weighted", False)
        self.size = 0 if self.streams else size_of(run, self.dataset)
        self._copies: list[Any] = []
        self._seeded = False
        self.shares: list[list[Identity]] = []  # what each worker's __iter__ gave, in the first epoch
        run.feeds.append(self)

    def _sampler(self, sampler: Any, generator: Any) -> Any:
        run = self.run
        if self.shuffles and (self.streams or sampler is not None):
            run.note(Tone.UNREAD, Text("PyTorch refuses shuffle=True with a sampler, or with an IterableDataset."))
        if self.streams:
            return None
        if isinstance(sampler, Unknown | Imported | BatchSampler):
            run.unknown_records()
            self.grouped = False
            return random_sampler(run, self.dataset)
        if sampler is not None:
            return sampler
        return (
            random_sampler(run, self.dataset, generator=generator)
            if self.shuffles
            else sequential_sampler(run, self.dataset)
        )

    def fields(self) -> dict[str, Any]:
        settings = self.settings
        batches = self.batch_sampler or BatchSampler(self.run, self.sampler, settings.batch_size, settings.drop_last)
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
        if not self.streams and size_of(run, self.dataset) != self.size:
            objects.changed_under_a_loader(run)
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
            self.run.unknown_records(getattr(self.call, "lineno", 0))
            yield from random_sampler(self.run, self.dataset).items()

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
            record, example = example_at(self.run, self.dataset if worker is None else self._copies[worker], index)
            self._saw(example)
            return record
        self.run.unknown_records(getattr(self.call, "lineno", 0))
        return Identity(self.run.origin(self.dataset), 0)

    def _saw(self, example: Any) -> None:
        self.example = example if self._collate is None else None

    def _collated(self, worker: int | None, batch: list[Identity]) -> None:
        """Follow collate_fn. It may draw random numbers, and it may sort or drop what it is given."""
        examples = [Unknown(record=each) for each in batch]
        given = list(examples)
        self._in_worker(worker, lambda: objects.call(self.run, self._collate, given))
        if may_reorder(self.run, self._collate):
            text = Text("This is taken to keep each batch's records, in order.")
            self.run.note(Tone.CHANCE, text, getattr(self.call, "lineno", 0))

    def _in_worker(self, worker: int | None, work: Callable[[], Any]) -> Any:
        """A worker is a process of its own, whose global generators are seeded anew."""
        if worker is None:
            return work()
        info = {"id": worker, "num_workers": self.settings.num_workers, "dataset": self._copies[worker]}
        with self.run.forked(TorchState, *dice.GLOBAL_DICE):
            self.run.state(TorchState).worker = Instance(names=info)
            module, before = self.run.module, self.run.inherited
            self.run.spend(len(module))
            self.run.inherited = {id(module), *(id(getattr(each, "names", each)) for each in module.values())}
            try:
                return work()
            finally:
                self.run.inherited = before

    def _share(self, worker: int, fresh: bool) -> Iterator[Identity]:
        run, number = self.run, worker if self._copies else None
        dataset = self._copies[worker] if self._copies else self.dataset
        if fresh and self._copies and self.start_worker is not None:
            self._in_worker(number, lambda: objects.call(run, self.start_worker, worker))
        kept: list[Identity] = []
        if len(self.shares) <= worker:
            self.shares.append(kept)

        def records() -> Iterator[Any]:
            for place, each in enumerate(self.stream_of(dataset)):
                each = each or Identity(run.origin(self.dataset), place)
                kept.extend(each if isinstance(each, list) else [each])
                yield each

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
            given = islice(self.stream_of(_copied(self.run, self.dataset)), MAX_FOLLOWED)
            return {record for each in given for record in (each if isinstance(each, list) else [each])}
        if getattr(self.sampler, "kind", "") not in ("sequential", "random_sampler", "distributed"):
            return set()
        return {example_at(self.run, self.dataset, index)[0] for index in range(self.size)}

    def listed_records(self) -> set[Identity]:
        """Return the records that it draws from, or none if only following its dataset would tell."""
        if not isinstance(self.sampler, Sampler) or self.size > MAX_ITEMS:
            return set()
        return listed_records(self.dataset, self.sampler.settings.get("indices", range(self.size)))

    def _own_batch(self, example: Any) -> list[Identity] | None:
        """With batch_size=None, a dataset may yield whole batches."""
        rows = example[0] if isinstance(example, tuple) and example else example
        if not (isinstance(rows, list) or (isinstance(rows, arrays.Array) and rows.values)):
            return None
        found = [
            identity_of(self.run.settle(row), self.run.origin(self.dataset)) for row in objects.listed(self.run, rows)
        ]
        return None if None in found else [*filter(None, found)]

    def stream_of(self, dataset: Any) -> Iterator[Identity | list[Identity] | None]:
        run = self.run
        try:
            for each in objects.iterate(run, dataset):
                run.spend()
                if not self.batched and (batch := self._own_batch(run.settle(each))):
                    yield batch
                    continue
                self._saw(each)
                identity = identity_of(run.settle(first_part(run.settle(each))), run.origin(self.dataset))
                if identity is None:
                    run.unknown_records(
                        dataset.kind.find("__iter__").node.lineno,
                    )
                yield identity
        except TypeError:
            run.unknown_records(getattr(self.call, "lineno", 0))


def _copied(run: RankRun, dataset: Any) -> Any:
    """Return a worker's own copy of a dataset, and of all that it holds."""
    twins: dict[int, Any] = {}

    def copy(value: Any, depth: int = 0) -> Any:
        if isinstance(value, PastedIterator):
            objects.shared_by_workers(run)
        if id(value) in run.changed or depth > 8 or not isinstance(value, _COPIED):
            return value
        if id(value) in twins:
            return twins[id(value)]
        twin: Any
        if isinstance(value, Instance):
            twins[id(value)] = twin = Instance(value.kind)
            twin.names = copy(value.names, depth + 1)
        elif isinstance(value, list | dict):
            run.spend(len(value))
            twins[id(value)] = twin = value.copy()
            for key in range(len(value)) if isinstance(value, list) else value:
                twin[key] = copy(value[key], depth + 1)
        else:
            run.spend(2000 * isinstance(value, dice.Dice))
            twins[id(value)] = twin = value.copy() if isinstance(value, dice.Dice) else value.do_copy()
        run.origin(twin, same_as=value)
        return twin

    return copy(dataset) if isinstance(dataset, Instance) else dataset


CALLS.add("DataLoader", PastedLoader)
CALLS.add("get_worker_info", lambda run: run.state(TorchState).worker)

"""The hooks into PyTorch. Accelerate, Lightning and Trainer all get their batches through them."""

from __future__ import annotations

import time
from importlib import import_module
from typing import Any

from . import torch_datasets, torch_loaders
from .callers import caller
from .journal import Journal


def watch(torch: Any, journal: Journal) -> None:
    watch_loaders(torch, journal)

    def stepped(optimizer: Any, *_: Any) -> None:
        weights = next((each for group in optimizer.param_groups for each in group["params"]), optimizer)
        journal.write({"event": "step", "optimizer": journal.number(optimizer), "model": journal.number(weights)})

    def hook(optimizer: Any, *_: Any) -> None:
        journal.safely(stepped, optimizer)

    import_module(f"{torch.__name__}.optim.optimizer").register_optimizer_step_post_hook(hook)


def watch_join(module: Any, journal: Journal) -> None:
    journal.after(module.Join, "__enter__", lambda *_: journal.write({"event": "join"}))


def watch_loaders(torch: Any, journal: Journal) -> None:
    module, hooks = torch.utils.data.dataloader, _Hooks(torch, journal)
    iterator = module._BaseDataLoaderIter
    journal.after(module.DataLoader, "__init__", hooks.made)
    # Not the iterator's __init__, whose warnings would then name a line of ours.
    journal.after(module.DataLoader, "_get_iterator", hooks.iterated)
    journal.after(iterator, "_reset", hooks.reset)
    journal.after(iterator, "_next_index", hooks.drew)
    journal.after(module._MultiProcessingDataLoaderIter, "_process_data", hooks.came_from)
    journal.patch(iterator, "__next__", hooks.next_batch)


class _Hooks:
    def __init__(self, torch: Any, journal: Journal) -> None:
        self._torch, self._data, self._journal = torch, torch.utils.data, journal

    def made(self, _: None, loader: Any, *arguments: Any, **options: Any) -> None:
        """Accelerate and Lightning make a loader again, and it is the user's line that counts."""
        called, of_dataset = caller(), self._journal.notes(loader.dataset)
        if not called.through or "made" not in of_dataset:
            of_dataset["made"] = called.line
        self._journal.notes(loader)["made"] = of_dataset["made"]

    def reset(self, _: None, iterator: Any, loader: Any, first_iter: bool = False) -> None:
        """An iterator with workers starts each of its passes here, before it draws any index."""
        self._begin(iterator, loader)

    def iterated(self, iterator: Any, loader: Any) -> None:
        if not loader.num_workers:
            self._begin(iterator, loader)

    def _begin(self, iterator: Any, loader: Any) -> None:
        if self._data.get_worker_info():  # a loader inside a dataset
            return
        journal, called = self._journal, caller()
        is_stream = isinstance(loader.dataset, self._data.IterableDataset)
        described = torch_loaders.describe(loader, is_stream, journal)
        described.update(made=journal.notes(loader).get("made", ""), through=called.through)
        described["cycled"] = "cycle" in called.names
        if "DataLoaderDispatcher" in called.classes:  # Accelerate reads on one rank, and hands out the batches
            described.update(rank=0, ranks=1)
        sources = None if is_stream else torch_datasets.Sources(loader.dataset, journal, self._data.Dataset)
        if sources:
            described.update(sources=sources.described, state=torch_datasets.state(loader.dataset))
        begun = journal.begin(described)
        begun.reader.most = described["batch_size"]
        begun.reader.collated = loader.collate_fn is self._data.default_collate
        journal.notes(iterator).update(begun=begun, sources=sources, drawn={}, worker=None)

    def drew(self, positions: Any, iterator: Any) -> None:
        if "drawn" in (notes := self._journal.notes(iterator)):
            notes["drawn"][getattr(iterator, "_send_idx", 0)] = positions

    def came_from(self, _: Any, iterator: Any, data: Any, worker_idx: int | None = None) -> None:
        self._journal.notes(iterator)["worker"] = worker_idx

    def next_batch(self, original: Any, iterator: Any) -> Any:
        asked = time.perf_counter()
        try:
            batch = original(iterator)
        except StopIteration:
            self._journal.safely(self._ended, iterator)
            raise
        self._journal.safely(self._arrived, iterator, batch, asked)
        return batch

    def _ended(self, iterator: Any) -> None:
        if begun := self._journal.notes(iterator).pop("begun", None):
            begun.end()

    def _arrived(self, iterator: Any, batch: Any, asked: float) -> None:
        notes = self._journal.notes(iterator)
        if "begun" not in notes:
            return
        # The task that the iterator no longer waits for is this batch, even with in_order=False.
        done = [task for task in notes["drawn"] if task not in getattr(iterator, "_task_info", ())]
        drawn = [notes["drawn"].pop(task) for task in done]
        if not notes["begun"].wanted:
            return
        more: dict[str, Any] = {} if self._torch.is_grad_enabled() else {"no_grad": True}
        if notes["worker"] is not None:
            more["worker"] = notes["worker"]
        positions = _whole_numbers(drawn[-1]) if drawn and notes["sources"] else None
        if positions:
            more["index"] = [notes["sources"].index_of(position) for position in positions]
            if stored := notes["sources"].stored(more["index"]):
                more["stored"] = stored
        notes["begun"].batch(batch, asked, positions, **more)


def _whole_numbers(drawn: Any) -> list[int] | None:
    """A sampler may draw any kind of key. With batch_size=None it draws one, for what may be a whole batch."""
    try:
        return [position.__index__() for position in drawn]
    except (TypeError, AttributeError):
        return None

"""The hooks into TensorFlow and Keras. They watch iterators, and leave every dataset as it is."""

from __future__ import annotations

import sys
import time
import weakref
from typing import Any

from . import tf_datasets
from .callers import caller
from .journal import Journal

COMPILED, DISTRIBUTED = "compiled", "distributed"  # the failures of a dataset that is read where it can't be seen


def watch(module: Any, journal: Journal) -> None:
    hooks = _hooks(journal)
    journal.after(module.OwnedIterator, "_create_iterator", hooks.began)
    journal.patch(module.OwnedIterator, "_next_internal", hooks.next_batch)
    journal.patch(module.OwnedIterator, "get_next_as_optional", hooks.next_optional)


def watch_optimizers(module: Any, journal: Journal) -> None:
    def made(_: None, optimizer: Any, *arguments: Any, **options: Any) -> None:
        _hooks(journal).optimizers.add(optimizer)

    journal.after(module.BaseOptimizer, "__init__", made)


def watch_keras(module: Any, journal: Journal) -> None:
    hooks, loop = _hooks(journal), module.TFEpochIterator
    journal.after(loop, "__init__", hooks.keras_made)
    journal.after(loop, "__iter__", hooks.keras_epoch)
    journal.patch(loop, "__next__", hooks.keras_next)
    warn = loop._interrupted_warning

    def about_to_warn(self: Any) -> Any:
        journal.safely(hooks.keras_ran_out, self)
        return warn.__get__(self)

    loop._interrupted_warning = property(about_to_warn)  # a wrapper would put its own line into the warning


def _hooks(journal: Journal) -> _Hooks:
    hooks: _Hooks = journal.notes(journal).setdefault("tensorflow", _Hooks(journal))
    return hooks


def _tf() -> Any:
    return sys.modules["tensorflow"]


class _Hooks:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.optimizers: weakref.WeakSet[Any] = weakref.WeakSet()
        self._in_keras: dict[str, Any] | None = None  # our notes on the iterator that Keras is about to read
        self._asked = 0.0

    def count_steps(self) -> None:
        """A compiled step runs no Python, so steps are told from each optimizer's own counter."""
        for optimizer in list(self.optimizers):
            notes, steps = self._journal.notes(optimizer), int(optimizer._iterations.numpy())
            if (count := steps - notes.get("steps", 0)) > 0:
                self._journal.write({"event": "step", "optimizer": notes["number"], "count": count})
            notes["steps"] = steps

    def began(self, _: None, iterator: Any, dataset: Any) -> None:
        if not _tf().executing_eagerly():
            self._journal.failed(COMPILED)
            return
        notes, called = self._journal.notes(dataset), caller()
        if "described" not in notes:
            notes["described"] = {**tf_datasets.describe(dataset, self._journal), "made": called.line}
        described = {**notes["described"], **notes.get("keras", {}), "through": called.through}
        begun = self._journal.begin({**described, "cycled": "cycle" in called.names})
        begun.reader.most = described.get("batch_size")
        self._journal.notes(iterator)["begun"] = begun

    def next_batch(self, original: Any, iterator: Any) -> Any:
        if not _tf().executing_eagerly():
            batch = original(iterator)
            return (self._journal.safely(self._in_graph, batch, lambda: batch, None) or [batch])[0]
        notes = self._journal.notes(iterator)
        self._journal.safely(self.count_steps)
        asked = time.perf_counter()
        try:
            batch = original(iterator)
        except _tf().errors.OutOfRangeError:
            self._journal.safely(self._ended, notes)
            raise
        self._journal.safely(self._arrived, notes, batch, asked)
        return batch

    def next_optional(self, original: Any, iterator: Any) -> Any:
        if not _tf().executing_eagerly():
            optional = original(iterator)
            watched = self._journal.safely(self._in_graph, optional, optional.get_value, optional.has_value)
            return (watched or [optional])[0]
        self._journal.safely(self.count_steps)
        asked = time.perf_counter()
        optional = original(iterator)
        self._journal.safely(self._arrived_or_ended, self._journal.notes(iterator), optional, asked)
        return optional

    def _arrived_or_ended(self, notes: dict[str, Any], optional: Any, asked: float) -> None:
        if optional.has_value():
            self._arrived(notes, optional.get_value(), asked)
        else:
            self._ended(notes)

    def _arrived(self, notes: dict[str, Any], batch: Any, asked: float) -> None:
        if "begun" in notes:
            notes["begun"].batch(batch, asked)

    def _ended(self, notes: dict[str, Any]) -> None:
        if begun := notes.pop("begun", None):
            begun.end()

    def _in_graph(self, result: Any, get_batch: Any, has_batch: Any) -> list[Any]:
        """Return `result`, in a list, behind an op that calls us. Only Keras's loop says which iterator is read."""
        tf = _tf()
        if self._in_keras is None or "keras" not in caller().through:
            self._journal.failed(COMPILED)
            return []

        def call(function: Any, tensors: list[Any]) -> Any:
            def run(*arrays: Any) -> bool:
                self._journal.safely(function, *arrays)
                return True

            return tf.numpy_function(run, tensors, tf.bool)

        def with_batch() -> Any:
            batch = get_batch()
            dense = [part if isinstance(part, tf.Tensor) else tf.zeros(0) for part in tf.nest.flatten(batch)]
            layout = tf.nest.map_structure(lambda _: 0, batch)
            return call(lambda *arrays: self._arrived_in_graph(tf.nest.pack_sequence_as(layout, arrays)), dense)

        def at_the_end() -> Any:
            return call(lambda: self._ended(self._in_keras or {}), [])

        called = with_batch() if has_batch is None else tf.cond(has_batch(), with_batch, at_the_end)
        with tf.control_dependencies([called]):  # or a later call could overtake this one
            return [tf.nest.map_structure(tf.identity, result, expand_composites=True)]

    def _arrived_in_graph(self, batch: Any) -> None:
        self._arrived(self._in_keras or {}, batch, self._asked or time.perf_counter())
        self._asked = 0.0

    def keras_made(self, _: None, loop: Any, *arguments: Any, **options: Any) -> None:
        adapter, dataset = loop.data_adapter, loop._distributed_dataset
        known: dict[str, Any] = {}
        if not isinstance(dataset, _tf().data.Dataset):
            self._journal.failed(DISTRIBUTED)
        elif type(adapter).__name__ == "ArrayDataAdapter":
            known = {"dataset": "arrays", "once": True, "records": int(adapter._num_samples)}
            known.update(batch_size=int(adapter.batch_size), draws="shuffle" if adapter._shuffle is True else "order")
        elif type(adapter).__name__ != "TFDatasetAdapter":
            known = {"dataset": type(options.get("x")).__name__, "data": self._journal.number(options.get("x"))}
        if known:  # the ops are Keras's own
            self._journal.notes(dataset)["keras"] = {**known, "ops": [], "batches": adapter.num_batches}

    def keras_epoch(self, _: Any, loop: Any) -> None:
        notes = self._journal.notes(loop)
        notes.update(epoch=notes.get("epoch", 0) + 1, count=0)

    def keras_next(self, original: Any, loop: Any) -> Any:
        self._journal.safely(self.count_steps)
        step = original(loop)
        self._journal.safely(self._keras_step, step, loop)
        return step

    def _keras_step(self, step: tuple[Any, ...], loop: Any) -> None:
        self._journal.notes(loop)["count"] += loop.steps_per_execution
        self._in_keras, self._asked = self._journal.notes(step[-1]), time.perf_counter()

    def keras_ran_out(self, loop: Any) -> None:
        notes = self._journal.notes(loop)
        has_ended = "begun" not in (self._in_keras or {})  # then the last step found no batch
        count = max(0, notes["count"] - has_ended * loop.steps_per_execution)
        if loop.steps_per_epoch and count < loop.steps_per_epoch:
            event = {"event": "ran_out", "epoch": notes["epoch"], "count": count, "total": int(loop.steps_per_epoch)}
            self._journal.write(event)

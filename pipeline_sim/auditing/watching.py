"""audit(loader): going through a real loader under the recorder, as a training loop would."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from pipeline_sim.auditing.judge.roles import HELD_OUT, TRAINING
from pipeline_sim.auditing.judge.run import judge
from pipeline_sim.auditing.judge.sources import INDEX_BITS
from pipeline_sim.auditing.logs import numbering, writing
from pipeline_sim.auditing.logs.reading import MOST_ROWS, check_rows
from pipeline_sim.auditing.passes import MOST_RANKS, Classes, Process
from pipeline_sim.auditing.pickers import Picker, picked
from pipeline_sim.auditing.recorder import pytorch, tf_datasets
from pipeline_sim.auditing.recorder.journal import Event, Journal
from pipeline_sim.auditing.recorder.torch_loaders import rank_and_ranks, size_of
from pipeline_sim.auditing.report import Report
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Whole
from pipeline_sim.core.words import Text, t

ENDLESS_BATCHES, ENDLESS_RECORDS = 10_000, 100_000  # a loader with no length is stopped when it has given both
_REDRAW = 0.25  # seconds
_GIVEN_IDS = {
    "given_ids": True,
    "sources": [{"number": 0, "dataset": "", "records": 2**INDEX_BITS, "fingerprint": 0, "stores": ""}],
}


def audit(
    loader: Iterable[Any],
    epochs: int = 2,
    *,
    ids: Picker | None = None,
    labels: Picker | None = None,
    validation: Iterable[Any] | None = None,
    records: int | None = None,
    before_epoch: Callable[[int], object] | None = None,
    max_batches: int | None = None,
    log: str | os.PathLike[str] | None = None,
    rank: int | None = None,
    progress: bool = True,
) -> Report:
    """Go through any iterable of batches, as a training loop would, and report what it delivers.

    `ids` and `labels` are a key or index into a batch, or a function of it. `before_epoch` is called with each epoch's
    number, as `sampler.set_epoch` should be. `records` counts the data, validation included. See docs/audit.md.
    """
    Whole("epochs", 2, 1, 1000).check(epochs)
    Whole("rank", None, 0, MOST_RANKS - 1, Text("none")).check(rank)
    for name, value in ("max_batches", max_batches), ("records", records):
        Whole(name, None, 1, 10 * MOST_ROWS, Text("none")).check(value)
    if log is not None:
        writing.check_writable(Path(log))
    loaders = {TRAINING: loader} | ({} if validation is None else {HELD_OUT: validation})
    if hasattr(loader, "on_epoch_end"):  # as Keras's fit does before the first epoch
        loader.on_epoch_end()
    watcher = _Watcher(ids, labels, max_batches, progress)
    for epoch in range(epochs):
        if before_epoch:
            before_epoch(epoch)
        for role, each in loaders.items():
            described = watcher.go_through(each, epoch, role)
            described["epoch_unset"] = bool(described.get("sets_epoch")) and not before_epoch
            if rank is not None:
                described.update(rank=rank, ranks=max(rank + 1, described["ranks"]))
    if log is not None:
        others = range(MOST_RANKS) if rank is not None else range(described["ranks"])
        writing.write(Path(log), watcher.events, described["rank"], others)
    evidence = judge([watcher.process()], records)
    evidence[0].remarks.notes += watcher.notes
    return Report(evidence)


class _Watcher:
    def __init__(self, ids: Picker | None, labels: Picker | None, max_batches: int | None, progress: bool) -> None:
        self.events: list[Event] = []
        self.notes: dict[Text, None] = {}
        self._ids, self._labels, self._max_batches, self._progress = ids, labels, max_batches, progress
        self._heard: list[Event] = []
        self._journal = Journal(self._heard.append)
        self._rows, self._drawn = 0, time.monotonic()

    def go_through(self, loader: Any, epoch: int, role: str) -> Event:
        """Return the loader's description, which can still be added to."""
        torch = sys.modules.get("torch")
        try:
            if torch and isinstance(loader, torch.utils.data.DataLoader):
                self._journal.safely(pytorch.watch_loaders, torch, self._journal)
            return self._go_through(loader, epoch, role)
        finally:
            self._journal.unpatch()

    def _go_through(self, loader: Any, epoch: int, role: str) -> Event:
        self._heard.clear()
        own = self._journal.begin(self._described(loader))
        own.reader.most = own.loader.get("batch_size")
        begun = {"event": "pass", "pass": own.number, "loader": own.loader}
        self.events += [*(event for event in self._heard if event["event"] != "pass"), begun]
        self._heard.clear()
        length, before, count, shown = own.loader["batches"], self._rows, 0, False
        for count, batch in enumerate(_batches(loader), 1):
            event = self._from_hooks(own.loader) or own.reader.read(batch)
            self._take({**event, "event": "batch", "pass": own.number}, batch)
            if self._progress and time.monotonic() - self._drawn > _REDRAW:
                shown = self._draw(epoch, role, count, length)
            endless = length is None and count >= ENDLESS_BATCHES and self._rows - before >= ENDLESS_RECORDS
            if count != length and (count == self._max_batches or (endless and not self._max_batches)):
                note = Text("The loader was stopped after {count:,} batches. Set max_batches to see more.", count=count)
                self.notes[note] = None
                break
        else:
            self.events.append({"event": "end", "pass": own.number})
        if shown:
            self._draw(epoch, role, count, length, end="\n")
        own.loader.update(_GIVEN_IDS if self._ids is not None else {}, role=role, made="")
        return own.loader

    def _described(self, loader: Any) -> Event:
        rank, ranks = rank_and_ranks()
        tf = sys.modules.get("tensorflow")
        number = self._journal.number(loader)
        known = {"number": number, "data": number, "rank": rank, "ranks": ranks, "batches": _length(loader)}
        known["sets_epoch"] = hasattr(loader, "set_epoch")
        if tf and isinstance(loader, tf.data.Dataset):
            known |= self._journal.safely(tf_datasets.describe, loader, self._journal) or {}
        return {"dataset": type(loader).__name__} | known

    def _from_hooks(self, described: Event) -> Event | None:
        """Return the recorder's event for the next batch of a DataLoader. Accelerate's loader is one batch ahead."""
        while self._heard:
            event = self._heard.pop(0)
            if event["event"] == "batch":
                return event
            if event["event"] == "pass":
                described.update(event["loader"], batches=described["batches"])
                if "accelerate" in described["through"]:  # which calls set_epoch itself
                    described["sets_epoch"] = False
            elif event["event"] == "failure":
                self.events.append(event)
        return None

    def _take(self, event: Event, batch: Any) -> None:
        if self._ids is not None:
            event["id"] = picked(batch, self._ids, "ids")
            if len(event["id"]) != event["size"]:  # its parts were mistaken for something else
                event = {"event": "batch", "pass": event["pass"], "id": event["id"], "size": len(event["id"])}
            if event.get("label") == event["id"] and len(set(event["id"])) > 1:
                del event["label"]
        if self._labels is not None:
            event["label"] = picked(batch, self._labels, "labels")
            if len(event["label"]) != event["size"]:
                words = {"ids": event["size"], "labels": len(event["label"])}
                raise InputError(t("A batch has {ids} ids, but {labels} labels.", **words))
        self._rows += event["size"]
        check_rows(self._rows)
        self.events.append(event)

    def _draw(self, epoch: int, role: str, count: int, length: int | None, end: str = "") -> bool:
        done = f"{count:,} / {length:,}" if length else f"{count:,}"
        line = t("Epoch {epoch}, {split}: batch {done}", epoch=epoch + 1, split=role, done=done)
        print(f"\r{line}", end=end, file=sys.stderr, flush=True)
        self._drawn = time.monotonic()
        return True

    def process(self) -> Process:
        """The user's ids take the place of indices, in their natural order."""
        batches = [event for event in self.events if "id" in event]
        numbers = numbering.of_values([each for event in batches for each in event["id"]])
        for event, end in zip(batches, accumulate(event["size"] for event in batches), strict=True):
            event["index"] = numbers[end - event["size"] : end].tolist()
        process = Process(Classes())
        process.extend(self.events)
        return process


def _batches(loader: Any) -> Iterator[Any]:
    """Go through a Keras PyDataset as fit does, which lets it shuffle."""
    if not hasattr(loader, "on_epoch_end") or (length := size_of(loader)) is None:
        yield from loader
        return
    getattr(loader, "on_epoch_begin", lambda: None)()
    yield from (loader[place] for place in range(length))
    loader.on_epoch_end()


def _length(loader: Any) -> int | None:
    """A DataLoader of a stream only guesses its length, and warns if it turns out wrong."""
    is_stream = type(getattr(loader, "sampler", None)).__name__ == "_InfiniteConstantSampler"
    return None if is_stream else size_of(loader)

"""Going through a real loader, and writing down what it delivers."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sized
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pipeline_sim.auditing import batch_parts
from pipeline_sim.auditing.batch_parts import Picker
from pipeline_sim.auditing.log_table import MOST_ROWS, check_rows
from pipeline_sim.auditing.report import Report
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Whole
from pipeline_sim.core.findings.deliveries import TRAIN, VALIDATION
from pipeline_sim.core.words import Text, t
from pipeline_sim.formats.spreadsheet import to_csv

ENDLESS_BATCHES, ENDLESS_RECORDS = 10_000, 100_000  # a loader with no length is stopped when it has given both
_REDRAW = 0.25  # seconds
_SPLITS = {TRAIN: "train", VALIDATION: "validation"}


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
    for name, value in ("max_batches", max_batches), ("records", records):
        Whole(name, None, 1, 10 * MOST_ROWS, Text("none")).check(value)
    loaders = {TRAIN: loader} | ({} if validation is None else {VALIDATION: validation})
    watcher = _Watcher(ids, labels, max_batches, progress)
    for epoch in range(epochs):
        if before_epoch:
            before_epoch(epoch)
        for split, each in loaders.items():
            watcher.go_through(each, epoch, split)
    table = watcher.log(int(os.environ.get("RANK", 0)) if rank is None else rank)
    if log is not None:
        Path(log).write_bytes(to_csv(list(table.columns), zip(*(table[name].tolist() for name in table), strict=True)))

    notes = list(watcher.notes)
    meant: dict[str, Any] = {"epochs": epochs, "cut_short": bool(watcher.cut), "repeating": tuple(watcher.cut)}
    if watcher.ran_dry:
        meant["steps_per_epoch"] = watcher.steps
    known = records or _length(loaders.values())
    if known and (ids is None or records is None) and table["id"].nunique() > known:
        known = None
        if ids is None:
            notes.append(Text("There are more different contents than records, so augmentation is at work."))
    return Report(table, known, notes, **meant)


def _length(loaders: Iterable[Any]) -> int | None:
    """Return how many records some DataLoaders are meant to deliver in this process."""
    total = 0
    for loader in loaders:
        sampler = getattr(loader, "sampler", None)
        if not isinstance(sampler, Sized) or not isinstance(dataset := getattr(loader, "dataset", None), Sized):
            return None
        if len(sampler) != len(dataset):  # a share of it
            return None
        total += len(dataset)
    return total


def _batch_count(loader: Any) -> int | None:
    try:
        return len(loader)
    except (TypeError, NotImplementedError):
        return None


class _Watcher:
    def __init__(self, ids: Picker | None, labels: Picker | None, max_batches: int | None, progress: bool) -> None:
        self.cut: set[int] = set()  # the splits that were stopped
        self.notes: dict[Text, None] = {}
        self.steps = 0  # of the first epoch
        self.ran_dry = False
        self._pick_ids, self._pick_labels, self._max_batches = ids, labels, max_batches
        self._guesses_labels = labels is None
        self._ids: list[Any] = []
        self._labels: list[Any] = []
        self._batches: list[tuple[int, int, int, int]] = []  # epoch, split, number and size
        self._progress, self._drawn = progress, time.monotonic()

    def go_through(self, loader: Iterable[Any], epoch: int, split: int) -> None:
        length, before, count, shown = _batch_count(loader), len(self._ids), 0, False
        for count, batch in enumerate(loader, 1):
            self._batches.append((epoch, split, count - 1, self._take(batch, split)))
            if self._progress and time.monotonic() - self._drawn > _REDRAW:
                self._draw(epoch, split, count, length)
                shown = True
            endless = length is None and count >= ENDLESS_BATCHES and len(self._ids) - before >= ENDLESS_RECORDS
            if count != length and (count == self._max_batches or (endless and not self._max_batches)):
                self.cut.add(split)
                note = Text("The loader was stopped after {count:,} batches. Set max_batches to see more.", count=count)
                self.notes[note] = None
                break
        if shown:
            self._draw(epoch, split, count, length, end="\n")
        if split == TRAIN:
            self.steps = self.steps if epoch else count
            self.ran_dry |= bool(self.steps) and not count

    def _take(self, batch: Any, split: int) -> int:
        ids = (
            batch_parts.content_ids(batch)
            if self._pick_ids is None
            else batch_parts.picked(batch, self._pick_ids, "ids")
        )
        if not self._batches and self._pick_labels is None:
            guess = batch_parts.label_picker(batch)
            fits = guess not in (None, self._pick_ids) and len(batch_parts.picked(batch, guess, "labels")) == len(ids)
            self._pick_labels = guess if fits else None
        if self._pick_labels is not None:
            unlabelled = split == VALIDATION and self._guesses_labels and batch_parts.label_picker(batch) is None
            # A label is part of the content, so no leak would be seen.
            if unlabelled and self._pick_ids is None and batch_parts.target_key(batch) is None:
                raise InputError(t("Only the training batches have labels, so contents can't be compared. Give ids."))
            labels = [""] * len(ids) if unlabelled else batch_parts.picked(batch, self._pick_labels, "labels")
            if len(labels) != len(ids):
                raise InputError(t("A batch has {ids} ids, but {labels} labels.", ids=len(ids), labels=len(labels)))
            self._labels += labels
        self._ids += ids
        check_rows(len(self._ids))
        return len(ids)

    def _draw(self, epoch: int, split: int, count: int, length: int | None, end: str = "") -> None:
        done = f"{count:,} / {length:,}" if length else f"{count:,}"
        line = t("Epoch {epoch}, {split}: batch {done}", epoch=epoch + 1, split=_SPLITS[split], done=done)
        print(f"\r{line}", end=end, file=sys.stderr, flush=True)
        self._drawn = time.monotonic()

    def log(self, rank: int) -> pd.DataFrame:
        *columns, sizes = np.array(self._batches, dtype=np.int32).reshape(-1, 4).T
        epoch, split, batch = (column.repeat(sizes) for column in columns)
        names = pd.Categorical.from_codes(split, pd.Index(_SPLITS.values()))
        log = pd.DataFrame({"epoch": epoch, "rank": rank, "split": names, "batch": batch, "id": np.array(self._ids)})
        return log.assign(label=np.array(self._labels)) if self._labels else log

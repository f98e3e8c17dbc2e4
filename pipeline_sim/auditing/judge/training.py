"""The evidence on each model of a run: its table of deliveries, and the findings that its loader bears out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pipeline_sim.auditing.evidence import NO_TOTAL, ONE_EPOCH, Check, Evidence, Remarks
from pipeline_sim.auditing.judge import epochs, held_out, identity
from pipeline_sim.auditing.judge.leaks import Seen
from pipeline_sim.auditing.judge.roles import Training
from pipeline_sim.auditing.judge.rows import Numbers, Rows, column, parts, rows_of
from pipeline_sim.auditing.judge.sources import INDEX_BITS, Sources
from pipeline_sim.auditing.judge.waiting import waiting_in
from pipeline_sim.core.findings.checks import Finding, Kind, find, mixing_of
from pipeline_sim.core.findings.deliveries import TRAIN, UNKNOWN, VALIDATION, Deliveries, grouped
from pipeline_sim.core.findings.mixing import FEWEST_RECORDS, Mixing
from pipeline_sim.core.findings.wording import sentence
from pipeline_sim.core.words import Text

FROZEN = (Kind.FROZEN_ORDER, Kind.FROZEN_LATER, Kind.FROZEN_BATCHES)
WEAK = (Kind.WEAK_MIXING, Kind.WEAK_SHUFFLE)
_CHECKS = {Kind.LEAK: Check.LEAKS, Kind.LOST: Check.LOST, Kind.UNSEEN_CLASSES: Check.CLASSES}


class Judged:
    """Made in two steps, because a held-out loader is compared with every model's training."""

    def __init__(self, training: Training, sources: Sources) -> None:
        self._training, self._sources, self.remarks = training, sources, Remarks()
        self._loader, passes = training.loader, [each for each in training.passes if each.batches]
        rows = rows_of(passes)
        self.seen = Seen(passes, rows, sources.add_keys(rows, passes))
        self._complete = epochs.add_epochs(rows, passes)
        self._equal = identity.add_records(rows, passes, self.remarks)
        self._ranks = sorted({each.loader.rank for each in passes})

    def evidence(self, others: Sequence[Seen], records: int | None) -> Evidence:
        """`records` counts the data, validation included, if the user has given that."""
        remarks, passes = self.remarks, self.seen.passes
        seen = [held_out.seen_by(each, self._sources) for each in self._training.held_out.values()]
        held = held_out.judged([each for each in seen if each], self.seen, others, remarks)
        if any(all(each.ended and not each.batches for each in group) for group in self._training.held_out.values()):
            remarks.doubt(Check.LEAKS, Text("The validation loader delivers nothing."))
        elif not held:
            remarks.notes.append(Text("No loader of held-out data was seen, so the verdict covers training alone."))
        table = self._table(held, records)
        mixing = self._mixing(table)
        found = [*find(table, mixing), *self._uneven(), *self._ran_out(), *self._replayed()]
        remarks.findings = [kept for each in (*remarks.findings, *found) if (kept := self._borne_out(each, table))]
        self._limits(table, mixing)
        restarted, loaders = epochs.is_restarted(passes), [each.loader for each in held]
        return Evidence(table, mixing, remarks, self._loader, loaders, restarted, self._equal, waiting_in(passes))

    def _table(self, held: Sequence[Seen], records: int | None) -> Deliveries:
        """An epoch that was broken off is left out, unless all were."""
        rows, loader, classes = self.seen.rows, self._loader, self.seen.passes[0].process.classes
        kept = np.array(self._complete) | (not any(self._complete))
        if not kept.all():
            rows = rows[kept[column(rows, "epoch")]]
        names = sorted(classes, key=lambda name: (isinstance(name, str), name))
        places = np.argsort([classes[name] for name in names]).astype(np.int32)
        splits = [
            self._part(rows, TRAIN, places) | {"epoch": (np.cumsum(kept) - 1).astype(np.int32)[column(rows, "epoch")]}
        ]
        splits += [self._part(each.rows, VALIDATION + place, places) for place, each in enumerate(held)]
        total = records or self._pool(rows, held)
        delivered = max(int(np.max(part["record"])) for part in (splits if records else splits[:1])) + 1
        return Deliveries.joined(
            splits,
            records=total if total and delivered <= total and len(self._ranks) == loader.ranks else None,
            for_training=not records,
            ranks=len(self._ranks),
            padding=identity.padding(loader),
            cut_short=not any(self._complete),
            on_disk=self._is_on_disk(),
            class_name=lambda label: str(names[label]),
        )

    def _part(self, rows: Rows, split: int, places: Numbers) -> dict[str, Any]:
        batch = column(rows, "batch").copy()
        for part in parts(rows, ["epoch", "rank"]):
            batch[part] -= batch[part[0]]
        rank = np.searchsorted(self._ranks, column(rows, "rank")).clip(max=len(self._ranks) - 1).astype(np.int32)
        label = places[column(rows, "label")] if "label" in rows else UNKNOWN
        columns: dict[str, Any] = {name: column(rows, name) for name in ("epoch", "record", "worker")}
        return columns | {"rank": rank, "split": split, "batch": batch, "label": label}

    def _pool(self, rows: Rows, held: Sequence[Seen]) -> int | None:
        """Return how many records an epoch of training is meant to deliver."""
        lengths = {each.loader.length for each in self.seen.passes}
        if "key" not in rows or len(lengths) > 1 or not (length := lengths.pop()):
            return None
        first = rows[(column(rows, "epoch") == rows["epoch"].min()) & (column(rows, "rank") == self._ranks[0])]
        draws_each_once = self._loader.draws in ("order", "shuffle") and not epochs.is_restarted(self.seen.passes)
        if draws_each_once and first["record"].duplicated().sum() > identity.padding(self._loader):
            return None  # so the dataset's length is not its number of records
        if self._loader.draws == "custom":  # it may be the sampler that keeps validation's records out
            data = np.unique(column(rows, "key") >> INDEX_BITS)
            keys = [column(each.rows, "key") for each in held if "key" in each.rows]
            length -= int(np.isin(np.unique(np.concatenate([data[:0], *keys])) >> INDEX_BITS, data).sum())
        return length

    def _is_on_disk(self) -> bool:
        """Indices that are read in order once may be those of data that was shuffled beforehand."""
        rows, loader = self.seen.rows, self._loader
        if "key" not in rows or loader.draws == "weighted":
            return False
        comes_again = rows["record"].max() + 1 <= len(rows) / 2
        return bool(loader.given_ids or loader.draws != "order" or comes_again)

    def _mixing(self, table: Deliveries) -> Mixing:
        """A full shuffle fails a test now and then by luck, but not in two epochs running."""
        mixing = mixing_of(table)
        may_be_luck = mixing.grade == "partly" or (mixing.grade == "poorly" and self._loader.draws == "shuffle")
        return mixing_of(table, 1) if may_be_luck and sum(self._complete) > 1 else mixing

    def _uneven(self) -> Iterator[Finding]:
        """A rank that waits for ever never ends its pass, so it is enough that one ended short of another."""
        by_rank = [[each for each in self._training.passes if each.loader.rank == rank] for rank in self._all_ranks()]
        for turn in zip(*by_rank, strict=False):
            most = max(each.batches for each in turn)
            if any(each.complete and each.batches < most and not each.process.joins for each in turn):
                yield Finding(Kind.UNEVEN_RANKS, {"counts": ", ".join(str(each.batches) for each in turn)})
                return

    def _all_ranks(self) -> list[int]:
        return sorted({each.loader.rank for each in self._training.passes})

    def _ran_out(self) -> Iterator[Finding]:
        first = self.seen.passes[0]
        mine = [each for each in self._training.passes if each.process is first.process]
        if empty := [epoch for epoch, each in enumerate(mine, 1) if not each.batches]:
            yield Finding(Kind.RAN_OUT, {"epoch": empty[0], "count": 0, "total": first.batches})
        elif first.process.ran_out and "keras" in self._loader.through:
            yield Finding(Kind.RAN_OUT, dict(first.process.ran_out))

    def _replayed(self) -> Iterator[Finding]:
        """Find a frozen order that the table doesn't show, as in epochs that were replayed or broken off."""
        if self._training.unfed_steps and self._loader.cycled:
            yield Finding(Kind.FROZEN_ORDER)
        elif self._training.unfed_steps:
            because = Text(
                "The optimizer took {count:,} steps with no batch from a loader.", count=self._training.unfed_steps
            )
            self.remarks.doubt(Check.ANYTHING, because)
        if self._loader.caches_random and len(self._complete) > 1 and identity.is_steady(self.seen.rows):
            yield Finding(Kind.FROZEN_AUGMENTATION)
        mine = column(self.seen.rows, "rank") == self._ranks[0]
        record, epoch = (column(self.seen.rows, name)[mine] for name in ("record", "epoch"))
        first, *later = grouped(np.arange(len(record)), epoch)
        starts = [(first[: len(rows)], rows[: len(first)]) for rows in later if len(rows) >= FEWEST_RECORDS]
        if starts and all(np.array_equal(record[one], record[other]) for one, other in starts):
            yield Finding(Kind.FROZEN_ORDER)

    def _borne_out(self, finding: Finding, table: Deliveries) -> Finding | None:
        """Return the finding, unless the loader was meant to do this, or may have been."""
        loader, kind, seen = self._loader, finding.kind, sentence(finding)
        if kind in FROZEN + WEAK and all(each.batches == 1 and each.complete for each in self.seen.passes):
            return None  # within a single batch, order means nothing
        if kind == Kind.DUPLICATES and identity.repeats_early(loader):
            return replace(finding, kind=Kind.EARLY_REPEATS)
        if kind in (*FROZEN, *WEAK, Kind.LEAK, Kind.LOST) and self._training.beside_another and not finding.slight:
            because = Text("{seen} But two loaders take turns, and this one may only be for validation.", seen=seen)
        elif kind == Kind.FROZEN_ORDER and loader.epoch_unset and loader.draws != "order":
            because = Text(
                "It changes only if your loop calls set_epoch. Pass that as before_epoch, or use pipeline-sim record."
            )
        elif loader.draws == "custom" and kind in (*WEAK, Kind.LOST) and not finding.slight:
            because = Text("{seen} That may be what {sampler} is for.", seen=seen, sampler=loader.sampler)
        elif kind == Kind.UNSEEN_CLASSES and loader.dataset != "arrays" and _shares_no_class(table):
            because = Text("Validation has only other classes, which may be on purpose.")
        else:
            return finding
        check = Check.ORDER if kind in FROZEN else Check.MIXING if kind in WEAK else _CHECKS[kind]
        self.remarks.doubt(check, because)
        return None

    def _limits(self, table: Deliveries, mixing: Mixing) -> None:
        loader, remarks = self._loader, self.remarks
        if absent := loader.ranks - len(self._all_ranks()):
            because = Text(
                "Only {count:,} of the {ranks:,} ranks were seen.", count=loader.ranks - absent, ranks=loader.ranks
            )
            if loader.role and loader.shared == 1:  # the sampler gives the others the rest
                remarks.notes.append(because)
            else:
                remarks.doubt(Check.DUPLICATES, because)
        if len(self._ranks) > 1 and self.seen.doubted:
            remarks.doubt(Check.DUPLICATES, Text("The ranks' datasets may hold the same records, and nothing tells."))
        if table.cut_short:
            remarks.doubt(Check.LOST, Text("No epoch was gone through to its end."), decisive=False)
        elif table.records is None and not loader.once and loader.draws != "weighted":
            remarks.unchecked.append(NO_TOTAL)
        if len(self._complete) < 2 and not self._training.unfed_steps:
            remarks.unchecked.append(ONE_EPOCH)
        if mixing.grade == "unknown":
            is_shuffled = loader.draws in ("shuffle", "weighted")
            remarks.doubt(Check.MIXING, mixing.reason, decisive=not (is_shuffled or mixing.too_little))


def _shares_no_class(table: Deliveries) -> bool:
    """As in few-shot learning. With Keras's arrays, it is what validation_split does to sorted data."""
    return not np.isin(table.label[table.split != TRAIN], table.label[table.split == TRAIN]).any()

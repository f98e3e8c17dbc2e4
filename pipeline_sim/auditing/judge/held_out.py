"""What the loaders that don't train a model say about it: leaks, and validation that is augmented."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pipeline_sim.auditing.evidence import Check, Remarks
from pipeline_sim.auditing.judge import identity
from pipeline_sim.auditing.judge.labels import tells_order
from pipeline_sim.auditing.judge.leaks import Overlap, Seen, overlap
from pipeline_sim.auditing.judge.roles import HELD_OUT
from pipeline_sim.auditing.judge.rows import Numbers, Rows, column, is_measured, looked_up, parts, rows_of
from pipeline_sim.auditing.judge.sources import Sources
from pipeline_sim.auditing.passes import Pass
from pipeline_sim.core.findings.checks import Finding, Kind
from pipeline_sim.core.words import Text

_NEARLY_ALL = 0.9
_CHANGED = 0.2  # a random flip changes half
_MOST_COMPARED = 3  # held-out loaders, with each other


def seen_by(passes: list[Pass], sources: Sources) -> Seen | None:
    """Ranks may pad validation, or each go through all of it, so a record counts only on the first that has it."""
    passes = [each for each in passes if each.batches]
    is_a_look = sum(each.batches for each in passes) == 1 and not passes[0].complete
    if not passes or (is_a_look and not passes[0].loader.role):
        return None
    rows = rows_of(passes)
    rows = rows.assign(epoch=rows["turn"])
    seen = Seen(passes, rows, sources.add_keys(rows, passes))
    identity.add_records(rows, passes, Remarks())
    mine = rows.groupby(["epoch", "record"])["rank"].transform("min") == rows["rank"]
    if passes[0].loader.shared or not passes[0].complete:  # or it repeats without end
        mine &= ~rows.duplicated(["epoch", "record"])
    seen.rows = rows[mine].reset_index(drop=True)
    return seen


def judged(held_out: list[Seen], trained: Seen, others: Sequence[Seen], remarks: Remarks) -> list[Seen]:
    """Return the loaders that are really meant to be held out, with their records numbered on from training's."""
    found = {each: overlap(each, trained, remarks) for each in held_out}
    clean = [each for each, (record, hidden) in found.items() if not hidden and record.max() < 0]
    kept = [each for each in held_out if each in clean or _leaks(each, found[each], trained, others, clean, remarks)]
    if len(clean) <= _MOST_COMPARED:
        for place, each in enumerate(clean):
            for earlier in clean[:place]:
                _compare(each, earlier, remarks)
    count = int(trained.rows["record"].max()) + 1
    for each in kept:
        _check_transform(each, trained, remarks)
        record, hidden = found[each]
        if hidden:
            total = int((column(each.rows, "epoch") == 0).sum())
            remarks.findings.append(Finding(Kind.LEAK, {"count": min(hidden, total), "total": total}))
        own = pd.factorize(column(each.rows, "record")[record < 0])[0]
        record[record < 0] = count + own
        count += int(own.max(initial=-1)) + 1
        each.rows["record"] = record.astype(np.int32)
    return kept


def _size(rows: Rows) -> int:
    return int(rows["record"][rows["epoch"] == 0].nunique())


def _inside(seen: Seen, found: Overlap) -> float:
    return min(1, found.hidden / _size(seen.rows)) if found.hidden else float(np.mean(found.record >= 0))


def _leaks(
    seen: Seen, found: Overlap, trained: Seen, others: Sequence[Seen], clean: list[Seen], remarks: Remarks
) -> bool:
    """A script may also score its model on the training data, on purpose."""
    loader = seen.loader
    if loader.role == HELD_OUT or (loader.window and trained.loader.window and loader.window.reshuffled):
        return True
    size, pool = _size(seen.rows), max(_size(trained.rows), trained.loader.length or trained.loader.records or 0)
    is_inside = _inside(seen, found) >= _NEARLY_ALL
    covered = (found.hidden or len(np.unique(found.record[found.record >= 0]))) / _size(trained.rows)
    has_all = covered >= _NEARLY_ALL and size >= _NEARLY_ALL * _size(trained.rows)
    is_stopped = not seen.passes[0].complete and loader.records == trained.loader.records
    if (has_all and size <= 1.02 * pool and (is_inside or size == pool)) or (is_stopped and is_inside):
        remarks.notes.append(Text("The model is also scored on its own training data, which is no leak."))
        return False
    if clean and any(_belongs_to(seen, other) for other in others):
        return False
    if not (is_inside or has_all):
        return True
    only_predicts = "label" in trained.rows and "label" not in seen.rows
    is_scored_once = has_all and not seen.rows["epoch"].max()
    if only_predicts or (is_scored_once and clean):
        return False
    if clean or is_scored_once:
        because = Text(
            "The loader of {made} scores the model on records that it trained on, which may be on purpose.",
            made=loader.made,
        )
        remarks.doubt(Check.LEAKS, because)
        return False
    return True


def _belongs_to(seen: Seen, other: Seen) -> bool:
    """In cross-validation, a loader may be used between one model's training and the next one's."""
    found = overlap(seen, other, doubts := Remarks())
    is_its_own = _inside(seen, found) == 1 and _size(seen.rows) == _size(other.rows)
    return is_its_own or not (_inside(seen, found) or any(each.decisive for each in doubts.unchecked))


def _compare(one: Seen, other: Seen, remarks: Remarks) -> None:
    """Scripts often score on all of their validation data again, or on a part of it, and call that a test."""
    shared = overlap(one, other, Remarks()).record
    count = len(np.unique(shared[shared >= 0]))
    if 0 < count < _NEARLY_ALL * min(_size(one.rows), _size(other.rows)) and one.passes[0].complete:
        remarks.findings.append(Finding(Kind.SHARED_HELD_OUT, {"count": count}))


def _check_transform(seen: Seen, trained: Seen, remarks: Remarks) -> None:
    rows = seen.rows
    if "hash" not in rows or not is_measured(seen.passes):
        return
    passes = parts(rows[rows["rank"] == rows["rank"].min()], ["epoch"])
    if len(passes) > 1:
        first, second = (rows[rows["rank"] == rows["rank"].min()].iloc[part] for part in passes[-2:])
        widths = [set(seen.passes[part["place"].iloc[0]].columns["width"]) for part in (first, second)]
        changed = 1 - second["hash"].isin(first["hash"]).mean()
        # Padding to the longest of a batch changes a record too, unless the batches are the same.
        is_augmented = (
            changed > _CHANGED and widths[0] == widths[1] and _same_records(seen, first, second, len(widths[0]) == 1)
        )
    else:
        is_augmented = seen.loader.state is not None and seen.loader.state == trained.passes[-1].loader.state
        is_augmented = is_augmented and _changes(trained.rows) and len(set(trained.passes[0].columns["width"])) == 1
    if is_augmented:
        remarks.findings.append(Finding(Kind.SHARED_TRANSFORM))
    elif len(passes) == 1 and "key" in rows and _changes(trained.rows):
        remarks.doubt(Check.TRANSFORM, Text("It is gone through only once."), decisive=False)


def _same_records(seen: Seen, first: Rows, second: Rows, any_order: bool) -> bool:
    name = "key" if "key" in first else "label"
    if name not in first:
        return seen.loader.once and "shuffle" not in seen.loader.ops and all(each.complete for each in seen.passes)
    one, two = column(first, name), column(second, name)
    if name == "label" and not all(each.complete for each in seen.passes):
        return np.array_equal(one, two) and tells_order(one)
    if seen.loader.window and seen.loader.window.reshuffled:
        return False
    return np.array_equal(one, two) or (any_order and np.array_equal(np.sort(one), np.sort(two)))


def _changes(rows: Rows) -> bool:
    """Whether a record's content differs from one delivery to the next."""
    if "key" not in rows or "hash" not in rows:
        return False
    keys, hashes = column(rows, "key"), column(rows, "hash")
    first: Numbers = looked_up(keys, keys, np.arange(len(keys)))
    again = first != np.arange(len(keys))
    return bool(again.any() and np.mean(hashes[again] != hashes[first[again]]) > _CHANGED)

"""From passes to epochs. One pass may go over the data many times, and many may each give a single batch."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pipeline_sim.auditing.judge.rows import READER, Numbers, Rows, column, parts, repeated_share
from pipeline_sim.auditing.passes import Loader, Pass

_FEWEST_RESTARTS = 4
_EQUAL_ROWS = 0.02  # the share of a pass over the data that may repeat all the same
_LOOK_AHEAD = 20


def is_restarted(passes: Sequence[Pass]) -> bool:
    """Whether the loop takes each batch from a new iterator."""
    return len(passes) >= _FEWEST_RESTARTS and all(each.batches == 1 and not each.complete for each in passes)


def add_epochs(rows: Rows, passes: Sequence[Pass]) -> list[bool]:
    """Give the rows their epoch. Return whether each epoch was gone through to its end, by every reader."""
    loader, turn = passes[0].loader, column(rows, "turn")
    if is_restarted(passes):
        steps = loader.batches or len(passes)
        rows["epoch"] = turn // steps
        return [start + steps <= turn.max() + 1 for start in range(0, turn.max() + 1, steps)]
    lap = np.zeros(len(rows), np.int32)
    whole = np.array([each.complete for each in passes])[column(rows, "place")]
    readers = parts(rows, ["turn", *READER])
    for part in readers if _may_repeat(loader) else ():
        each = passes[column(rows, "place")[part[0]]]
        if period := each.loader.period or _period(rows, part, each):
            lap[part] = np.arange(len(part)) // period
            whole[part] = lap[part] < (len(part) + int(_EQUAL_ROWS * period) * each.complete) // period
    rows["epoch"] = epoch = pd.factorize(turn.astype(np.int64) << 32 | lap, sort=True)[0].astype(np.int32)
    complete = np.bincount(epoch, ~whole) == 0
    present = np.bincount(np.concatenate([np.unique(epoch[part]) for part in readers]))
    return list((complete & (present >= present[0])).tolist())


def _may_repeat(loader: Loader) -> bool:
    if loader.sampler:
        longer = (loader.batches or 0) * (loader.batch_size or 1) >= 2 * (loader.records or 0)
        return loader.draws == "custom" or (loader.draws == "shuffle" and longer)
    return bool(loader.period) or not loader.once or "repeat" in loader.ops


def _period(rows: Rows, part: Numbers, each: Pass) -> int | None:
    """Return after how many records a reader starts over, if it goes through the same ones again and again."""
    if (name := next((name for name in ("key", "hash") if name in rows), None)) is None:
        return None
    records = column(rows, name)[part]
    again = pd.Series(records).duplicated().to_numpy()
    readers = max(1, each.loader.workers) * each.loader.ranks
    following = np.convolve(again, np.ones(_LOOK_AHEAD))[_LOOK_AHEAD - 1 :]
    room = np.minimum(_LOOK_AHEAD, np.arange(len(records), 0, -1))
    starts = np.flatnonzero(again & (following >= room * 0.6 / min(readers, 2)))
    if not len(starts) or (period := int(starts[0])) < 2 or (each.complete and len(records) < 1.9 * period):
        return None
    if (~again).sum() > period * readers * (1 + _EQUAL_ROWS):
        return None
    laps = (records[start : start + period] for start in range(0, len(records), period))
    return period if all(repeated_share(lap) <= _EQUAL_ROWS for lap in laps) else None

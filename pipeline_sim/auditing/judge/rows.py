"""Passes as one frame, with a row for each record delivered."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pipeline_sim.auditing.passes import PER_RECORD, Pass

Rows = pd.DataFrame
Numbers = NDArray[Any]
READER = ["rank", "worker"]


def rows_of(passes: Sequence[Pass]) -> Rows:
    """A column that some batch lacks is left out. `place` is a row's pass, and `turn` counts those of its rank."""

    def joined(name: str, kind: type = np.int64) -> Numbers:
        return np.concatenate([np.asarray(each.columns.get(name, ()), kind) for each in passes])

    sizes = joined("size")
    place = np.arange(len(passes), dtype=np.int32).repeat([each.batches for each in passes]).repeat(sizes)
    turns: Counter[int] = Counter()
    turn = []
    for each in passes:
        turn.append(turns[each.loader.rank])
        turns[each.loader.rank] += 1
    columns = {
        "place": place,
        "turn": np.array(turn, np.int32)[place],
        "rank": np.array([each.loader.rank for each in passes], np.int16)[place],
        "batch": np.arange(len(sizes), dtype=np.int32).repeat(sizes),
        "worker": joined("worker").astype(np.int16).repeat(sizes),
    }
    for name in PER_RECORD:
        if len(values := joined(name)) == len(place):
            columns[name] = values.astype(np.int32) if name == "label" else values
    return pd.DataFrame(columns, copy=False)


def column(rows: Rows, name: str) -> Numbers:
    return rows[name].to_numpy()


def parts(rows: Rows, by: list[str]) -> list[Numbers]:
    """Return the places of the rows that agree in some columns, group by group."""
    return list(rows.groupby(by).indices.values())  # type: ignore[arg-type]


def repeated_share(values: Numbers) -> float:
    return 1 - len(pd.unique(values)) / max(1, len(values))


def looked_up(wanted: Numbers, keys: Numbers, values: Numbers) -> Numbers:
    """Return the value of the first key that equals each wanted one, or -1."""
    first = ~pd.Series(keys).duplicated().to_numpy()
    return np.append(values[first], -1)[pd.Index(keys[first]).get_indexer(pd.Index(wanted))]


def is_measured(passes: Sequence[Pass]) -> bool:
    """Whether the records are of a kind that is augmented, as pictures are and tokens are not."""
    return any(max(each.columns["width"], default=0) > 0 for each in passes)

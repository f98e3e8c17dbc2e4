"""Which of a held-out loader's records the model was trained on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pipeline_sim.auditing.evidence import Check, Remarks
from pipeline_sim.auditing.judge.identity import is_steady
from pipeline_sim.auditing.judge.rows import Numbers, Rows, column, is_measured, looked_up, repeated_share
from pipeline_sim.auditing.judge.sources import INDEX_BITS
from pipeline_sim.auditing.passes import Loader, Pass
from pipeline_sim.core.findings.deliveries import is_first
from pipeline_sim.core.words import Text

_FEW = 0.01  # real training and test sets have some equal rows
_MOSTLY_EQUAL = 0.3
_SEPARATE = Text(
    "Validation has a dataset of its own, which is taken to hold other records. Augmentation would hide any copies."
)
_HIDDEN = Text("Training's records have no indices and may be augmented, so they can't be recognised in validation.")


@dataclass(eq=False)
class Seen:
    """All that one loader delivered."""

    passes: list[Pass]
    rows: Rows
    doubted: set[tuple[int, int]]  # pairs of data that may really be one

    @property
    def loader(self) -> Loader:
        return self.passes[0].loader

    @property
    def held(self) -> Numbers | None:
        """The hashes of a from_tensor_slices that it delivers whole, before augmentation."""
        held = self.passes[0].process.held.get(self.loader.root or -1)
        is_cut = {"take", "skip", "filter", "shard"} & set(self.loader.ops)
        return None if held is None or is_cut else np.asarray(held)


class Overlap(NamedTuple):
    record: Numbers  # for each row, the other loader's record that it is, or -1
    hidden: int = 0  # records that both are known to hold, though no row can be named


def overlap(mine: Seen, other: Seen, remarks: Remarks) -> Overlap:
    rows, theirs = mine.rows, other.rows
    found, open_rows = np.full(len(rows), -1), np.ones(len(rows), bool)
    indexed = "key" in rows and "key" in theirs
    if indexed:
        found = looked_up(column(rows, "key"), column(theirs, "key"), column(theirs, "record"))
        data, their_data = column(rows, "key") >> INDEX_BITS, pd.unique(column(theirs, "key") >> INDEX_BITS)
        open_rows = ~np.isin(data, their_data)
        if not open_rows.any():
            return Overlap(found)
    if (by_window := _by_window(mine, other)) == 0:
        return Overlap(found)

    once = theirs[is_first(column(theirs, "record")) & (column(theirs, "epoch") == 0)]
    names = [name for name in ("stored", "hash") if name in rows and name in theirs]
    if "stored" in names and not _stored_alike(mine, other):
        names.remove("stored")
    telling = [name for name in names if repeated_share(column(once, name)) < _MOSTLY_EQUAL]
    for name in telling:
        equal = looked_up(column(rows, name), column(theirs, name), column(theirs, "record"))
        if _beyond_chance(equal[open_rows] >= 0, column(once, name)) or by_window:
            found = np.where(open_rows & (found < 0), equal, found)
    if (found >= 0).any():
        return Overlap(found)
    if hidden := by_window or _by_held(mine, other):
        return Overlap(found, hidden)

    could_tell = "stored" in telling or ("hash" in telling and (is_steady(theirs) or not is_measured(other.passes)))
    if indexed and _doubted(mine, other) and "stored" not in telling:
        remarks.doubt(Check.LEAKS, Text("Two datasets of one length may hold the same records, and nothing tells."))
    elif could_tell or hidden == 0:
        pass
    elif names and not telling:
        remarks.doubt(Check.LEAKS, Text("So many rows are equal that a leaked one would not stand out."))
    elif indexed or (other.loader.once and mine.loader.root != other.loader.root):
        remarks.notes.append(_SEPARATE)
    else:
        remarks.doubt(Check.LEAKS, _HIDDEN)
    return Overlap(found)


def _stored_alike(mine: Seen, other: Seen) -> bool:
    """Numbers of rows can be compared only if they seem to be rows of one table."""
    sources = (*mine.loader.sources, *other.loader.sources)
    kinds = {source.stores for source in sources}
    if "content" in kinds or "rows" not in kinds or len({source.dataset for source in sources}) > 1:
        return kinds == {"content"}
    if "label" not in mine.rows or "label" not in other.rows:
        return False
    labels = looked_up(column(mine.rows, "stored"), column(other.rows, "stored"), column(other.rows, "label"))
    return bool((labels == column(mine.rows, "label"))[labels >= 0].all())


def _beyond_chance(matches: Numbers, theirs: Numbers) -> bool:
    """A record from elsewhere equals one of theirs about as often as one of theirs equals another."""
    expected = pd.Series(theirs).duplicated(keep=False).mean() * len(matches)
    return bool(matches.sum() > max(_FEW * len(matches), 2 * expected + 4 * expected**0.5))


def _by_window(mine: Seen, other: Seen) -> int | None:
    """Return how many records take and skip give to both, if they cut both from one dataset."""
    one, two = mine.loader.window, other.loader.window
    if not (one and two and one.of == two.of):
        return None
    size = int((column(mine.rows, "turn") == 0).sum())
    if one.reshuffled:  # each gets a sample of its own, so this is the number to expect
        theirs = int((column(other.rows, "epoch") == 0).sum())
        return max(1, size * theirs // (size + theirs))
    shared = max(0, min(one.stop, two.stop) - max(one.start, two.start))
    return min(size, shared if mine.loader.records else shared * (mine.loader.batch_size or 1))


def _by_held(mine: Seen, other: Seen) -> int | None:
    if (theirs := other.held) is None or (mine.held is None and "hash" not in mine.rows):
        return None
    matches = np.isin(pd.unique(column(mine.rows, "hash")) if mine.held is None else mine.held, theirs)
    if _beyond_chance(matches, theirs):
        return int(matches.sum())
    return None if mine.held is None or repeated_share(theirs) >= _MOSTLY_EQUAL else 0


def _doubted(mine: Seen, other: Seen) -> bool:
    """Two loaders that each go through a whole dataset are either separate or the same, and neither is a leak."""
    if all(each.loader.length == sum(source.records for source in each.loader.sources) for each in (mine, other)):
        return False
    keys, their_keys = column(mine.rows, "key"), column(other.rows, "key")
    return any(np.isin(keys + ((theirs - data) << INDEX_BITS), their_keys).any() for data, theirs in mine.doubted)

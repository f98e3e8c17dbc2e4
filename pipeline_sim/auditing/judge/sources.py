"""Which datasets hold the same data, so that index 3 of one is index 3 of the other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from pipeline_sim.auditing.judge.labels import tells_order
from pipeline_sim.auditing.judge.rows import Numbers, Rows, column, looked_up, parts, repeated_share
from pipeline_sim.auditing.passes import Pass, Process, Source

INDEX_BITS = 40  # a key is the number of the data, and then the index
AGREEING = 0.9
_COMPARED = 20_000  # records of each dataset
_LATEST = 16  # datasets that a new one is compared with


@dataclass(eq=False)
class _Seen:
    """Some of a dataset's records, as one process saw them."""

    process: Process
    source: Source
    rows: Rows
    data: int = -1
    doubted: int | None = None  # the data that it may or may not share


class Sources:
    def __init__(self) -> None:
        self._seen: list[_Seen] = []
        self._count = 0

    def add_keys(self, rows: Rows, passes: Sequence[Pass]) -> set[tuple[int, int]]:
        """Give the rows a key in place of their index. Return the pairs of data that may really be one."""
        if "index" not in rows:
            return set()
        index, keys = column(rows, "index"), np.full(len(rows), -1, np.int64)
        del rows["index"]
        doubts = set()
        for (process, sources), (is_shared, mine) in _by_dataset(rows, passes).items():
            taken: set[int] = set()  # a dataset that is concatenated with itself counts twice, as it is meant to
            for source, start in zip(sources, accumulate((each.records for each in sources), initial=0), strict=False):
                own = mine[(index[mine] >= start) & (index[mine] - start < source.records)]
                sample = own[np.argsort(index[own], kind="stable")[:_COMPARED]]  # the lowest, which others have too
                seen = _Seen(process, source, rows.iloc[sample].assign(index=index[sample] - start))
                self._place(seen, taken, is_shared)
                taken.add(seen.data)
                keys[own] = (seen.data << INDEX_BITS) + (index[own] - start) % (1 << INDEX_BITS)
                doubts |= set() if seen.doubted is None else {(seen.data, seen.doubted)}
        if len(keys) and keys.min() >= 0 and (passes[0].loader.given_ids or _keys_hold(rows, keys)):
            rows["key"] = keys
        return doubts

    def _place(self, seen: _Seen, taken: set[int], is_shared: bool) -> None:
        alike = [other for other in self._seen if other.source.records == seen.source.records]
        alike = [other for other in alike if other.data not in taken]
        alike.sort(key=lambda other: _is_one_object(seen, other))
        answers = [(other.data, _same_data(seen, other, is_shared)) for other in reversed(alike[-_LATEST:])]
        refuted = {data for data, answer in answers if answer is False}
        same = [data for data, answer in answers if answer and data not in refuted]
        if same:
            seen.data = same[0]
        else:
            seen.data, self._count = self._count, self._count + 1
            seen.doubted = next((data for data, _ in answers if data not in refuted), None)
        self._seen.append(seen)


def _by_dataset(rows: Rows, passes: Sequence[Pass]) -> dict[tuple[Process, tuple[Source, ...]], tuple[bool, Numbers]]:
    """Return the rows of each process's datasets, and whether a sampler shares those out among the ranks."""
    groups: dict[tuple[Process, tuple[Source, ...]], list[Numbers]] = defaultdict(list)
    first: dict[object, tuple[Source, ...]] = {}
    for mine in parts(rows, ["place"]):
        each = passes[column(rows, "place")[mine[0]]]
        objects = each.process, *((source.number, source.records) for source in each.loader.sources)
        groups[each.process, first.setdefault(objects, each.loader.sources)].append(mine)
    return {key: (bool(passes[0].loader.shared), np.concatenate(group)) for key, group in groups.items()}


def _is_one_object(one: _Seen, other: _Seen) -> bool:
    return one.process is other.process and one.source.number == other.source.number


def _same_data(one: _Seen, other: _Seen, is_shared: bool) -> bool | None:
    looks_the_same = one.source[1:] == other.source[1:]
    if looks_the_same and is_shared and one.process is not other.process:
        return True
    mine = one.rows.drop_duplicates("index")
    at = looked_up(column(mine, "index"), column(other.rows, "index"), np.arange(len(other.rows)))
    mine, theirs = mine[at >= 0], other.rows.iloc[at[at >= 0]]
    agree = {
        name: bool(np.mean(column(mine, name) == column(theirs, name)) >= AGREEING)
        for name in ("label", "stored", "hash")
        if len(mine) and name in mine and name in theirs
    }
    if agree.get("label") is False:
        return False
    if _is_one_object(one, other) or agree.get("hash"):
        return True
    if one.source.stores != "content" and agree.get("stored"):  # equal numbers of rows may be of different arrays
        del agree["stored"]
    if "stored" in agree and repeated_share(column(mine, "stored")) < 0.5 and (agree["stored"] or not looks_the_same):
        return agree["stored"]
    if looks_the_same or ("label" in agree and tells_order(column(mine, "label"))):
        return True
    return None


def _keys_hold(rows: Rows, keys: Numbers) -> bool:
    """A dataset may shuffle behind its indices, or ignore them, and a collate_fn may sort the batch."""
    keys, rows = keys[: 10 * _COMPARED], rows[: 10 * _COMPARED]
    first = looked_up(keys, keys, np.arange(len(keys)))
    again = np.flatnonzero(first != np.arange(len(keys)))
    if not len(again):
        return True
    if "label" in rows and np.mean(column(rows, "label")[again] == column(rows, "label")[first[again]]) < AGREEING:
        return False
    if "hash" in rows:
        hashes = column(rows, "hash")
        moved = again[hashes[again] != hashes[first[again]]]
        is_known = np.isin(hashes[moved], hashes[np.unique(first)])
        return bool(is_known.sum() < len(again) / 2 or repeated_share(hashes[np.unique(first)]) > 0.5)
    return True

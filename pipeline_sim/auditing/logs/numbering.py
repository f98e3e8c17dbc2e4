"""Numbering a log's values in their natural order, in which img2 comes before img10, without keeping their text."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MOST_STEMS = 200_000
_DIGITS = 18  # that a 64-bit number holds
_AT_ONCE = 1_000_000


def hashed(texts: "pd.Series[Any] | pd.Index[Any]") -> NDArray[np.int64]:
    return pd.util.hash_array(texts.to_numpy(object), categorize=False).view(np.int64)


def tidied(texts: "pd.Series[str]") -> "pd.Series[str]":
    texts = texts.str.strip()
    # Full-width digits, and accents that are spelled two ways.
    return texts.str.normalize("NFKC") if texts.str.contains(r"[^ -~]").any() else texts


class Names:
    """Keeps three numbers for each name: its stem, which is the name without digits, its digits, and a hash."""

    def __init__(self) -> None:
        self._stems: dict[str, int] = {}
        self._parts: tuple[list[NDArray[Any]], ...] = ([], [], [])

    @property
    def in_order(self) -> bool:
        """Names with so many stems are taken to be random, and to say nothing about the order on disk."""
        return len(self._stems) <= MOST_STEMS

    def add(self, names: "pd.Series[str]") -> None:
        names = tidied(names)
        stem = np.zeros(len(names), np.int32)
        if self.in_order:
            codes, stems = pd.factorize(names.str.replace(r"[0-9]+", "", regex=True))
            stem = np.array([self._stems.setdefault(each, len(self._stems)) for each in stems], np.int32)[codes]
        digits = ("0" + names.str.replace(r"[^0-9]+", "", regex=True).str[-_DIGITS:]).astype("int64").to_numpy()
        columns: tuple[NDArray[Any], ...] = (hashed(names), digits, stem)
        for part, values in zip(self._parts, columns, strict=True):
            part.append(values)

    def numbers(self) -> NDArray[np.int32]:
        """Return a number for each name that was added, and forget them."""
        hashes, digits, stem = (joined(part) for part in self._parts)
        stem = np.argsort(np.argsort(np.array(list(self._stems), object))).astype(np.int32)[stem]
        order = np.lexsort([hashes, digits, stem] if self.in_order else [hashes])
        del digits, stem
        return _counted(hashes, order)


def joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    """Join arrays, and free them."""
    whole = np.concatenate(parts)
    parts.clear()
    return whole


def of_numbers(values: NDArray[Any]) -> NDArray[np.int32]:
    return _counted(values, np.argsort(values))


def of_values(values: list[Any]) -> NDArray[np.int32]:
    if all(isinstance(value, int) and abs(value) < 2**63 for value in values):
        return of_numbers(np.array(values, np.int64))
    names = Names()
    names.add(pd.Series(list(map(str, values)), dtype=str))
    return names.numbers()


def _counted(values: NDArray[Any], order: NDArray[np.intp]) -> NDArray[np.int32]:
    """Go through the values in this order, and count on at each one that differs from the last."""
    numbers, count = np.zeros(len(values), np.int32), 0
    for start in range(1, len(order), _AT_ONCE):
        stretch = values[order[start - 1 : start + _AT_ONCE]]
        counted = count + np.cumsum(stretch[1:] != stretch[:-1])
        numbers[order[start : start + _AT_ONCE]], count = counted, counted[-1]
    return numbers

"""A log's columns as numbers. They are gathered a part at a time, so that its text is never all in memory."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pipeline_sim.auditing.logs import numbering
from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.findings.deliveries import TRAIN, UNKNOWN, VALIDATION
from pipeline_sim.core.words import t

COLUMNS = ("epoch", "rank", "split", "batch", "id", "label")
# What audit(loader) writes besides, so that its log gets the same verdict.
OWN_COLUMNS = (*COLUMNS, "worker", "width", "content", "stored", "events")
CONTENT = "content:"  # starts an id that is a hash, and so says nothing about the order on disk
MOST = {"epoch": 10_000, "rank": 1024, "split": 20, "label": 1_000_000}
_HELD_OUT = ("val", "test", "eval", "dev")


@dataclass
class Log:
    columns: dict[str, NDArray[Any]]  # `record` numbers the ids, and `id` is there only if audit(loader) wrote them
    names: dict[str, list[str]]  # what the numbers of epoch, rank, split and label stand for
    on_disk: bool
    by_content: bool
    events: dict[int, str] = field(default_factory=dict)  # by row


class Gatherer:
    def __init__(self) -> None:
        self.rows = 0
        self._parts: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self._codes: dict[str, dict[str, int]] = defaultdict(dict)
        self._names = numbering.Names()
        self._events: dict[int, str] = {}
        self._by_content = False

    def add(self, frame: pd.DataFrame) -> None:
        for name in MOST.keys() & set(frame):
            self._parts[name].append(self._coded(name, frame[name]))
        if "batch" in frame:  # only a change counts
            codes, values = pd.factorize(frame["batch"])
            tidied = numbering.tidied(pd.Series(values.astype(str)))
            self._parts["batch"].append(numbering.hashed(tidied).astype(np.int32)[codes])
        if frame["id"].dtype.kind == "i":
            self._parts["id"].append(frame["id"].to_numpy())
        else:
            self._by_content |= not self.rows and frame["id"].iloc[0].startswith(CONTENT)
            self._names.add(frame["id"])
        if "events" in frame:
            self._add_own(frame)
        self.rows += len(frame)

    def _add_own(self, frame: pd.DataFrame) -> None:
        for name in ("worker", "width", "id"):
            numbers = pd.to_numeric(frame[name], errors="coerce").fillna(UNKNOWN)
            self._parts["index" if name == "id" else name].append(numbers.to_numpy(np.int64))
        for name in ("content", "stored"):
            self._parts[name].append(np.where(frame[name] == "", UNKNOWN, numbering.hashed(frame[name]) & 2**62 - 1))
        for row in np.flatnonzero(frame["events"] != "").tolist():
            self._events[self.rows + row] = frame["events"].iloc[row]

    def _coded(self, name: str, cells: "pd.Series[Any]") -> NDArray[Any]:
        codes, values = pd.factorize(cells)
        texts, known = numbering.tidied(pd.Series(values.astype(str))), self._codes[name]
        mine = [known.setdefault(text, len(known)) for text in (texts.str.lower() if name == "split" else texts)]
        if len(known) > MOST[name]:
            raise InputError(t("{name} has more than {limit:,} different values.", name=name, limit=MOST[name]))
        return np.array(mine, np.int32 if name == "label" else np.int16)[codes]

    def log(self) -> Log:
        has_numbers = "id" in self._parts
        record = numbering.of_numbers(numbering.joined(self._parts.pop("id"))) if has_numbers else self._names.numbers()
        columns, names = {name: numbering.joined(parts) for name, parts in self._parts.items()}, {}
        for name, known in self._codes.items():
            places = numbering.of_values(list(known))
            names[name] = [text for _, text in sorted(zip(places.tolist(), known, strict=True))]
            if name == "split":
                places = _splits(names[name])[places]
            elif name != "label":
                _check_kinds(name, names[name])
            columns[name] = places.astype(columns[name].dtype)[columns[name]]
        on_disk = self._names.in_order and not self._by_content
        return Log(columns | {"record": record}, names, on_disk, self._by_content, self._events)


def _check_kinds(name: str, values: list[str]) -> None:
    kinds = {re.sub(r"[\d.-]+", "", value): value for value in values}
    if len(kinds) > 1:
        words = {"name": name, "values": quoted([*kinds.values()])}
        raise InputError(t("{name} has values of different kinds: {values}.", **words))


def _splits(names: list[str]) -> NDArray[np.int32]:
    training = [name for name in names if name.startswith("train")]
    training = training or [name for name in names if not name.startswith(_HELD_OUT)]
    if len(training) > 1:
        raise InputError(t("split has {names}. Call the one that is trained on train.", names=", ".join(names)))
    others = [name for name in names if name not in training]
    return np.array([TRAIN if name in training else VALIDATION + others.index(name) for name in names], np.int32)

"""From a log's columns, with any ids and names, to the numbered table that findings are measured on."""

import re
from typing import Any

import numpy as np
import pandas as pd

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.findings.deliveries import TRAIN, UNKNOWN, VALIDATION, Column, Deliveries
from pipeline_sim.core.words import t

COLUMNS = ("epoch", "rank", "split", "batch", "id", "label")
CONTENT = "content:"  # starts an id that is a hash, and so says nothing about the order on disk
MOST_ROWS = 10_000_000
MOST_RECORDS = 100_000_000
_MOST = {"epoch": 10_000, "rank": 1024, "split": 20}
_HELD_OUT = ("val", "test", "eval", "dev")


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise InputError(t("A log can have at most {limit:,} rows. Audit fewer epochs.", limit=MOST_ROWS))


def deliveries(log: pd.DataFrame, records: int | None, **meant: Any) -> Deliveries:
    check_rows(len(log))
    record, ids = _numbered(log["id"])
    if records is not None and not len(ids) <= records <= MOST_RECORDS:
        words = {"records": records, "count": len(ids), "limit": MOST_RECORDS}
        raise InputError(
            t("records is {records:,}, but it must be from {count:,}, the ids in the log, to {limit:,}.", **words)
        )
    zeros = np.zeros(len(log), np.int32)
    columns, names = dict.fromkeys(_MOST, zeros), {}
    for name in (name for name in (*_MOST, "label") if name in log):
        columns[name], names[name] = _numbered(log[name], any_case=name == "split")
        if len(names[name]) > _MOST.get(name, MOST_ROWS):
            words = {"count": len(names[name]), "limit": _MOST[name]}
            raise InputError(t("{name} has {count:,} different values. The limit is {limit:,}.", name=name, **words))
    for name in names.keys() & {"epoch", "rank"}:
        kinds = {re.sub(r"[\d.-]+", "", str(value)): str(value) for value in names[name]}
        if len(kinds) > 1:
            raise InputError(
                t("{name} has values of different kinds: {values}.", name=name, values=quoted([*kinds.values()]))
            )
    if "split" in log:
        columns["split"] = _splits(list(map(str, names["split"])))[columns["split"]]
    loop = (columns["epoch"] * (_MOST["split"] + 1) + columns["split"]) * _MOST["rank"] + columns["rank"]
    batch = _steps(loop, pd.factorize(log["batch"])[0] if "batch" in log else np.arange(len(log)))
    return Deliveries.joined(
        [{"label": UNKNOWN, **columns, "batch": batch, "record": record}],
        records=records,
        ranks=int(columns["rank"].max(initial=0)) + 1,
        in_step=True,
        on_disk=not (len(ids) and str(ids[0]).startswith(CONTENT)),
        class_name=lambda label: str(names["label"][label]) or t("no label"),
        **meant,
    )


def _numbered(column: "pd.Series[Any]", any_case: bool = False) -> tuple[Any, "pd.Index[Any]"]:
    """Number the values in their natural order, in which img2 comes before img10. Also return them in that order."""
    codes, values = pd.factorize(column)
    if values.dtype.kind not in "iu":
        values = values.astype(str).str.strip()
        if values.str.contains(r"[^ -~]").any():  # full-width digits, and accents that are spelled two ways
            values = values.str.normalize("NFKC")
        merged, values = pd.factorize(values.str.lower() if any_case else values, sort=True)
        codes = merged[codes]
        order = np.lexsort(
            [values.str.len().to_numpy(), pd.factorize(values.str.replace(r"[0-9]+", "", regex=True))[0]]
        )
    else:
        order = np.argsort(values.to_numpy())
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return places[codes], values[order]


def _splits(names: list[str]) -> Column:
    training = [name for name in names if name.startswith("train")]
    training = training or [name for name in names if not name.startswith(_HELD_OUT)]
    if len(training) > 1:
        raise InputError(t("split has {names}. Call the one that is trained on train.", names=", ".join(names)))
    others = [name for name in names if name not in training]
    return np.array([TRAIN if name in training else VALIDATION + others.index(name) for name in names], np.int32)


def _steps(loop: Column, batch: Column) -> Column:
    """Count the batches of each loop from 0, however the log numbers them."""
    order = np.argsort(loop, kind="stable")
    loop, batch = loop[order], batch[order]
    begins = np.diff(loop, prepend=-1) != 0
    counted = np.cumsum(begins | (np.diff(batch, prepend=-1) != 0), dtype=np.int32)
    steps = np.empty_like(counted)
    steps[order] = counted - np.maximum.accumulate(counted * begins)
    return steps

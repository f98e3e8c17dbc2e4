"""The evidence in a log. Its ids are taken at their word, unless they are hashes or audit(loader) wrote them."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from pipeline_sim.auditing.evidence import NO_TOTAL, ONE_EPOCH, Check, Evidence, Remarks
from pipeline_sim.auditing.judge.roles import HELD_OUT, TRAINING
from pipeline_sim.auditing.judge.run import judge
from pipeline_sim.auditing.logs.columns import MOST, Log
from pipeline_sim.auditing.passes import Classes, Loader, Pass, Process
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings.checks import find, mixing_of
from pipeline_sim.core.findings.deliveries import TRAIN, UNKNOWN, Column, Delivered, Deliveries, grouped
from pipeline_sim.core.words import Text, t

MOST_RECORDS = 100_000_000


def evidence_in(log: Log, records: int | None) -> list[Evidence]:
    count = 1 if log.by_content else int(log.columns["record"].max()) + 1
    if records is not None and not count <= records <= MOST_RECORDS:
        words = {"records": records, "count": count, "limit": MOST_RECORDS}
        raise InputError(
            t("records is {records:,}, but it must be from {count:,}, the ids in the log, to {limit:,}.", **words)
        )
    if log.names.get("label") == [""]:
        del log.columns["label"]
    remarks = Remarks()
    if "batch" not in log.columns:
        remarks.notes.append(Text("There is no batch column, so each row counts as a batch."))
    loop = _loops(log.columns)
    log.columns["batch"] = _steps(loop, log.columns.get("batch", np.arange(len(loop), dtype=np.int32)))
    if log.events or log.by_content:
        return judge(_processes(log, loop), records)
    del loop
    table = _deliveries(log, records)
    remarks.findings += find(table, mixing := mixing_of(table))
    remarks.unchecked += [NO_TOTAL] * (records is None) + [ONE_EPOCH] * (len(list(table.passes(TRAIN))) < 2)
    if mixing.grade == "unknown":
        remarks.doubt(Check.MIXING, mixing.reason, decisive=not mixing.too_little)
    return [Evidence(table, mixing, remarks)]


def _deliveries(log: Log, records: int | None) -> Deliveries:
    names, rows = log.names, len(log.columns["record"])
    absent = {name: 0 if name in ("epoch", "rank", "split") else UNKNOWN for name in Delivered._fields}
    columns: dict[str, Any] = {name: np.broadcast_to(np.int32(value), rows) for name, value in absent.items()}
    columns.update(log.columns)
    return Deliveries(
        **columns,
        records=records,
        ranks=len(names.get("rank", "0")),
        in_step=True,
        on_disk=log.on_disk,
        class_name=lambda label: names["label"][label] or t("no label"),
    )


def _loops(columns: dict[str, Any]) -> Column:
    """Number each rank's loop over one split in one epoch."""
    loop = np.zeros(len(columns["record"]), np.int32)
    for name in ("epoch", "split", "rank"):
        loop *= MOST[name] + 1
        loop += columns.get(name, 0)
    return loop


def _steps(loop: Column, batch: Column) -> Column:
    """Count the batches of each loop from 0, however the log numbers them."""
    steps = np.zeros(len(loop), np.int32)
    for rows in grouped(np.arange(len(loop), dtype=np.int32), loop):
        mine = batch[rows]
        steps[rows[1:]] = np.cumsum(mine[1:] != mine[:-1], dtype=np.int32)
    return steps


def _processes(log: Log, loop: Column) -> list[Process]:
    """Turn each loop back into the pass that it was."""
    columns, ranks = log.columns, len(log.names.get("rank", "0"))
    classes = Classes({_label(name): place for place, name in enumerate(log.names.get("label", ()))})
    processes = [Process(classes) for _ in range(ranks)]
    for rows in grouped(np.arange(len(loop)), loop):
        rank, split = (int(columns[name][rows[0]]) if name in columns else 0 for name in ("rank", "split"))
        process = processes[rank]
        role = TRAINING if split == TRAIN else HELD_OUT
        begun = Pass(Loader(data=split, rank=rank, ranks=ranks, role=role), process, ended=True)
        if events := log.events.get(int(rows[-1])):
            begun = _replayed(events, process)
        else:
            process.passes[-1 - len(process.passes)] = begun
        _fill(begun, log, rows)
    most = max(each.loader.ranks for process in processes for each in process.passes.values())
    for each in (each for process in processes for each in process.passes.values()):
        each.loader = replace(each.loader, ranks=most)
    return processes


def _label(name: str) -> object:
    return int(name) if name.isdecimal() and str(int(name)) == name else name


def _replayed(events: str, process: Process) -> Pass:
    try:
        process.extend(listed := json.loads(events))
        return process.passes[next(event["pass"] for event in listed if event["event"] == "pass")]
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, StopIteration, RecursionError):
        raise InputError(t("The column events is damaged. Delete it to go by the ids alone.")) from None


def _fill(begun: Pass, log: Log, rows: Column) -> None:
    columns, loader = log.columns, begun.loader
    sizes = np.bincount(columns["batch"][rows])
    firsts = rows[np.cumsum(sizes) - sizes]
    unknown = np.full(len(sizes), UNKNOWN)
    begun.columns.update(size=sizes, wait=unknown, busy=unknown, worker=unknown, width=np.ones(len(sizes), np.int64))
    begun.columns.update({name: columns[name][firsts] for name in ("worker", "width") if name in columns})
    sources = {"hash": "content" if "content" in columns else "record", "stored": "stored", "label": "label"}
    sources |= {"index": "record" if loader.given_ids else "index"} if loader.sources else {}
    no_label = log.names["label"].index("") if "" in log.names.get("label", ()) else UNKNOWN
    for name, source in sources.items():
        if source in columns and (columns[source][rows] != (no_label if name == "label" else UNKNOWN)).all():
            begun.columns[name] = columns[source][rows]

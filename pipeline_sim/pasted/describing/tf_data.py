"""The datasets that a program loops over, as a ChainScenario's settings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.scenario import WORKERS, ChainScenario
from pipeline_sim.pasted.describing.description import Description
from pipeline_sim.pasted.libraries.tf_data import PastedDataset, WrittenOp
from pipeline_sim.pasted.loops import loops_of
from pipeline_sim.pasted.python.run import Pass
from pipeline_sim.pasted.reading import Transcript

Path = Sequence[WrittenOp]


def describe(reading: Transcript) -> Description:
    loops = loops_of(reading.runs[0])
    first = loops.training[0]
    dataset = _dataset(first)
    values: dict[str, Any] = {"files": dataset.files, "epochs": loops.epochs, "global_seed": dataset.global_seed}
    values["steps_per_epoch"] = first.facts.get("steps")
    sites = {"train": first}
    twin = _twin(reading, first, loops.others)
    if twin and not values["steps_per_epoch"]:
        passes = reading.runs[0].passes
        pair = (twin, first) if twin in passes[: passes.index(first)] else (first, twin)
        sites = dict(zip(WORKERS, pair, strict=True))
    elif loops.validation and _dataset(loops.validation[0]).path[0] is dataset.path[0]:
        sites["validation"] = loops.validation[0]
    paths = {branch: _unbounded(each, values) for branch, each in sites.items()}
    if dataset.names is not None:
        values["files"] = (len(dataset.names) if first.batches else reading.given.stand_in,)
        rows = _as_rows(dataset.path[0], *values["files"])
        paths = {branch: (*rows, *path[1:]) for branch, path in paths.items()}
    shared = _shared(*paths.values(), by_value="worker0" in paths)
    chains = {"ops": next(iter(paths.values()))[:shared]} | {branch: path[shared:] for branch, path in paths.items()}
    if zipped := next((link.zipped for link in chains["ops"] if link.zipped), None):
        chains["labels"] = zipped.path
    values |= {name: tuple(link.op for link in chain) for name, chain in chains.items()}
    passages = {f"{name}:{place}": link.call for name, chain in chains.items() for place, link in enumerate(chain)}
    return Description(ChainScenario, values, passages | {name: each.site for name, each in sites.items()}, [], chains)


def shuffling_apart(values: dict[str, Any]) -> dict[str, Any]:
    """With no seed, each worker's shuffle has an order of its own. A scenario needs seeds to say so."""
    if "worker0" not in values or values["global_seed"] is not None:
        return values
    source, *rest = values["ops"]
    if source == ops.ListFiles():
        source, rest = ops.ListFiles(shuffle=False), [ops.Shuffle(len(values["files"])), *rest]
    unseeded = [isinstance(op, ops.Shuffle) and op.seed is None for op in rest]
    place = unseeded.index(True) if True in unseeded and ops.Zip() not in rest else len(rest)
    apart = {
        name: tuple(
            replace(op, seed=seed) if getattr(op, "seed", 0) is None else op for op in (*rest[place:], *values[name])
        )
        for seed, name in enumerate(WORKERS, 1)
    }
    return values | apart | {"ops": (source, *rest[:place])}


def _dataset(each: Pass) -> PastedDataset:
    assert isinstance(each.feed, PastedDataset)
    return each.feed


def _as_rows(names: WrittenOp, count: int) -> Path:
    """Where each file is one record, list_files is a source in memory, and a shuffle of it all."""
    assert isinstance(names.op, ops.ListFiles)
    shuffle = [WrittenOp(ops.Shuffle(count, names.op.seed), names.call)] * names.op.shuffle
    return [WrittenOp(ops.FromTensorSlices(), names.call), *shuffle]


def _twin(reading: Transcript, first: Pass, others: list[Pass]) -> Pass | None:
    """Return a second worker's loop: the next rank's, or one over a chain that the same lines built again."""
    if len(reading.runs) > 1 and reading.runs[1].passes:
        return loops_of(reading.runs[1]).training[0]
    source = _dataset(first).path[0]
    for each in others:
        other = each.feed.path[0] if isinstance(each.feed, PastedDataset) else source
        if other is not source and other.call is source.call and _dataset(each).files == _dataset(first).files:
            return each
    return None


def _unbounded(each: Pass, values: dict[str, Any]) -> Path:
    """A take at the loop, or a break, is what a scenario calls max_batches."""
    path = _dataset(each).path
    kinds = [link.op for link in path if link.op == ops.Repeat() or isinstance(link.op, ops.Take)]
    last = path[-1]
    if (
        isinstance(last.op, ops.Take)
        and kinds[-2:-1] == [ops.Repeat()]
        and last.op.count
        and (last.call is each.site or each.validates)
    ):
        values["max_batches"] = last.op.count
        return path[:-1]
    if kinds[-1:] == [ops.Repeat()] and each.batches and not each.facts.get("steps"):
        values["max_batches"] = len(each.batches)
    return path


def _shared(*paths: Path, by_value: bool) -> int:
    """Return how many ops the branches have in common."""
    for place, links in enumerate(zip(*paths, strict=False)):
        first, last = links[0], links[-1]
        if not (first is last or (by_value and first.op == last.op and first.call is last.call)):
            return max(1, place)
    return min(map(len, paths))

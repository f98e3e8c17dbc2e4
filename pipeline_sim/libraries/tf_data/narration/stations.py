"""A station for each op, and a sink for each branch."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from pipeline_sim.core.controls import control
from pipeline_sim.core.fields import declared
from pipeline_sim.core.payload import Badge, Call, Rows, Shelf, SlotShape, Station, StationPart, Tray
from pipeline_sim.core.records import Records
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.narration.sentences import BRANCHES
from pipeline_sim.libraries.tf_data.narration.steps import ChainSteps
from pipeline_sim.libraries.tf_data.ops import Calls, Chain, Op
from pipeline_sim.libraries.tf_data.ops.op import Room
from pipeline_sim.libraries.tf_data.scenario import ChainScenario

_SPELLING = Calls("ops", ())
_SHAPES: dict[str, SlotShape] = {"names": "chip", "pairs": "pair"}
_RECENT = 6  # records that a sink shows, where they don't come in batches
_ROOMY = 12  # a buffer up to this size is drawn whole, even if it never fills


def spelled(*chain: Op) -> str:
    return _SPELLING.to_text(chain)


def offers() -> list[tuple[str, str, str]]:
    return [(op.name, str(op.hint), spelled(op)) for kind in ops.OPS.values() for op in ops.chain(kind.offer)]


def stations(scenario: ChainScenario, steps: ChainSteps, records: Records) -> Iterator[Station]:
    def chain(name: str, first: int, last: int | None, lane: int | None) -> Iterator[Station]:
        for index in range(len(scenario.chains[name]))[first:last]:
            yield replace(_station(scenario, name, index, steps, records), lane=lane)

    zip_at = scenario.ops.index(ops.Zip()) if scenario.zips else 0
    if scenario.zips:
        yield from chain("ops", 0, zip_at, 0)
        yield from chain("labels", 0, None, 1)
    yield from chain("ops", zip_at, None, None)
    for number, (branch, own) in enumerate(scenario.branches.items()):
        lane = number if len(scenario.branches) > 1 else None
        yield from chain(branch, 0, None, lane)
        rows = Rows(steps.widest[branch] or _RECENT, steps.rows[branch], "pair" if scenario.zips else "tile")
        end = (branch, len(own)) if own or lane is not None else ("ops", len(scenario.ops))
        yield Station(branch, "sink", str(BRANCHES[branch]), [Badge(branch), rows], lane=lane, adds=end)


def _station(scenario: ChainScenario, name: str, index: int, steps: ChainSteps, records: Records) -> Station:
    chain, key = scenario.chains[name], f"{name}:{index}"
    op, most = chain[index], steps.script.most[key]
    shape = _SHAPES.get(scenario.flow(name, index).holds, "label" if name == "labels" else "tile")
    kind: Literal["source", "buffer", "gate"] = "buffer" if op.room else "gate"
    size, loose, counted = op.room or Room(1)
    slots = size if size and size <= _ROOMY else max(most, 1)
    parts: list[StationPart] = [Tray(key, slots, shape, max(1, steps.widest[key]), "loose" if loose else "")]
    if isinstance(op, ops.SOURCES):
        kind, parts = (
            "source",
            [Shelf(not isinstance(op, ops.FromTensorSlices), f"read:{key}", labels=name == "labels")],
        )
    if isinstance(op, ops.ListFiles) and op.shuffle:
        parts.append(Tray(key, len(scenario.files), "chip", order="loose", flat=True))
    if isinstance(op, ops.Zip):
        parts.append(Tray(f"{key}:label", 1, "label"))
    controls = [control(field, getattr(op, argument)) for argument, field in declared(type(op)).items()]
    return Station(
        key,
        kind,
        records.reader_class if isinstance(op, ops.Files) else op.name,
        parts,
        detail=f"({op.detail})" if kind != "source" else "",
        hint=f"{op}: {op.hint}",
        count=(key, size) if size and counted else None,
        call=Call(name, index, controls, _swaps(chain, records) if kind == "source" else {}),
        adds=None if kind == "source" else (name, index),
    )


def _swaps(chain: Chain, records: Records) -> dict[str, str]:
    """Return the chain with each other source. interleave comes and goes with list_files."""
    rest = [op for op in chain[1:] if not isinstance(op, ops.Interleave)]
    sources: dict[str, Chain] = {
        "from_tensor_slices": (ops.FromTensorSlices(),),
        records.reader_class: (ops.Files(),),
        "list_files": (ops.ListFiles(seed=1), ops.Interleave(2)),
    }
    return {name: spelled(*source, *rest) for name, source in sources.items() if type(source[0]) is not type(chain[0])}

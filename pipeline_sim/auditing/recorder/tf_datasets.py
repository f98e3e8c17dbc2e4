"""What a tf.data dataset is meant to do, read from its chain of ops. Iterating it would use up a shuffle's order."""

from __future__ import annotations

import re
from typing import Any

from .contents import Reader
from .journal import Event, Journal

MOST_HELD, _CHUNK = 100_000, 2000  # records of from_tensor_slices that are hashed
_UNSEEN = {"options", "restructured"}  # which no script spells out
# These deliver each record that they are given once in each pass.
_NEUTRAL = {"map", "batch", "padded_batch", "unbatch", "prefetch", "cache", "shuffle", "repeat", "zip"} | _UNSEEN
_CUTS = {"take", "skip", "filter", "shard"}
_SOURCES = {"tensor_slice", "range"}


def describe(dataset: Any, journal: Journal) -> Event:
    chain = [_unwrapped(dataset)]
    while inputs := chain[0]._inputs():
        chain.insert(0, _unwrapped(inputs[0]))
    ops = [_name(node) for node in chain]
    batched = next((at for at, op in enumerate(ops) if op.endswith("batch")), len(ops))
    repeated = ops.index("repeat") if "repeat" in ops else len(ops)
    batches = int(dataset.cardinality())
    described: Event = {
        "library": "tf.data",
        "number": journal.number(dataset),
        "data": journal.number(dataset),
        "dataset": "tf.data.Dataset",
        "ops": [op for op in ops if op not in _UNSEEN],
        "root": journal.number(chain[0]),
        "once": ops[0] in _SOURCES and set(ops[1:]) <= _NEUTRAL | _CUTS and not _mixes_passes(ops, repeated),
        "caches_random": "cache" in ops and any(map(_is_random_map, chain[: ops.index("cache")])),
        "batches": batches if batches >= 0 else None,
        "window": _window(chain, ops, journal),
    }
    if batched < len(ops):
        described.update(batch_size=int(chain[batched]._batch_size), drop_last=bool(chain[batched]._drop_remainder))
    whole = min(batched, repeated)  # the ops before this one give single records, in one pass
    if whole and set(ops[whole:]) <= _NEUTRAL and (records := int(chain[whole - 1].cardinality())) > 0:
        is_dropped = batched < repeated and described["drop_last"]
        described["records"] = records
        if repeated < len(ops):
            described["period"] = records - records % described["batch_size"] if is_dropped else records
        shuffles = [node for node, op in zip(chain[:whole], ops) if op == "shuffle"]
        if any(not 0 <= int(node._buffer_size) < records for node in shuffles):
            described["draws"] = "shuffle"
    if ops[0] == "tensor_slice" and set(ops[1:]) <= _NEUTRAL and "held" not in journal.notes(chain[0]):
        journal.notes(chain[0])["held"] = True
        _write_held(chain[0], journal)
    return described


def _unwrapped(node: Any) -> Any:
    return _unwrapped(node._dataset) if type(node).__name__ == "DatasetV1Adapter" else node


def _name(node: Any) -> str:
    name = re.sub(r"^_?(Parallel)?|Dataset(V\d)?$", "", type(node).__name__)
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def _is_random_map(node: Any) -> bool:
    ops = node._map_func.function.graph.get_operations() if _name(node) == "map" else ()
    return any(op.type.startswith(("Random", "RngRead")) for op in ops)


def _mixes_passes(ops: list[str], repeated: int) -> bool:
    return "shuffle" in ops[repeated:]


def _window(chain: list[Any], ops: list[str], journal: Journal) -> Event | None:
    """Return the stretch that take and skip cut from another dataset, and whether that one's order changes."""
    cuts = [at for at, op in enumerate(ops) if op in ("take", "skip")]
    if not cuts or cuts[-1] - cuts[0] >= len(cuts) or {"filter", "shard"} & set(ops[cuts[0] :]):
        return None
    start, stop = 0, int(chain[cuts[0] - 1].cardinality())
    if stop < 0:
        stop = 2**53
    for at in cuts:
        count = int(chain[at]._count)
        if ops[at] == "skip":
            start = min(stop, start + count) if count >= 0 else stop
        elif count >= 0:
            stop = min(stop, start + count)
    reshuffled = False
    for node, op in zip(chain[: cuts[0]], ops):
        # A cache keeps an order only once it has been read to its end, which take doesn't do.
        reshuffled = op != "cache" and (reshuffled or (op == "shuffle" and node._reshuffle_each_iteration is not False))
    return {"of": journal.number(chain[cuts[0] - 1]), "start": start, "stop": stop, "reshuffled": reshuffled}


def _write_held(source: Any, journal: Journal) -> None:
    """Hash the records before any augmentation, so that two sources can be compared."""
    if not 0 < (count := int(source.cardinality())) <= MOST_HELD:
        return
    reader, hashes = Reader(), []
    for start in range(0, count, _CHUNK):
        hashes += reader.read(tuple(part[start : start + _CHUNK] for part in source._tensors)).get("hash", [])
    if len(hashes) == count:
        journal.write({"event": "held", "root": journal.number(source), "hash": hashes})

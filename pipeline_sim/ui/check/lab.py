"""A pasted pipeline's shuffle, as a link to the lab."""

from typing import Any

from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.python.run import Tone
from pipeline_sim.shuffle.settings import SETTINGS


def lab_query(explanation: Explanation) -> dict[str, str]:
    """Return nothing where the lab has no such loader, or no room for it."""
    values, kind = explanation.values, explanation.description.kind
    own = _queue(values) if kind is QueueScenario else _chain(values) if kind is ChainScenario else _loader(values)
    records = sum(values["files"]) - values.get("validation", 0) if kind is not ChainScenario else sum(values["files"])
    data: dict[str, Any] = {"records": records, "files": len(values["files"]), "classes": min(10, records)}
    if explanation.has(Tone.SIZE):
        data = {}  # the lab's own data is a better stand-in
    data["arrangement"] = "sorted" if values["data"] == "by_class" else "mixed"
    wanted = data | own
    return (
        SETTINGS.write(wanted) if own and all(SETTINGS[name].accepts(value) for name, value in wanted.items()) else {}
    )


def _queue(values: dict[str, Any]) -> dict[str, Any]:
    if values["producer"] != "string_input_producer":
        return {}
    same = {f"a.{name}": values[name] for name in ("capacity", "min_after_dequeue", "allow_smaller_final_batch")}
    return same | {
        "a": "queue",
        "batch_size": values["batch_size"],
        "a.readers": values["num_readers"],
        "a.shuffle_files": values["shuffle"],
        "a.shuffle": values["batching"].startswith("shuffle"),
    }


def _chain(values: dict[str, Any]) -> dict[str, Any]:
    chain = [*values["ops"], *values.get("train", values.get("worker0", ()))]
    kinds = [type(op) for op in chain]
    opened = kinds.index(ops.Interleave) if ops.Interleave in kinds else 0
    names, rest = chain[:opened], chain[opened:]
    shuffles = [op for op in rest if isinstance(op, ops.Shuffle)] or [ops.Shuffle(1)]
    before = {type(op) for op in rest[: rest.index(shuffles[0])]} if shuffles[0] in rest else set()
    if len(shuffles) > 1 or ops.Batch in before:
        return {}
    reading = chain[opened] if opened else ops.Interleave(1)
    return {
        "a": "tf.data",
        "batch_size": next((op.batch_size for op in rest if isinstance(op, ops.Batch)), 1),
        "a.buffer_size": min(shuffles[0].buffer_size, 10**9),
        "a.reshuffle_each_iteration": shuffles[0].reshuffle_each_iteration,
        "a.repeat_before_shuffle": ops.Repeat in before,
        "a.cycle_length": reading.cycle_length,
        "a.block_length": reading.block_length,
        "a.shuffle_files": any(isinstance(op, ops.Shuffle) or getattr(op, "shuffle", False) for op in names),
    }


def _loader(values: dict[str, Any]) -> dict[str, Any]:
    if values["dataset"] != "map" or values["sampler"] == "replacement":
        return {}
    shuffles = values["sampler"] != "sequential" and values.get("shuffle", True)
    return {"a": "torch", "batch_size": values["batch_size"], "a.shuffle": shuffles, "a.drop_last": values["drop_last"]}

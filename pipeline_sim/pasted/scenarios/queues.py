"""A TensorFlow 1 queue pipeline as a scenario."""

import ast
import math
from typing import Any

from pipeline_sim.core.scenario import MAX_WORK
from pipeline_sim.core.words import Text
from pipeline_sim.pasted import sessions
from pipeline_sim.pasted.loaders import Loader, bound, producer_of
from pipeline_sim.pasted.reading.operators import length
from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.values import Call, Unknown, is_call, origins, whole
from pipeline_sim.pasted.rules.rule import Program
from pipeline_sim.pasted.scenarios.description import STAND_IN_BATCH, STAND_IN_RECORDS, Description
from pipeline_sim.pasted.sizes import first_column

_PRODUCER = {"list": Unknown(), "num_epochs": None, "shuffle": True, "seed": None, "capacity": 32}
_TOY_RECORDS = 24
_MOST_RECORDS = MAX_WORK // 8


def describe(program: Program, loader: Loader, found: set[str], own: Description) -> None:
    _batching(loader, own)
    _producer(producer_of(loader), loader, own)
    _session(program.script, loader.call, found, own)


def _producer(producer: Call | None, loader: Loader, own: Description) -> None:
    if not producer:
        own.data(None, in_files=True)
        own.departs = True
        own.unknown |= {"producer", "shuffle", "num_epochs", "producer_capacity", "producer_seed"}
        own.assumed.append(Text("The records come from a string_input_producer with its defaults."))
        return
    given, kind = bound(producer, _PRODUCER), producer.name.partition("_")[0]
    listed = producer.argument(0, {"string": "string_tensor", "range": "limit", "slice": "tensor_list"}[kind])
    size = {"range": whole(listed), "slice": length(first_column(listed))}.get(kind)
    is_a_toy = own.values["batch_size"] <= 8 and own.values["capacity"] <= 64
    own.data(size, in_files=kind == "string", stand_in=_TOY_RECORDS if is_a_toy else STAND_IN_RECORDS)
    own.show("producer", producer)
    for read in (each for each in origins(loader.call.args[:1]) if is_call(each, "read", "dequeue")):
        own.show("read", read)
    own.values |= {
        "producer": producer.name,
        "shuffle": own.switch("shuffle", given["shuffle"], True),
        "num_epochs": own.optional_number("num_epochs", given["num_epochs"], 2),
        "producer_capacity": own.number("producer_capacity", given["capacity"], 32),
        "producer_seed": own.optional_number("producer_seed", given["seed"], 0),
    }


def _batching(loader: Loader, own: Description) -> None:
    given, values = loader.arguments, own.values
    own.show("batching", loader.call)
    values["batching"] = loader.call.name
    values["batch_size"] = own.number("batch_size", given["batch_size"], STAND_IN_BATCH)
    values["allow_smaller_final_batch"] = own.switch(
        "allow_smaller_final_batch", given["allow_smaller_final_batch"], False
    )
    if "min_after_dequeue" in given:
        level = (whole(given["capacity"]) or 2000) // 2
        values["min_after_dequeue"] = own.number("min_after_dequeue", given["min_after_dequeue"], level)
        values["seed"] = own.optional_number("seed", given["seed"], 0)
        own.departs |= "min_after_dequeue" in own.unknown
    room = values.get("min_after_dequeue", 0) + 3 * values["batch_size"]
    values["capacity"] = own.number("capacity", given["capacity"], room)
    if "tensors_list" in given:
        values["num_readers"] = own.number("num_readers", length(given["tensors_list"]), 2)
    else:
        values["num_threads"] = own.number("num_threads", given["num_threads"], 2)
    if given["enqueue_many"] is not False:
        own.leave_out("enqueue_many", loader.call.line)


def _session(script: Script, batch: Call, found: set[str], own: Description) -> None:
    runs = sessions.fetches(script, batch)
    # A training step is the fetches that are in most loops, and under fewest conditions.
    innermost = max(runs, key=lambda run: (len(run.place.loops), -len(run.place.conditions)), default=None)
    step = [run for run in runs if innermost and run.place == innermost.place]
    unseen = not runs or not is_call(runs[0].on, "Session", "InteractiveSession") or script.mentions(sessions.MANAGED)
    if unseen:
        own.assumed.append(Text("A session that is set up correctly takes one batch in each step."))
    coordinators = script.calls("Coordinator")
    joins = [call for call in script.calls("join") if call.on in coordinators]
    done_elsewhere = bool(own.values.get("num_epochs")) and "no_initializer" not in found
    own.values |= {
        "start_queue_runners": "no_runners" not in found,
        "local_variables_initializer": unseen or done_elsewhere or script.mentions(sessions.INITIALIZES),
        "coordinator": unseen or bool(coordinators),
        "join": unseen or bool(joins),
        "should_stop": script.mentions("should_stop"),
        "fetch": "separate" if "two_fetches" in found else "extra" if len(step) > 1 else "together",
    }
    parts = {"start": script.calls("start_queue_runners"), "stop": script.calls("request_stop"), "join": joins}
    parts |= {"should_stop": script.calls("should_stop"), "fetch": step, "second fetch": step[1:]}
    for name, calls in parts.items():
        if calls:
            own.show(name, calls[0])
    _steps(innermost, own)


def _steps(fetch: Call | None, own: Description) -> None:
    loops, values = fetch.place.loops if fetch else (), own.values
    if loops:
        own.show("loop", loops[-1])
    steps = math.prod(length(loop.over) or 0 for loop in loops) if fetch else 0
    if not steps and values.get("num_epochs") and all(isinstance(loop.node, ast.While) for loop in loops):
        values["max_batches"] = None
    else:
        an_epoch = max(2, sum(values["files"]) // max(1, values["batch_size"]))
        values["max_batches"] = own.number("max_batches", steps or None, an_epoch)


def within_limits(values: dict[str, Any]) -> dict[str, Any]:
    """End a long training early. Its first batches are all that the stage or the lab looks at."""
    most = max(1, _MOST_RECORDS // max(1, values["batch_size"]))
    records = sum(values["files"]) * (values.get("num_epochs") or math.inf)
    is_long = (values["max_batches"] or math.inf) > most and records > _MOST_RECORDS
    return values | {"max_batches": most} if is_long else values

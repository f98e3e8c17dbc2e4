"""A graph of queue ops, and the session that drives it, as a QueueScenario's settings."""

import ast
import math
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import declared
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.pasted.describing.description import Description, span
from pipeline_sim.pasted.libraries import tf_data
from pipeline_sim.pasted.libraries.queues import Fetch, Graph, GraphOp
from pipeline_sim.pasted.python.run import Caveat, Tone
from pipeline_sim.pasted.reading import Transcript

_SESSION = ("start_queue_runners", "local_variables_initializer", "coordinator", "join", "should_stop")


def describe(reading: Transcript) -> Description:
    run = reading.runs[0]
    graph = run.state(Graph)
    batching, producer = _main_ops(graph)
    values = {name: field.default for name, field in declared(QueueScenario).items()} | producer.settings
    values |= batching.settings | {name: name in graph.calls for name in _SESSION}
    values["coordinator"] |= "Coordinator" in graph.calls and not values["start_queue_runners"]
    values["start_queue_runners"] &= batching in graph.started
    values["local_variables_initializer"] &= producer in graph.initialized or not values["num_epochs"]
    if "whole files" in graph.calls and values["producer"] == "string_input_producer":
        values["files"] = (1,) * len(values["files"])
    fetches = [each for each in graph.fetches if each.batching is batching]
    steps = _steps(fetches)
    values |= {"fetch": _fetching(steps), "max_batches": _count(steps)}
    notes = list(_notes(graph, batching, producer, steps))
    if not fetches:
        values |= {name: True for name in _SESSION[:4] if not graph.calls.keys() & {"session", _SESSION[0]}}
    if run.state(tf_data.TensorFlowState).seed is not None:
        notes.append(Caveat(Tone.CHANCE, 0, Text("{what} isn't modelled.", what="tf.set_random_seed")))
    step = max(steps, key=len, default=[])
    read = next((op for op in graph.ops if op.role == "read" and op in batching.needs), producer)
    passages: dict[str, Any] = {"producer": producer.call, "read": read.call, "batching": batching.call}
    passages |= dict(zip(("fetch", "second fetch"), (each.call for each in step), strict=False))
    if step and step[0].turns:
        passages["loop"] = step[0].turns[-1][0].node
    passages |= {name: graph.calls[name] for name in ("stop", "join", "should_stop") if name in graph.calls}
    passages["start"] = graph.calls.get("start_queue_runners") or graph.calls.get("session") or batching.call
    return Description(QueueScenario, values, passages, notes, {"step": step, **graph.calls})


def _main_ops(graph: Graph) -> tuple[GraphOp, GraphOp]:
    """Return the batching that is fetched most, and its producer. With no batching, that is the producer twice."""
    fetched = [each.batching for each in graph.fetches]
    main = max(graph.ops, key=lambda op: (fetched.count(op), op.role == "batching", op.role == "producer"))
    producers = [op for op in graph.ops if op.role == "producer"]
    if not producers:
        raise InputError(t("The code has no producer. Paste it from string_input_producer, or its like, onwards."))
    return main, next((op for op in producers if op in main.needs or op is main), producers[0])


def _steps(fetches: list[Fetch]) -> list[list[Fetch]]:
    """Group the fetches by the turn of the loop that they are in. Outside any loop, a step ends when it is whole."""
    steps = [list(group) for _, group in groupby(fetches, lambda each: each.turns or id(each))]
    if len(fetches) == 2 and not any(each.turns for each in fetches) and not fetches[0].outputs & fetches[1].outputs:
        return [fetches]
    sites = [(each.call, each.outputs) for each in fetches if not each.turns]
    period = len(set(sites))
    if 0 < period < len(sites) == len(fetches) and sites == sites[:period] * (len(sites) // period):
        return [fetches[start : start + period] for start in range(0, len(fetches), period)]  # as in a comprehension
    return steps


def _fetching(steps: list[list[Fetch]]) -> str:
    if 2 * sum(len(step) > 1 for step in steps) <= len(steps):
        return "together"
    first, second, *_ = max(steps, key=len)
    return "extra" if first.outputs & second.outputs else "separate"


def _count(steps: list[list[Fetch]]) -> int | None:
    """A loop that was not followed to its end has as many turns as its length says, if it has one."""
    if not steps:
        return None
    turns = next((step[0].turns for step in reversed(steps) if any(loop.cut for loop, _ in step[0].turns)), None)
    if turns is None:
        return len(steps)
    totals = [loop.total for loop, _ in turns]
    return None if None in totals else math.prod(filter(None, totals))


def _notes(graph: Graph, batching: GraphOp, producer: GraphOp, steps: list[list[Fetch]]) -> Iterator[Caveat]:
    if batching.role != "batching":
        text = Text("Nothing batches the records. The stage shows batches of one, which come in the same order.")
        yield Caveat(Tone.ASSUMED, 0, text)
    elif producer not in batching.needs:
        yield Caveat(Tone.UNREAD, span(batching.call)[0], Text("Which records this gives isn't known."))
    for op in graph.ops:
        shares_data = op.role != "read" and (op in batching.needs or op.needs & batching.needs)
        if op not in (batching, producer) and op.role != "read":
            yield Caveat(
                Tone.UNREAD if shares_data else Tone.ASSUMED,
                span(op.call)[0],
                Text("The stage draws one pipeline, and leaves this one out."),
            )
    reads = [op for op in graph.ops if op.role == "read" and op in batching.needs]
    for op in graph.ops:
        if op.role == "read" and reads and not any(op in other.needs for other in graph.ops):
            yield Caveat(Tone.ASSUMED, span(op.call)[0], Text("One read here feeds no batch, so it never runs."))
    if len(reads) > batching.settings.get("num_readers", 1):
        yield Caveat(Tone.UNREAD, span(reads[-1].call)[0], Text("{what} isn't modelled.", what="read(…) × 2"))
    for loop, _ in steps[-1][0].turns if steps else ():
        counts = {ast.Compare, ast.AugAssign} <= {type(node) for node in ast.walk(loop.node)}
        if loop.cut and loop.total is None and counts:  # it may stop at a step that the reading didn't reach
            yield Caveat(Tone.CHANCE, span(loop.node)[0], Text("This loop is too long to follow to its end."))
    if not steps:
        yield Caveat(Tone.CHANCE, 0, Text("No sess.run fetches a batch here, so a usual loop stands in."))
    elif len({len(step) for step in steps}) > 1 or len(steps[0]) > 2:
        text = Text("Each of these calls takes a batch of its own. The stage shows only the usual step.")
        yield Caveat(Tone.UNREAD, span(max(steps, key=len)[-1].call)[0], text)

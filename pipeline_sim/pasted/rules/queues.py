"""TensorFlow 1's queues: a session that isn't set up, or takes more batches than it means to."""

import ast
from collections.abc import Iterator
from itertools import pairwise, product

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.words import Text
from pipeline_sim.pasted import edits, sessions
from pipeline_sim.pasted.loaders import Loader, producer_of
from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.values import Call, is_call, whole
from pipeline_sim.pasted.rules.rule import Fault, Program, Rule

_TENSORFLOW = ("tf", "tensorflow")


def _in_own_sessions(program: Program) -> Iterator[tuple[Loader, Call]]:
    """Yield each loader's first fetch, where the script makes its session and no imported helper gets it."""
    script = program.script
    for loader in program.loaders:
        for run in sessions.fetches(script, loader.call)[:1]:
            given = [
                call
                for call in script.every_call
                if any(each is run.on for each in (*call.args, *call.keywords.values()))
            ]
            unseen = any(
                not call.module.startswith(_TENSORFLOW) and call.name not in ("save", "restore") for call in given
            )
            if (
                is_call(run.on, "Session", "InteractiveSession")
                and not unseen
                and not script.mentions(sessions.MANAGED)
            ):
                yield loader, run


def no_runners(program: Program) -> Iterator[Fault]:
    for loader, run in _in_own_sessions(program):
        if not program.script.mentions(sessions.STARTS):
            yield Fault(Kind.NOTHING, run, Text("The first fetch waits for ever."), about=loader.call)


def no_initializer(program: Program) -> Iterator[Fault]:
    script = program.script
    for loader, run in _in_own_sessions(program):
        producer = producer_of(loader)
        counts_epochs = producer and whole(producer.argument(1, "num_epochs"))
        if counts_epochs and script.mentions(sessions.STARTS) and not script.mentions(sessions.INITIALIZES):
            yield Fault(Kind.NOTHING, run, Text("The queue closes before the first batch."), about=loader.call)


def two_fetches(program: Program) -> Iterator[Fault]:
    for loader in program.loaders:
        for first, second in pairwise(sessions.fetches(program.script, loader.call)):
            if first.names and second.names and sessions.are_apart(first, second, loader.call):
                words = {"first": first.line, "second": second.line}
                seen = Text(
                    "Lines {first} and {second} each take a batch, so their results don't belong together.", **words
                )
                yield Fault(Kind.MISLABELLED, first, seen, _one_fetch(program.script, first, second), about=loader.call)


def _one_fetch(script: Script, first: Call, second: Call) -> list[edits.Edit]:
    """Join two lines such as `x = sess.run(images)` and `y = sess.run(labels)`."""
    for run, line in (first, first.line), (second, first.line + 1):
        if not run.args or script.lines[line - 1].strip() != f"{run.names[0]} = {ast.unparse(run.node)}":
            return []
    tensors = ", ".join(ast.unparse(run.node.args[0]) for run in (first, second))
    joined = f"{first.names[0]}, {second.names[0]} = {ast.unparse(first.node.func)}([{tensors}])"
    margin = script.lines[first.line - 1].index(first.names[0])
    return [edits.replaced(second.node, joined)._replace(start=(first.line, margin))]


def extra_fetch(program: Program) -> Iterator[Fault]:
    for loader in program.loaders:
        runs = [
            run for run in sessions.fetches(program.script, loader.call) if run.place.loops and not sessions.is_fed(run)
        ]
        updates = {run: [each for each in sessions.fetched(run) if is_call(each, "minimize")] for run in runs}
        for step, other in product(runs, runs):
            if updates[step] and not updates[other] and step.place == other.place:
                loss = updates[step][0].argument(0, "loss")
                if any(each is loss for each in sessions.fetched(other)):
                    seen = Text("Line {line} takes a batch in each step, which is never trained on.", line=other.line)
                    yield Fault(Kind.LOST, other, seen, about=loader.call)


RULES: dict[str, Rule] = {
    "no_runners": no_runners,
    "no_initializer": no_initializer,
    "two_fetches": two_fetches,
    "extra_fetch": extra_fetch,
}

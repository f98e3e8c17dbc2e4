"""The sentences that the page and the command line share."""

from collections.abc import Iterator
from typing import Any

from pipeline_sim.core.mistakes.entry import QUEUES
from pipeline_sim.core.words import t
from pipeline_sim.pasted.explanation import Explanation, Pipeline
from pipeline_sim.pasted.loaders import Loader
from pipeline_sim.pasted.reading.values import CONSTANTS, Call, Object, Value, options

_MOST_BATCHES = 24
_QUIET = ("sampler", "batch_sampler", "num_workers", "drop_last", "drop_remainder", "allow_smaller_final_batch")


def headline(explanation: Explanation) -> str:
    """It is never an all-clear."""
    if not explanation.examined:
        return t("This code is too tangled to follow, so no mistake was looked for. Paste the part that loads data.")
    if explanation.findings:
        return ""
    if not explanation.loaders:
        return t("This code has no DataLoader, batch or other call that forms batches, as far as I can see.")
    return t("The text alone shows no mistake for certain. That doesn't mean that there is none.")


def record_commands(explanation: Explanation) -> list[str]:
    """The recorder doesn't see TensorFlow 1's queues."""
    commands = ["pipeline-sim record -o run -- python train.py", "pipeline-sim audit run"]
    return [] if explanation.libraries == [QUEUES] else commands


def plain_value(value: Value) -> Any:
    """Return a setting for JSON: a constant, the name of a sampler, or None if the text doesn't decide it."""
    if isinstance(value, Object) and value.kind:
        return value.kind.node.name
    if isinstance(value, Call) and value.name[:1].isupper():
        return value.name
    return value if isinstance(value, CONSTANTS) else None


def settings(loader: Loader) -> str:
    """List a loader's settings, apart from those that are switched off."""

    def spelled(value: Value) -> str:
        decided = [each is None or plain_value(each) is not None for each in options(value)]
        return " / ".join(str(plain_value(each)) for each in options(value)) if all(decided) else t("unknown")

    shown = {name: value for name, value in loader.settings.items() if name not in _QUIET or value not in (None, 0)}
    if shown.get("shuffle") is False and "sampler" in shown:
        del shown["shuffle"]  # the sampler decides
    return ", ".join(f"{name}={spelled(value)}" for name, value in shown.items())


def distinct(loaders: list[Loader]) -> list[Loader]:
    """A function that is called twice in the same way gives one row."""
    return [*{(each.call.node, each.name, settings(each)): each for each in loaders}.values()]


def assumed(pipeline: Pipeline) -> list[str]:
    return [*dict.fromkeys(map(str, pipeline.description.assumed))]


def received(explanation: Explanation) -> Iterator[str]:
    ranks = explanation.exact or []
    for rank, loops in enumerate(ranks):
        for name, batches in loops.items():
            more = t("and {count:,} more", count=len(batches) - _MOST_BATCHES) * (len(batches) > _MOST_BATCHES)
            whose = t("rank {rank}, {name}", rank=rank, name=name) if len(ranks) > 1 else name
            yield f"{whose}: {' '.join(map(str, batches[:_MOST_BATCHES]))} {more}".rstrip()

"""Every mistake by its name, and the ways to look one up."""

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.mistakes import batches, files, order, pictures, queues, sampling, sharding, splits, workers
from pipeline_sim.core.mistakes.entry import Mistake, on_stage
from pipeline_sim.core.words import Text

TOPICS = {
    Text("Shuffling"): order.MISTAKES,
    Text("Training and validation"): splits.MISTAKES,
    Text("Sharing out the data"): sharding.MISTAKES,
    Text("Weights and checkpoints"): sampling.MISTAKES,
    Text("Batches"): batches.MISTAKES,
    Text("Reading files"): files.MISTAKES,
    Text("Pictures and labels"): pictures.MISTAKES,
    Text("Worker processes"): workers.MISTAKES,
    Text("Queues (TensorFlow 1)"): queues.MISTAKES,
}
MISTAKES = {mistake.name: mistake for topic in TOPICS.values() for mistake in topic}


def leading_to(kind: Kind) -> list[Mistake]:
    return [mistake for mistake in MISTAKES.values() if kind in mistake.findings]


def with_symptom(name: str) -> list[Mistake]:
    return [mistake for mistake in MISTAKES.values() if name in mistake.symptoms]


def shown_by(library: str, preset: str) -> Mistake | None:
    """Return the mistake that one of the stage's presets makes."""
    example = on_stage(library, preset)
    return next((mistake for mistake in MISTAKES.values() if example in mistake.examples), None)

"""What the home page needs to know about each library."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from pipeline_sim.fields import declared
from pipeline_sim.link import Settings
from pipeline_sim.scenario import LIBRARY, AnyScenario, ChainScenario, QueueScenario, TorchScenario, queues_file, torch
from pipeline_sim.story.payload import Story
from pipeline_sim.story.queues import landing as queues_landing
from pipeline_sim.story.queues import presets as queues_presets
from pipeline_sim.story.queues import telling as queues_telling
from pipeline_sim.story.records import Records
from pipeline_sim.story.tf_data import landing as tf_data_landing
from pipeline_sim.story.tf_data import presets as tf_data_presets
from pipeline_sim.story.tf_data import telling as tf_data_telling
from pipeline_sim.story.torch import landing as torch_landing
from pipeline_sim.story.torch import presets as torch_presets
from pipeline_sim.story.torch import telling as torch_telling
from pipeline_sim.words import Text


@dataclass(frozen=True)
class Library:
    kind: type[AnyScenario]
    introduction: Text
    settings: Settings
    mistakes: Collection[str]  # among its presets
    main: tuple[str, ...]  # the settings that full screen keeps at hand
    unused: Callable[[Mapping[str, Any]], tuple[str, ...]]  # the settings that others leave without a meaning
    tell: Callable[[Any, Records], Story]
    batches: Callable[[Any, int], list[list[int]]]  # the first epoch's, with another seed
    earliest: Callable[[Any, Records, int], tuple[int | None, str]]  # a batch that a record can't come before, and why

    def scenario(self, values: Mapping[str, Any]) -> AnyScenario:
        """Return the scenario among a page's settings."""
        return self.kind(**{name: values[name] for name in declared(self.kind)})


LIBRARIES = {
    "queues": Library(
        QueueScenario,
        Text("Queues are the old way. The others are today's."),
        queues_presets.SETTINGS,
        queues_presets.MISTAKES,
        ("batch_size", "capacity", "min_after_dequeue", "seed"),
        lambda values: queues_file.unused(values["batching"]),
        queues_telling.tell,
        queues_landing.batches,
        queues_landing.earliest,
    ),
    "tf.data": Library(
        ChainScenario,
        Text("Click an op to change or move it, or + to add one."),
        tf_data_presets.SETTINGS,
        tf_data_presets.MISTAKES,
        ("epochs", "global_seed"),
        lambda values: (),
        tf_data_telling.tell,
        tf_data_landing.batches,
        tf_data_landing.earliest,
    ),
    "torch": Library(
        TorchScenario,
        Text("DataLoader's sampler, workers and ranks."),
        torch_presets.SETTINGS,
        torch_presets.MISTAKES,
        ("batch_size", "num_workers", "world_size", "seed"),
        torch.unused,
        torch_telling.tell,
        torch_landing.batches,
        torch_landing.earliest,
    ),
}


def library_in(query: Mapping[str, str]) -> Library:
    """A name that is no library's falls to the queues, whose settings then report it."""
    return LIBRARIES.get(query.get(LIBRARY.name, ""), LIBRARIES[LIBRARY.default])

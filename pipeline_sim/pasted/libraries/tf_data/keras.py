"""Keras's fit and evaluate, on the engine's model of them."""

import ast
import math
from typing import Any

from pipeline_sim.core.words import Text
from pipeline_sim.libraries.tf_data.engine.simulation import ChainSimulation
from pipeline_sim.libraries.tf_data.engine.simulation import Loop as Epoch
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.pasted.libraries.table import CallTable
from pipeline_sim.pasted.libraries.tf_data.dataset import (
    BEGINS_A_CHAIN,
    ENDLESS_STEPS,
    MAX_REQUESTS,
    PastedDataset,
    TensorFlowState,
)
from pipeline_sim.pasted.libraries.tf_data.sources import as_dataset
from pipeline_sim.pasted.python.objects import matters
from pipeline_sim.pasted.python.run import ProgramLoop, RankRun, Tone
from pipeline_sim.pasted.python.values import Function, Instance, Native, Unknown, likely, parts

CALLS = CallTable("keras.callbacks.")
ONLOOKER = Unknown()  # a callback that never stops the training
CALLS.add("ModelCheckpoint TensorBoard CSVLogger History", lambda run, *_, **__: ONLOOKER)
CALLS.add("ReduceLROnPlateau LearningRateScheduler", lambda run, *_, **__: ONLOOKER)


class Fitting(ChainSimulation):
    """The engine's model of Keras's fit, over one of the program's datasets."""

    def __init__(self, dataset: PastedDataset, steps: int | None) -> None:
        super().__init__(ChainScenario(steps_per_epoch=steps), MAX_REQUESTS, False, "lazy")
        self.outputs, self._lengths = {"train": dataset.output()}, {"train": dataset.node.length()}
        self._dataset, self._steps = dataset, steps

    def _records(self) -> int:
        return math.prod(getattr(link.op, "batch_size", 1) for link in self._dataset.path) * (self._steps or 0)

    def epoch(self, name: str, validates: bool) -> None:
        dataset, run, epoch = self._dataset, self._dataset.run, Epoch(0, "train")
        dataset.name = name
        begun = run.begin(dataset)
        begun.validates, begun.facts["steps"] = validates, self._steps
        if self._steps is None and dataset.node.length() == math.inf:
            run.note(Tone.UNREAD, Text("This never ends: the dataset is endless, and no number of steps is given."))
        elif dataset.can_be_followed() and not (run.aside or run.hurried or self._records() > MAX_REQUESTS // 20):
            if validates:
                self._iterators.clear()  # validation starts afresh, even if validation_steps left some data
            self._fit(epoch)
            run.spend(len(epoch.elements) * 25)
            begun.batches = [dataset.deliver(begun, element) for element in epoch.elements]
            begun.ended = self._steps is None
        elif not run.aside:
            run.skim()


def _written(run: RankRun, keyword: str, dataset: PastedDataset) -> str:
    """The same dataset may be given twice, under two names."""
    named = [each.value for each in getattr(run.node, "keywords", []) if each.arg == keyword]
    for node in named or getattr(run.node, "args", [])[: keyword == "x"]:
        if isinstance(node, ast.Name | ast.Attribute):
            return ast.unparse(node)
    return dataset.name


def _only_looks(callback: Any) -> bool:
    """The program's own callback does, if it neither stops the training nor can reach any data."""
    if not isinstance(callback, Instance):
        return callback is ONLOOKER
    methods = [each for kind in callback.kind.lineage for each in kind.names.values() if isinstance(each, Function)]
    reached = list(callback.names.values())
    for method in methods:
        for node in ast.walk(method.node):
            if isinstance(node, ast.Raise) or getattr(node, "attr", "") == "stop_training":
                return False
            reached += [names.get(node.id) for names in method.scopes if isinstance(node, ast.Name)]
    return callback.kind.extends(".Callback") and not any(
        isinstance(each, Function | Instance) or matters(each) for each in parts(reached)
    )


def _fit(
    run: RankRun, x: Any = None, y: Any = None, batch_size: Any = None, epochs: Any = 1, *_: Any, **options: Any
) -> Unknown:
    if not any(isinstance(likely(each), PastedDataset) for each in (x, options.get("validation_data"))):
        return Unknown()
    callbacks = options.get("callbacks", [])
    if not isinstance(callbacks, list | None) or not all(map(_only_looks, callbacks or ())):
        run.note(Tone.CHANCE, Text("A callback may stop the training early."))
    if options.get("class_weight") is not None:
        run.not_modelled("class_weight")
    every = run.setting("validation_freq", options.get("validation_freq", 1), 1)
    sides = [(as_dataset(run, x), "x", "steps_per_epoch")]
    if options.get("validation_data") is not None and not isinstance(options["validation_data"], tuple):
        sides.append((as_dataset(run, options["validation_data"]), "validation_data", "validation_steps"))
    fittings = [
        (
            Fitting(dataset, run.setting(steps, options.get(steps), ENDLESS_STEPS)),
            _written(run, keyword, dataset),
            keyword != "x",
        )
        for dataset, keyword, steps in sides
    ]
    turns = range(run.setting("initial_epoch", options.get("initial_epoch", 0), 0), run.setting("epochs", epochs, 2))
    loop = ProgramLoop(run.node, len(turns))
    run.loops.append(loop)
    try:
        for turn in run.turns(iter(turns), loop):
            for fitting, name, validates in fittings:
                if not validates or (turn + 1) % every == 0:
                    fitting.epoch(name, validates)
    finally:
        run.loops.remove(loop)
    return Unknown()


def _evaluate(run: RankRun, x: Any = None, *_: Any, steps: Any = None, **__: Any) -> Unknown:
    if isinstance(likely(x), PastedDataset):
        dataset = as_dataset(run, x)
        Fitting(dataset, run.setting("steps", steps, ENDLESS_STEPS)).epoch(dataset.name, True)
    return Unknown()


def adopt(run: RankRun, owner: Any, method: str) -> Native | None:
    """Something unknown that is told to fit is a Keras model, and one that is told to batch is a dataset."""
    if not isinstance(owner, Unknown | Instance) or run.library == "torch":
        return None
    if method in ("fit", "evaluate", "predict"):
        return Native(lambda *given, **named: (_fit if method == "fit" else _evaluate)(run, *given, **named), False)
    begins = method in BEGINS_A_CHAIN or (
        method in ("take", "skip", "repeat", "shard") and getattr(owner, "foreign", False)
    )
    if isinstance(owner, Unknown) and begins and owner.record is None:
        return Native(lambda *given, **named: getattr(as_dataset(run, owner), f"do_{method}")(*given, **named), False)
    return None


def watch(run: RankRun, path: str, result: Unknown) -> None:
    draws = path.startswith("tensorflow.") and any(word in path for word in ("random", "dropout", "initializer"))
    if result.foreign or draws:
        run.state(TensorFlowState).lost_track = run.line

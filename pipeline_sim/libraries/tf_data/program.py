"""A tf.data chain as code. It takes `paths` or `images`, and calls `train` and `evaluate`, or `model.fit`."""

import textwrap
from collections.abc import Iterator

from pipeline_sim.core.file_format import TFRECORDS, FileFormat
from pipeline_sim.core.listing import Passage, call
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.ops.op import Names
from pipeline_sim.libraries.tf_data.scenario import ChainScenario

_VARIABLES = {"ops": "dataset", "labels": "label_ds", "train": "train_ds", "validation": "val_ds"}


def passages(scenario: ChainScenario, reader: FileFormat = TFRECORDS) -> Iterator[Passage]:
    if scenario.reads_files and reader.converted:
        yield "", reader.warning()
    trunk = _chain(scenario, "ops", "", reader)
    if scenario.global_seed is not None:
        trunk = iter([("", f"tf.random.set_seed({scenario.global_seed})"), *trunk])
    if scenario.has_workers:
        for branch in scenario.branches:
            if branch == "worker0":
                yield "", "def load():  # each worker runs this for itself"
                yield from ((name, textwrap.indent(code, "    ")) for name, code in trunk)
                yield "", "    return dataset\n"
            yield "", f"{branch} = load()"
            yield from _chain(scenario, branch, branch, reader)
    else:
        yield from trunk
        for branch in scenario.branches:
            yield from _chain(scenario, branch, "dataset", reader)
    yield "", ""
    yield from _fit(scenario) if scenario.steps_per_epoch else _loops(scenario)


def _chain(scenario: ChainScenario, name: str, before: str, reader: FileFormat) -> Iterator[Passage]:
    variable = _VARIABLES.get(name, name)
    paths, rows = ("label_paths", "labels") if name == "labels" else ("paths", "images")
    for place, op in enumerate(getattr(scenario, name)):
        if isinstance(op, ops.Zip):
            yield from _chain(scenario, "labels", "", reader)
        function, arguments = op.code(Names(before, scenario.flow(name, place), paths, rows, reader))
        yield f"{name}:{place}", call(f"{variable} = {function}", *arguments)
        before = variable


def _output(scenario: ChainScenario, branch: str) -> str:
    variable = _VARIABLES.get(branch, branch) if scenario.branches[branch] or scenario.has_workers else "dataset"
    return f"{variable}.take({scenario.max_batches})" if scenario.bounded(branch) else variable


def _loops(scenario: ChainScenario) -> Iterator[Passage]:
    indent = "    " * (scenario.epochs > 1)
    if indent:
        yield "", f"for epoch in range({scenario.epochs}):"
    for branch in scenario.branches:
        use = "evaluate" if branch == "validation" else "train"
        yield branch, f"{indent}for batch in {_output(scenario, branch)}:\n{indent}    {use}(batch)"


def _fit(scenario: ChainScenario) -> Iterator[Passage]:
    options: dict[str, object] = {"epochs": scenario.epochs, "steps_per_epoch": scenario.steps_per_epoch}
    if scenario.validation is not None:
        options["validation_data"] = _output(scenario, "validation")
    yield "train", call("model.fit", _output(scenario, "train"), **options)

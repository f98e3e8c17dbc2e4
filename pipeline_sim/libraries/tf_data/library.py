"""The entry in the registry, and how the settings are laid out."""

from collections.abc import Iterator

from pipeline_sim.core.controls import Group, Menu, Shortcut
from pipeline_sim.core.library import Library, Values
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data import file, positions, presets, report, scaling, timing
from pipeline_sim.libraries.tf_data.branching import rebranched
from pipeline_sim.libraries.tf_data.chain_loader import TfChain
from pipeline_sim.libraries.tf_data.engine.simulation import simulate_chain
from pipeline_sim.libraries.tf_data.loader import TfData
from pipeline_sim.libraries.tf_data.narration.story import narrate
from pipeline_sim.libraries.tf_data.ops import Zip
from pipeline_sim.libraries.tf_data.scenario import CHAINS, ChainScenario


def _groups(values: Values) -> Iterator[Group]:
    kinds = {"one": t("One loop"), "split": t("Train and validation"), "workers": t("Two workers")}
    chosen = "workers" if values["worker0"] is not None else "one" if values["validation"] is None else "split"
    options = {kind: Shortcut(label, rebranched(values, kind)) for kind, label in kinds.items()}
    yield Group("", ["epochs", Menu(t("Branches"), options, chosen)])
    yield Group(t("Records and files"), ["data", "files"])
    yield Group(t("Seed and loop"), ["global_seed", "steps_per_epoch", "max_batches"])
    # The stage edits the chain. These boxes mend one that can't be staged, and take a pasted one.
    used = [name for name in CHAINS if values[name] is not None and (name != "labels" or Zip() in values["ops"])]
    yield Group(t("The chain as text"), used, needs="ops")


TF_DATA = Library(
    kind=ChainScenario,
    title="tf.data",
    introduction=Text("Click an op to change or move it, or + to add one."),
    settings=presets.SETTINGS,
    unused=lambda values: (),
    groups=_groups,
    from_json=file.from_json,
    to_json=file.to_json,
    simulate=lambda scenario, records: simulate_chain(scenario, labels=records.label),
    narrate=narrate,
    batches=positions.batches,
    earliest=positions.earliest,
    latest=positions.latest,
    result=report.result,
    table=report.table,
    loader=TfChain,
    recipes=(TfData,),
    batch_size=scaling.batch_size,
    scaled=scaling.scaled,
    remainders=scaling.remainders,
    timed=timing.timed,
)

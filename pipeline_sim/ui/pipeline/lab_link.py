"""The link from the stage to the shuffle lab: the same set-up, on data of CIFAR-10's size."""

from contextlib import suppress

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data.chain_loader import TfChain
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.libraries.torch.loader import Torch
from pipeline_sim.libraries.torch.scenario import TorchScenario
from pipeline_sim.shuffle import Dataset
from pipeline_sim.shuffle.resizing import resized
from pipeline_sim.shuffle.settings import SETTINGS, values_of
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.page import link_to

RECORDS, BATCH_SIZE = 50_000, 128


def draw(form: Form, scenario: BaseScenario) -> None:
    if not form.hidden and isinstance(scenario, ChainScenario | TorchScenario):
        with suppress(InputError):  # it has no counterpart at that size
            link_to("shuffle", t("Try it on {count:,} records in the shuffle lab", count=RECORDS), query(scenario))


def query(scenario: ChainScenario | TorchScenario) -> dict[str, str]:
    count = len(scenario.files)
    files = Dataset.described(RECORDS, count, 1).files
    if isinstance(scenario, TorchScenario):
        loader: Torch | TfChain = Torch.of(resized(scenario, files, BATCH_SIZE))
    else:
        loader = TfChain.of(resized(scenario, files, BATCH_SIZE))
    data = {"arrangement": "per_file", "classes": count} if scenario.data == "by_class" else {"arrangement": "mixed"}
    shared = {
        "records": RECORDS,
        "files": count,
        "batch_size": BATCH_SIZE,
        "epochs": loader.epochs,
        "seed": loader.seed,
    }
    return SETTINGS.write(data | shared | values_of(loader, "a"))

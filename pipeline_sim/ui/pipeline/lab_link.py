"""The link from the stage to the shuffle lab: the same set-up, on data of CIFAR-10's size."""

from contextlib import suppress

from pipeline_sim.errors import InputError
from pipeline_sim.scenario import AnyScenario, ChainScenario, QueueScenario, TorchScenario
from pipeline_sim.shuffle import Dataset, TfChain, Torch
from pipeline_sim.shuffle.resizing import resized
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.page import link_to
from pipeline_sim.ui.shuffle.settings import SETTINGS, values_of
from pipeline_sim.words import t

RECORDS, BATCH_SIZE = 50_000, 128


def draw(form: Form, scenario: AnyScenario) -> None:
    if not form.hidden and not isinstance(scenario, QueueScenario):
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

"""The link from a set-up's card to the stage, which plays it record by record."""

from contextlib import suppress
from dataclasses import replace

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.libraries.queues.narration.story import check_work
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.libraries.tf_data.chain_loader import TfChain
from pipeline_sim.libraries.torch.loader import Torch
from pipeline_sim.libraries.torch.scenario import TorchScenario
from pipeline_sim.shuffle import Dataset, TfData
from pipeline_sim.shuffle.resizing import resized
from pipeline_sim.stage import staging as stage
from pipeline_sim.ui.page import link_to

MOST_RECORDS = 100  # more are scaled down
SMALL_FILES, FILE_RECORDS, BATCH_SIZE, MOST_AT_ONCE = 4, 6, 3, 4


def draw(data: Dataset, loader: Loader) -> None:
    with suppress(InputError):  # the stage can't hold it
        if scenario := on_stage(data, loader):
            same = scenario.files == data.files
            label = t("Watch it record by record") if same else t("Watch it scaled down, record by record")
            link_to("pipeline", label, LIBRARIES[scenario.library].settings.write(vars(scenario)))


def on_stage(data: Dataset, loader: Loader) -> BaseScenario | None:
    if isinstance(loader, Queue) and data.records <= stage.MAX_PICTURES:
        queue = loader.scenario(data.files)
        stage.check_fits(queue)
        check_work(queue)
        return queue
    if not isinstance(loader, TfData | TfChain | Torch):
        return None
    scenario = loader.scenario(data.files)
    if data.records > MOST_RECORDS:
        files = (FILE_RECORDS,) * min(len(data.files), SMALL_FILES)
        if isinstance(scenario, TorchScenario):
            ranks, workers = min(scenario.world_size, MOST_AT_ONCE), min(scenario.num_workers, MOST_AT_ONCE)
            scenario = replace(resized(scenario, files, BATCH_SIZE), world_size=ranks, num_workers=workers)
        else:
            scenario = resized(scenario, files, BATCH_SIZE)
    stage.check_fits(scenario)
    return scenario

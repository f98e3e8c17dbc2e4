"""The user's own labels reach the stage and the lab."""

import csv
import io
import re

import pytest

from pipeline_sim.core.errors import InputError
from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.libraries.tf_data.ops import chain
from pipeline_sim.shuffle import Dataset
from pipeline_sim.shuffle.baselines import PerfectShuffle
from pipeline_sim.shuffle.chart_data import group_names
from pipeline_sim.stage.records import own_settings
from pipeline_sim.stage.staging import stage
from pipeline_sim.ui.shuffle.measures_table import order_csv
from tests.formats.makers import PHOTOS, saved, upload, zipped


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (zipped({f"{label}/a.png": saved(PHOTOS[0]) for label in (300, 7)}), ["300", "7"]),
        (b"id,label\n1,dog\n2,cat\n", ["dog · 1,dog", "cat · 2,cat"]),
    ],
    ids=["folders", "table"],
)
def test_on_the_stage(content, texts):
    files = [upload(content)]
    run = stage(QueueScenario(**own_settings(files, QueueScenario), data="own"), files)
    assert [record["text"] for record in run["records"].values()] == texts


@pytest.mark.parametrize(
    ("labels", "legend", "cells"),
    [
        ("42 -3 7", ["-3", "7", "42"], ["42", "-3", "7"]),
        ("猫 =1+1 dog", ["=1+1", "dog", "猫"], ["猫", "'=1+1", "dog"]),
    ],
)
def test_in_the_labs_legend_and_csv(labels, legend, cells):
    data = Dataset.from_files([upload(("id,label\n" + "".join(f"1,{label}\n" for label in labels.split())).encode())])
    assert group_names(data.classes, names=data.sorted_by_class().names) == legend
    rows = csv.DictReader(io.StringIO(order_csv(data, PerfectShuffle(batch_size=1)).decode("utf-8-sig")))
    assert {int(row["record"]): row["class"] for row in rows} == dict(enumerate(cells))


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("labels", [("cat", "dog"), ("-1", "1"), ("300", "-1")])
def test_in_the_stages_verdict(library, labels):
    files = [upload(("id,label\n" + "".join(f"{n},{labels[n // 40]}\n" for n in range(80))).encode())]
    unshuffled = {
        "queues": {"max_batches": 50, "num_epochs": 1, "batching": "batch", "batch_size": 4},
        "tf.data": {"ops": chain("files().batch(4)")},
    }
    values = LIBRARIES[library].settings.defaults() | unshuffled.get(library, {"sampler": "sequential", "epochs": 1})
    scenario = LIBRARIES[library].scenario(
        values | own_settings(files, LIBRARIES[library].kind) | {"data": "own", "epochs": 1}
    )
    assert re.search(f"[Cc]lass ({'|'.join(labels)})\\b", stage(scenario, files)["verdict"])


def test_too_many_records_for_the_stage_are_refused_in_the_files_name():
    with pytest.raises(InputError, match="Your files hold 2,000,001 records"):
        own_settings([upload(b"\n" * 2_000_001, label="none")], QueueScenario)

import itertools
import random
import re
import subprocess
import sys

import numpy as np
import pytest

from pipeline_sim import audit
from pipeline_sim.auditing import watching
from pipeline_sim.core.errors import InputError
from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.libraries.torch.scenario import TorchScenario
from pipeline_sim.ui.shuffle.logs import CODE
from tests.support import ROOT


def kinds(report):
    return [finding.kind for finding, _ in report.findings]


def picture(number):
    return np.full((2, 2), number)


@pytest.mark.parametrize(
    "collate",
    [
        lambda batch: batch,
        lambda batch: np.array(batch),
        lambda batch: [f"text {n}" for n in batch],
        lambda batch: [picture(n) for n in batch],
        lambda batch: [{"x": picture(n), "label": n % 2} for n in batch],
        lambda batch: [(picture(n), n % 2) for n in batch],
        lambda batch: (np.stack([picture(n) for n in batch]), np.array(batch) % 2),
        lambda batch: [np.stack([picture(n) for n in batch]), np.array(batch) % 2],
        lambda batch: {"x": {"tokens": [[n] * n for n in batch]}, "label": [n % 2 for n in batch]},
    ],
)
def test_records_are_told_apart_by_content_in_any_layout(collate):
    report = audit([collate([0, 1, 2, 3, 4, 5]), collate([6, 7, 8, 9, 0, 1])], epochs=1)
    assert (len(report.table), report.duplicates) == (12, 2)
    assert "random augmentation" in str(report)


def test_content_alone_never_gives_an_all_clear_on_mixing():
    assert audit(np.arange(4000).reshape(-1, 40), epochs=1).grade == "unknown"


def test_an_endless_loader_is_stopped_and_says_so(monkeypatch, capsys):
    monkeypatch.setattr(watching, "ENDLESS_RECORDS", 0)
    monkeypatch.setattr(watching, "ENDLESS_BATCHES", 70)
    monkeypatch.setattr(watching, "_REDRAW", -1)
    report = audit(itertools.cycle([[0, 1], [2, 3], [4, 5]]), 1, ids=list)
    assert (kinds(report), "stopped after 70 batches" in str(report)) == (["frozen_order"], True)
    assert "batch 70" in capsys.readouterr().err


def test_a_generator_is_empty_the_second_time():
    assert kinds(audit(iter([[0, 1], [2, 3]]), ids=list)) == ["ran_out"]


def test_an_empty_loader():
    report = audit([])
    assert (kinds(report), report.grade, "Nothing" in report._repr_html_()) == (["nothing"], "unknown", True)


@pytest.mark.parametrize(
    ("options", "said"),
    [({"ids": "id"}, "no such part"), ({"ids": "x"}, "one number or text"), ({"epochs": 0}, "epochs")],
)
def test_bad_arguments_are_named(options, said):
    with pytest.raises(InputError, match=said):
        audit([{"x": np.zeros((2, 3))}], **options)


def test_the_code_on_the_page_writes_a_log_that_gives_the_same_report(cli, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(CODE, {"loader": [(np.arange(n, n + 9), np.arange(n, n + 9) // 50) for n in range(0, 100, 8)]})
    printed = capsys.readouterr().out
    assert "Faults found: 3" in printed
    assert cli("audit", "log.csv").out == printed


def test_the_example_in_the_docs(capsys):
    code = re.findall(r"```python\n(.*?)```", (ROOT / "docs/audit.md").read_text("utf-8"), re.DOTALL)[0]
    numbers = np.array(random.Random(0).sample(range(400), 400)).reshape(-1, 20)
    exec(code, {"loader": [{"id": batch, "label": batch // 100} for batch in numbers]})
    assert "same order" in capsys.readouterr().out


@pytest.mark.parametrize("kind", [QueueScenario, ChainScenario, TorchScenario])
def test_a_scenario_shows_itself_or_says_why_not(kind):
    assert kind()._repr_html_().startswith("<iframe")
    assert "stage can draw" in kind(files=(1,) * 50)._repr_html_()


def test_it_imports_neither_streamlit_nor_a_framework():
    program = """
import sys, pipeline_sim, pipeline_sim.scenario
pipeline_sim.audit([[1, 2]])._repr_html_(), pipeline_sim.scenario.Scenario()._repr_html_()
print({"streamlit", "torch", "tensorflow", "datasets"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "set()\n"


def test_every_key_of_the_json_is_an_attribute():
    report = audit([[0, 1], [2, 3]], ids=lambda batch: batch)
    as_json = report.to_json()
    plain = as_json.keys() - {"findings", "notes"}
    assert {key: getattr(report, key) for key in plain} == {key: as_json[key] for key in plain}
    assert (len(report.findings), len(report.notes)) == (len(as_json["findings"]), len(as_json["notes"]))


def test_validation_may_lack_labels_if_there_are_ids():
    train = [{"id": np.arange(start, start + 4), "label": np.arange(4)} for start in range(0, 40, 4)]
    test = [{"id": np.arange(38, 42)}]
    assert audit(train, ids="id", validation=test).to_json()["leaked"] == 2
    with pytest.raises(InputError, match="Only the training batches have labels"):
        audit(train, validation=test)


@pytest.mark.parametrize(
    "retyped",
    [np.int32, np.uint8, np.float32, np.ndarray.tolist, lambda labels: labels[:, None]],
    ids=["int32", "uint8", "float32", "list", "column"],
)
def test_a_leak_is_seen_by_content_whatever_type_holds_the_labels(retyped):
    pictures, labels = np.random.default_rng(0).random((42, 3, 2)), np.arange(42) % 4
    train = [(pictures[start : start + 4], labels[start : start + 4]) for start in range(0, 40, 4)]
    assert audit(train, validation=[(pictures[38:], retyped(labels[38:]))]).leaked == 2


def test_targets_that_are_not_finite_are_content_too():
    assert audit([np.array([np.nan, np.inf, -np.inf, 0.5, 0.5])]).duplicates == 1

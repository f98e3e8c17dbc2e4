import itertools
import random
import re
import subprocess
import sys

import numpy as np
import pytest

import pipeline_sim.scenario  # noqa: F401, which lets a scenario show itself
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
    assert report.unchecked[0].check == "duplicates"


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
    assert "Faulty" in printed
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
    plain = as_json.keys() - {"findings", "notes", "unchecked"}
    assert {key: getattr(report, key) for key in plain} == {key: as_json[key] for key in plain}
    assert (len(report.findings), len(report.notes)) == (len(as_json["findings"]), len(as_json["notes"]))


def test_validation_may_lack_labels():
    train = [{"id": np.arange(start, start + 4), "label": np.arange(4)} for start in range(0, 40, 4)]
    test = [{"id": np.arange(38, 42)}]
    assert audit(train, ids="id", validation=test).to_json()["leaked"] == 2
    assert audit(train, validation=test).leaked == 2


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


def test_ranks_share_one_log_and_a_second_audit_replaces_only_its_own_rows(cli, tmp_path):
    log = tmp_path / "log.csv"
    for rank, batches in (0, [[9]]), (1, [[-2, 3]]), (0, [[0, 1]]):
        audit(batches, 1, ids=list, rank=rank, log=log)
    assert [line.split(",")[1:5:3] for line in log.read_text().splitlines()[1:]] == [
        ["1", "-2"], ["1", "3"], ["0", "0"], ["0", "1"]
    ]  # fmt: skip
    assert "Ranks: 2" in cli("audit", log).out
    audit([[5]], 1, ids=list, log=log)
    assert (len(log.read_text().splitlines()), list(tmp_path.iterdir())) == (2, [log])


@pytest.mark.parametrize(("name", "said"), [("results.csv", "not a log"), ("missing/log.csv", "can't be written")])
def test_a_log_that_cannot_be_written_is_refused_before_the_first_batch(tmp_path, name, said):
    (tmp_path / "results.csv").write_text("id,score\n")
    batches = iter([[0], [1]])
    with pytest.raises(InputError, match=said):
        audit(batches, log=tmp_path / name)
    assert (next(batches), (tmp_path / "results.csv").read_text()) == ([0], "id,score\n")


def test_the_log_of_an_empty_epoch_says_so_too(cli, tmp_path):
    report = audit(iter([[0, 1], [2, 3]]), log=tmp_path / "log.csv")
    assert (kinds(report), cli("audit", tmp_path / "log.csv").out) == (["ran_out"], f"{report}\n")


def test_large_pictures_that_differ_in_one_corner_have_different_hashes():
    pictures = np.zeros((8, 3, 224, 224), np.float32)
    pictures[:, :, :20, :20] = np.arange(8)[:, None, None, None]
    assert audit([pictures, pictures[:2]], 1).duplicates == 2

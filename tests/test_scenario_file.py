import json

import pytest
from hypothesis import given

from pipeline_sim.engine import simulate
from pipeline_sim.scenario.file import from_json, to_json
from tests.scenarios import any_scenario

GOOD = {"version": 1, "files": [3, 3], "producer": {"seed": 1, "num_epochs": 1}, "batching": {"batch_size": 4}}


@pytest.fixture
def run(cli, tmp_path):
    def on(content, *flags, command="run"):
        path = tmp_path / "scenario.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return cli(command, path, *flags)

    return on


@given(any_scenario())
def test_a_saved_scenario_runs_the_same(scenario):
    assert simulate(from_json(json.loads(json.dumps(to_json(scenario))))).batches == simulate(scenario).batches


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"version": 2}, "version"),
        ({"files": [3, -1]}, "files"),
        ({"files": "3"}, "files"),
        ({"files": [True]}, "files"),
        ({"files": []}, "requires a non-null input tensor"),
        ({"files": [2_000_000, 1]}, "limit"),
        ({"flies": [1]}, "flies"),
        ({"producer": 3}, "producer"),
        ({"producer": {"kind": "nope"}}, "producer.kind"),
        ({"producer": {"num_epochs": 0}}, "producer.num_epochs"),
        ({"producer": {"shuffle": "yes"}}, "producer.shuffle"),
        ({"producer": {"kind": "range_input_producer"}, "files": [None]}, "files"),
        ({"batching": {"batch_size": 1.5}}, "batching.batch_size"),
        ({"batching": {"num_readers": 2}}, "batching.num_readers"),
        ({"batching": {"min_after_dequeue": 2}}, "batching.min_after_dequeue"),
        ({"batching": {"kind": "shuffle_batch", "capacity": 4, "min_after_dequeue": 4}}, "capacity 4 must be bigger"),
        ({"producer": {}, "max_batches": None}, "never end"),
        ({"producer": {}, "max_batches": 10**6, "batching": {"batch_size": 1000}}, "max_batches"),
        ({"damaged_record": 6}, "damaged_record"),
    ],
)
def test_bad_input_names_its_field(run, change, named):
    result = run(GOOD | change, "--json")
    assert (result.status, result.out) == (2, "")
    assert named in result.err


@pytest.mark.parametrize("content", [b"", b"{", b"[1]", b"\xff\x00\x01", b'{"files": [1], "files": [2]}', b"[" * 10**5])
def test_a_file_that_is_no_scenario_is_refused(run, content):
    result = run(content)
    assert result.status == 2
    assert result.err.startswith("pipeline-sim: ")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_files_as_windows_saves_them(run, encoding):
    saved = json.dumps(GOOD, indent=2).replace("\n", "\r\n").encode(encoding)
    assert run(saved, "--json").out == run(GOOD, "--json").out != ""


def test_whole_numbers_may_have_a_point(run):
    assert run(GOOD | {"version": 1.0, "files": [3.0, 3.0]}, "--json").out == run(GOOD, "--json").out != ""


def test_the_table_shows_batches_the_loss_and_the_exactness(run):
    out = run(GOOD).out
    assert "3 4 5 0" in out
    assert "(requested 4, current size 2)" in out
    assert "exact order" in out


def test_export_is_small_and_self_contained(run, tmp_path):
    assert run(GOOD, "-o", tmp_path / "run.html", command="export").status == 0
    page = (tmp_path / "run.html").read_text("utf-8")
    assert "data:image/png" in page
    assert 'src="http' not in page


def test_export_keeps_the_scenario_file(run, tmp_path):
    assert run(GOOD, "-o", tmp_path / "scenario.json", command="export").status == 2
    assert json.loads((tmp_path / "scenario.json").read_text()) == GOOD

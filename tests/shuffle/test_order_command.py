import json

import pytest

from pipeline_sim.libraries.hugging_face import HuggingFace
from tests.support import recorded

CASES = recorded("loaders")


@pytest.fixture
def order(cli, tmp_path):
    def run(document, *flags):
        path = tmp_path / "loader.json"
        path.write_text(json.dumps(document))
        return cli("order", path, *flags)

    return run


@pytest.mark.parametrize("case", CASES, ids=[case["loader"] for case in CASES])
def test_gives_the_order_recorded_from_the_real_library(order, case):
    answer = json.loads(order({key: case[key] for key in ("loader", "params", "files")}, "--json").out)
    assert answer["order"] == case["order"]
    assert case["version"].startswith(answer["matches"].split()[-1])


def test_table_says_whether_the_order_is_exact(order):
    exact = order({"loader": "queue", "files": [2, 2], "params": {"batch_size": 2, "shuffle": False}}).out
    assert "gives exactly" in exact
    assert [line.split() for line in exact.splitlines()[2:]] == [[str(n), "0", str(n)] for n in range(4)]
    assert "may give another order" in order({"loader": "queue", "files": [2, 2], "params": {"readers": 2}}).out


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"loader": "keras"}, "loader"),
        ({"loader": ["hf"]}, "loader"),
        ({"loader": None}, "loader"),
        ({"file": [1]}, "'file'"),
        ({"params": [1]}, "params"),
        ({"params": {"bufsize": 4}}, "bufsize"),
        ({"params": {"buffer_size": 0}}, "buffer_size"),
        ({"params": {"buffer_size": "4"}}, "buffer_size"),
        ({"params": {"seed": -1}}, "seed"),
        ({"params": {"epochs": True}}, "epochs"),
        ({"params": {"shuffle_files": "yes"}}, "shuffle_files"),
        ({"loader": "queue", "params": {"capacity": 5, "min_after_dequeue": 5}}, "capacity"),
        ({"files": []}, "files"),
        ({"files": "12"}, "files"),
        ({"files": [3, -1]}, "files"),
        ({"files": [3, None]}, "files"),
        ({"files": [2_000_000, 1]}, "2,000,000"),
        ({"files": [2_000_000], "params": {"epochs": 4}}, "epochs"),
    ],
)
def test_bad_input_is_refused_by_name(order, change, named):
    result = order({"loader": "tf.data", "params": {}, "files": [5]} | change, "--json")
    assert (result.status, result.out) == (2, "")
    assert named in result.err


def test_missing_key_is_named(order):
    assert "files must be given" in order({"loader": "hf"}).err


def test_hugging_face_delivers_whole_chunks_before_the_first_batch():
    assert HuggingFace(buffer_size=1000, batch_size=600).deliver([500] * 10).read_first == 1500

"""`run` on tf.data and PyTorch scenarios: the recorded cases, and what it refuses."""

import json

import pytest

from tests.support import only_like, recorded


@pytest.fixture
def run(cli, tmp_path):
    def run_document(document, *flags):
        (tmp_path / "scenario.json").write_text(json.dumps(document))
        return cli("run", tmp_path / "scenario.json", *flags)

    return run_document


def chain(*ops, files=(4, 4), **more):
    return {
        "library": "tf.data",
        "files": files,
        "ops": [{"op": op} if isinstance(op, str) else op for op in ops],
        **more,
    }


@pytest.mark.parametrize(
    "case", recorded("tf_data") + recorded("torch") + recorded("resuming"), ids=lambda case: case["name"]
)
def test_recorded(run, case):
    result = json.loads(run(case["scenario"], "--json").out)
    assert only_like(result, case["expect"]) == case["expect"]
    assert result["exact"]


INTERLEAVE = {"op": "interleave", "cycle_length": 2}


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (chain("files", "unbatch"), "unbatch() can't work"),
        (chain("list_files"), "Add interleave"),
        (chain("files", INTERLEAVE), "interleave(2) can't work"),
        (chain("cache"), "must start with a source"),
        (chain("files", "files"), "can only come first"),
        (chain("files", {"op": "shuffle", "buffer_size": 0}), "shuffle: buffer_size can't be 0"),
        (chain("files", {"op": "shuffle"}), "buffer_size must be given"),
        (chain("files", {"op": "take", "count": 1, "n": 2}), "no argument 'n'"),
        (chain("files", {"op": "shard", "num_shards": 2, "index": 2}), "shard: index must be below"),
        (chain("files", "flat_map"), "There is no op 'flat_map'"),
        (chain("files", *["map"] * 24), "at most 24 ops"),
        (chain("list_files", "repeat", INTERLEAVE, files=[0, 0]), "interleave(2) keeps asking"),
        (chain("files", "repeat", {"op": "skip", "count": 10**15}), "skip(1000000000000000) keeps asking"),
        (chain("files", {"op": "repeat", "count": 10**15}), "repeat(1000000000000000) gives too much"),
        (chain("files", branches={"validation": [], "train": []}), "branches must name"),
        (chain("files", labels=[{"op": "files"}]), "no zip"),
        ({"library": "jax", "files": [1]}, "library can't be 'jax'"),
        ({"library": "torch", "files": [4], "loader": {"batch_size": 0}}, "loader.batch_size can't be 0"),
        (
            {"library": "torch", "files": [4], "loader": {"persistent_workers": True}},
            "persistent_workers has no meaning",
        ),
        ({"library": "torch", "files": [4], "sampler": {"kind": "subset", "indices": [4]}}, "indices must be below"),
        ({"library": "torch", "files": [10**6], "epochs": 5}, "The limit is 1,000,000"),
    ],
)
def test_what_cannot_work_is_refused_by_name(run, document, words):
    result = run(document)
    assert result.status == 2
    assert words in result.err


def test_the_tables_end_with_the_verdict_and_the_fix(run):
    frozen = chain("files", {"op": "shuffle", "buffer_size": 8, "seed": 1}, "cache", epochs=2)
    assert "Fix: Cache before shuffle" in run(frozen).out
    unsplit = {"library": "torch", "files": [4], "dataset": {"kind": "iterable"}, "loader": {"num_workers": 2}}
    assert "Fix: Split by worker" in run(unsplit).out


@pytest.mark.parametrize(
    "document",
    [
        chain("files", {"op": "shuffle", "buffer_size": 4}),
        chain(
            "files",
            {"op": "shuffle", "buffer_size": 8, "seed": 1},
            "repeat",
            {"op": "prefetch", "buffer_size": 20},
            {"op": "take", "count": 2},
            epochs=2,
            files=[12],
        ),
        {"library": "torch", "files": [4], "sampler": {"kind": "random"}},
    ],
)
def test_an_order_that_varies_is_not_called_exact(run, document):
    assert not json.loads(run(document, "--json").out)["exact"]

"""The code that the shuffle lab shows, run by the real libraries, gives the order that the lab shows."""

import gzip
import io
import json
import random
import tarfile
import zlib
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.file_format import FileFormat
from pipeline_sim.formats.opening import open_uploads
from pipeline_sim.formats.tfrecord import frame
from pipeline_sim.libraries.hugging_face import HuggingFace
from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.libraries.tf_data.chain_loader import TfChain
from pipeline_sim.libraries.tf_data.ops import chain
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.libraries.torch.loader import Torch
from pipeline_sim.libraries.webdataset import WebDataset
from pipeline_sim.shuffle import TfData
from pipeline_sim.stage.staging import stage
from tests.conformance.forking import FIRST_SEED, forking, start, until
from tests.setups import draw_setup


def write_files(tf, folder, files):
    """Write TFRecord files in which each record is its own number."""
    paths = [str(folder / f"{number:03}.tfrecord") for number in range(len(files))]
    for number, path in enumerate(paths):
        with tf.io.TFRecordWriter(path) as writer:
            for record in range(sum(files[:number]), sum(files[: number + 1])):
                writer.write(str(record).encode())
    return paths


@pytest.mark.parametrize("case", range(25))
def test_tf_data(tf, tmp_path, case):
    chance = random.Random(case)
    files = [chance.randint(1, 30), *(chance.choice([0, 4, 6, 17, 40]) for _ in range(chance.randint(0, 6)))]
    loader = TfData(
        seed=chance.choice([0, chance.randrange(2**40)]),
        epochs=chance.randint(1, 3),
        buffer_size=chance.choice([1, 2, 7, 50, 1000]),
        cycle_length=chance.randint(1, 8),
        block_length=chance.randint(1, 4),
        shuffle_files=chance.random() < 0.5,
        repeat_before_shuffle=chance.random() < 0.5,
        reshuffle_each_iteration=chance.random() < 0.5,
    )
    real = []
    exec(loader.code(), {"paths": write_files(tf, tmp_path, files), "train": lambda batch: real.extend(batch.numpy())})
    assert loader.deliver(files).records.tolist() == [int(record) for record in real]


def test_tf_data_with_a_large_buffer(tf):
    real = tf.data.Dataset.range(100_000).shuffle(10_000, seed=7).batch(100_000).get_single_element()
    assert TfData(buffer_size=10_000, seed=7).deliver([100_000]).records.tolist() == real.numpy().tolist()


def real_queue_order(tf, folder, queue, files):
    real = []
    # A graph of its own keeps eager mode on for the other tests.
    code = queue.code().replace("tf.disable_v2_behavior()", "")
    with tf.Graph().as_default():
        exec(code, {"paths": write_files(tf, folder, files), "train": real.extend})
    return [int(record) for record in real]


@pytest.mark.parametrize("shuffle", [True, False])
def test_queue_with_one_reader_and_a_slow_trainer(tf, tmp_path, shuffle):
    files = [9, 12, 8]
    queue = Queue(
        min_after_dequeue=6,
        capacity=20,
        batch_size=12,
        epochs=2,
        shuffle=shuffle,
        shuffle_files=True,
        allow_smaller_final_batch=True,
    )
    assert queue.why_inexact is None
    assert queue.deliver(files).records.tolist() == real_queue_order(tf, tmp_path, queue, files)


def test_racing_readers_deliver_the_same_records(tf, tmp_path):
    files = [10, 10, 10]
    queue = Queue(min_after_dequeue=6, capacity=20, batch_size=5, readers=3, trainer="eager")
    assert sorted(queue.deliver(files).records) == sorted(real_queue_order(tf, tmp_path, queue, files))


def test_a_queue_that_takes_seconds_to_fill(tf, tmp_path):
    files = [10_300, 10_300]
    queue = Queue(min_after_dequeue=20_000, capacity=20_384, batch_size=4096, shuffle_files=True)
    assert queue.deliver(files).records.tolist() == real_queue_order(tf, tmp_path, queue, files)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"ops": chain("files().shuffle(5000,seed=3)"), "train": chain("skip(900).batch(64).shuffle(9,seed=1)")},
        {"ops": chain("list_files(seed=2).repeat().interleave(3,7).shuffle(700,seed=3).batch(50)"), "max_batches": 200},
    ],
)
def test_a_chain_on_thousands_of_records(tf, tmp_path, settings):
    files, loader, real = [2000, 1500, 0, 2500], TfChain(epochs=2, **settings), []
    names = {"paths": write_files(tf, tmp_path, files), "train": lambda batch: real.extend(batch.numpy())}
    exec(loader.code(files), names)
    assert loader.deliver(files).records.tolist() == [int(record) for record in real]


def csv_of(records):
    return "".join(["id,label\r\n", *(f"{record},{'ab'[record % 2]}\r\n" for record in records)]).encode()


def cifar_of(records):
    return b"".join(bytes([record % 10]) + random.Random(record).randbytes(3072) for record in records)


def tfrecords_of(records):
    return b"".join(frame(str(record).encode()) for record in records)


def npy_of(records):
    np.save(saved := io.BytesIO(), np.array(records))
    return saved.getvalue()


def uploaded(folder, suffix, make):
    contents = {str(folder / f"{number}{suffix}"): make(records) for number, records in enumerate(numbered([9, 12]))}
    for path, content in contents.items():
        Path(path).write_bytes(content)
    return list(contents), open_uploads([(Path(path).name, content) for path, content in contents.items()]).files


KINDS = {
    ".txt": lambda records: "".join(f"line {record}\n" for record in records).encode(),
    ".csv": csv_of,
    ".csv.gz": lambda records: gzip.compress(csv_of(records)),
    ".bin": cifar_of,
    ".bin.gz": lambda records: gzip.compress(cifar_of(records)),
    ".tfrecord": tfrecords_of,
    ".tfrecord.gz": lambda records: gzip.compress(tfrecords_of(records)),
    ".tfrecord.z": lambda records: zlib.compress(tfrecords_of(records)),
}


@pytest.mark.parametrize("suffix", KINDS)
def test_the_code_reads_and_rewrites_each_kind_of_file(tf, tmp_path, suffix):
    paths, files = uploaded(tmp_path, suffix, KINDS[suffix])
    reader, records = FileFormat.of(files), [example.raw for file in files for example in file.examples]
    assert len(records) == 21
    for loader in (
        TfData(buffer_size=4, cycle_length=2),
        TfChain(ops=chain("files().batch(4)")),
        TfChain(ops=chain("list_files(shuffle=false).batch(2).interleave(1).batch(4)")),
        Queue(min_after_dequeue=2, capacity=9, batch_size=7),
    ):
        real, code = [], loader.code([9, 12], reader).replace("tf.disable_v2_behavior()", "")
        if (suffix, loader.name) == (".csv.gz", "queue"):
            assert code.startswith("# Unpack")
            continue
        with tf.Graph().as_default() if isinstance(loader, Queue) else nullcontext():
            exec(code, {"paths": paths, "train": lambda batch, real=real: real.extend(np.array(batch, object))})
        assert real == [records[number] for number in loader.deliver([9, 12]).records]

    exec(reader.shuffle_once(), {"paths": paths})
    copies = open_uploads([(Path(path).name, Path(f"{path}.shuffled").read_bytes()) for path in paths]).files
    rewritten = [example.raw for file in copies for example in file.examples]
    assert FileFormat.of(copies) == reader
    assert sorted(rewritten) == sorted(records)
    assert rewritten != records


@pytest.mark.parametrize("suffix", [".csv", ".csv.gz", ".bin.gz", ".tfrecord.gz"])
def test_the_stages_code_reads_the_viewers_files_and_its_own_stand_ins(tf, tmp_path, monkeypatch, capsys, suffix):
    monkeypatch.chdir(tmp_path)
    paths, files = uploaded(tmp_path, suffix, KINDS[suffix])
    code, real = stage(ChainScenario(files=(9, 12), data="own", ops=chain("files().batch(21)")), files)["code"], []
    shown, runnable, prints = code["text"], code["download"], code["prints"]
    exec(shown, {"tf": tf, "paths": paths, "train": lambda batch: real.extend(batch.numpy())})
    assert real == [example.raw for file in files for example in file.examples]
    exec(runnable, {})
    assert capsys.readouterr().out.strip() == prints


@pytest.mark.parametrize(
    ("suffix", "make"),
    [
        (".npy", npy_of),
        (".csv", lambda records: csv_of(records).decode().encode("utf-16")),
        (".csv", lambda records: csv_of(records) + b'"two\r\nlines",a\r\n'),
        (".json", lambda records: json.dumps([{"id": record, "label": record % 2} for record in records]).encode()),
        (".tfrecord", lambda records: KINDS[".tfrecord.gz" if records[0] else ".tfrecord"](records)),
    ],
)
def test_code_that_cannot_read_the_files_as_they_are_says_so_first(tmp_path, suffix, make):
    reader = FileFormat.of(uploaded(tmp_path, suffix, make)[1])
    for code in TfData().code([9], reader), Queue().code([9], reader), reader.shuffle_once():
        assert "# This code can't read your files as they are." in code[:100]


def numbered(files):
    return [range(sum(files[:number]), sum(files[: number + 1])) for number in range(len(files))]


RANKS = """
import json, multiprocessing, sys, tempfile
from pathlib import Path
import torch
import torch.distributed as dist

def main(rank, store):
    dist.init_process_group("gloo", store, world_size={ranks}, rank=rank)
    got = []
    names = dict(dataset=range({total}), paths={paths}, read=iter, crop=lambda record, offsets: record)
    names["labels"] = torch.tensor([file for file, path in enumerate({paths}) for _ in path])
    exec({code!r}, names | dict(train=lambda batch: got.extend(batch.tolist()), evaluate=len))
    Path({folder!r}, f"{{rank}}.json").write_text(json.dumps(got))
    dist.barrier()

store = Path(tempfile.mkdtemp(), "store").as_uri()
ranks = [multiprocessing.Process(target=main, args=(rank, store)) for rank in range({ranks})]
for process in ranks:
    process.start()
for process in ranks:
    process.join()
sys.exit(any(process.exitcode for process in ranks))
"""


@pytest.fixture(scope="module")
def forker(torch):
    with forking("torch") as process:
        yield process


@pytest.mark.parametrize("case", range(FIRST_SEED, FIRST_SEED + 12))
def test_pytorch_with_real_workers_and_ranks(forker, tmp_path, case):
    files = [130, 70, 0, 111, 90]
    loader = Torch.of(draw_setup(case, split_seed=case, prepared=False)) if case % 12 else Torch(epochs=2)
    loader = loader.changed(batch_size=16, weights=(1, 2, 1, 5, 0.5))
    words = {"ranks": loader.world_size, "total": sum(files), "paths": numbered(files), "folder": str(tmp_path)}
    _, (_, err, _, status) = start(forker, RANKS.format(code=loader.code(files), **words), tmp_path)
    until(status.read_text)
    assert status.read_text() == "0", err.read_text()
    table = loader.deliver(files).table
    for rank in range(loader.world_size):
        real = json.loads((tmp_path / f"{rank}.json").read_text())
        assert table.record[(table.rank == rank) & (table.split == 0)].tolist() == real


def random_files(chance):
    return [chance.randint(1, 60) for _ in range(chance.randint(1, 6))]


@pytest.fixture
def parquet(torch, tmp_path, monkeypatch):
    """Return a function that writes Parquet files. `datasets` is kept from the network and from its usual cache."""
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")

    def write(files):
        paths = [str(tmp_path / f"{number}.parquet") for number in range(len(files))]
        for path, records in zip(paths, numbered(files), strict=True):
            pd.DataFrame({"id": records}).to_parquet(path)
        return paths

    return write


@pytest.mark.parametrize("case", range(FIRST_SEED, FIRST_SEED + 6))
def test_hugging_face(parquet, case):
    chance, real = random.Random(case), []
    files = random_files(chance)
    sizes = {"buffer_size": chance.choice([1, 7, 50, 1000]), "max_buffer_input_shards": chance.randint(1, 4)}
    loader = HuggingFace(seed=chance.randrange(2**32), epochs=2, batch_size=8, **sizes)
    exec(loader.code(), {"paths": parquet(files), "train": lambda batch: real.extend(batch["id"])})
    assert loader.deliver(files).records.tolist() == real


def test_hugging_face_fails_on_an_empty_file_and_so_does_the_lab(parquet):
    with pytest.raises(ValueError, match="BatchSize"):
        exec(HuggingFace().code(), {"paths": parquet([5, 0, 5]), "train": len})
    with pytest.raises(InputError, match="empty"):
        HuggingFace().deliver([5, 0, 5])


def write_tars(folder, files):
    paths = [str(folder / f"{number}.tar") for number in range(len(files))]
    for path, records in zip(paths, numbered(files), strict=True):
        with tarfile.open(path, "w") as archive:
            for record in records:
                archive.addfile(tarfile.TarInfo(f"{record}.txt"), io.BytesIO())
    return paths


@pytest.mark.parametrize("case", range(FIRST_SEED, FIRST_SEED + 6))
def test_webdataset(torch, tmp_path, case):
    chance, real = random.Random(case), []
    files = random_files(chance)
    sizes = {name: chance.choice([2, 7, 50, 1000]) for name in ("bufsize", "initial", "shardshuffle")}
    loader = WebDataset(seed=chance.randrange(2**32), epochs=2, detshuffle=bool(case % 2), **sizes)
    exec(loader.code(), {"paths": write_tars(tmp_path, files), "train": real.extend})
    assert loader.deliver(files).records.tolist() == [int(sample["__key__"]) for sample in real]

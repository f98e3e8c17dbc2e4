"""Real loaders of the four libraries, sound and broken, get the right findings."""

import io
import json
import tarfile
from functools import partial

import numpy as np
import pytest

from pipeline_sim import audit
from tests.conformance.forking import forking, start, until
from tests.support import ROOT

COUNT = 600
IDS = np.arange(COUNT)
LABELS = IDS // 100


def faults(report):
    return [finding.kind for finding, _ in report.findings if not finding.slight]


@pytest.fixture
def dataset(torch):
    torch.manual_seed(0)
    return torch.utils.data.TensorDataset(torch.rand(COUNT, 3, 4, 4), torch.tensor(LABELS), torch.tensor(IDS))


def test_dataloader(torch, dataset):
    loader = torch.utils.data.DataLoader
    sound = audit(loader(dataset, 32, shuffle=True, drop_last=True), ids=2, labels=1)
    assert (sound.ok, sound.grade, sound.missing) == (True, "well", COUNT % 32)
    assert faults(audit(loader(dataset, 32), labels=1)) == ["frozen_order", "weak_mixing"]


def test_indices_and_labels_are_found_behind_augmentation(torch):
    class Noisy(torch.utils.data.Dataset):
        def __len__(self):
            return COUNT

        def __getitem__(self, index):
            return torch.rand(8), index // 100

    report = audit(torch.utils.data.DataLoader(Noisy(), 32))
    assert (report.grade, report.missing, faults(report)) == ("poorly", 0, ["frozen_order", "weak_mixing"])


@pytest.mark.parametrize("sets_epoch", [True, False])
def test_the_logs_of_two_ranks_join(torch, dataset, cli, tmp_path, sets_epoch):
    for rank in range(2):
        sampler = torch.utils.data.DistributedSampler(dataset, 2, rank)
        options = {"before_epoch": sampler.set_epoch} if sets_epoch else {}
        loader = torch.utils.data.DataLoader(dataset, 32, sampler=sampler)
        assert audit(loader, ids=2, labels=1, rank=rank, log=tmp_path / f"{rank}.csv", **options).ok == sets_epoch
    got = json.loads(cli("audit", *tmp_path.glob("*.csv"), "--records", COUNT, "--json").out)
    assert (got["verdict"], got["missing"], got["duplicates"]) == ("sound" if sets_epoch else "unknown", 0, 0)


class Augmented:
    def __init__(self, count=COUNT, encode=int):
        self.count, self.encode = count, encode

    def __len__(self):
        return self.count

    def __getitem__(self, index):
        return np.random.default_rng().random(8), self.encode(index * 6 // self.count)


def test_loaders_get_their_verdict_with_no_arguments_and_their_logs_agree(torch, dataset, cli, tmp_path):
    data = torch.utils.data
    loader, noisy = partial(data.DataLoader, batch_size=32), Augmented()
    mixed, equal = partial(loader, shuffle=True), data.TensorDataset(torch.tensor(IDS % 7), torch.tensor(LABELS))
    five = data.TensorDataset(*(torch.rand(COUNT, 6) for _ in range(5)))
    cases = {
        "sorted one-hot labels": ("faulty", loader(Augmented(encode=lambda label: np.eye(6)[label]))),
        "a leak": ("faulty", mixed(data.Subset(noisy, IDS[IDS % 4 > 0])), loader(data.Subset(noisy, IDS[::3]))),
        "an empty validation set": ("unknown", mixed(noisy), []),
        "weighted": ("sound", loader(noisy, sampler=data.WeightedRandomSampler(LABELS + 1.0, COUNT))),
        "equal rows": ("sound", mixed(equal)),
        "five tensors": ("sound", mixed(five)),
        "rows of tokens": ("sound", mixed([[row, row + 1, 7, 8] for row in range(COUNT)])),
        "a test set with indices of its own": ("sound", mixed(Augmented(900)), loader(data.Subset(dataset, IDS[::3]))),
        "one rank's share": ("unknown", loader(noisy, sampler=data.DistributedSampler(noisy, 2, 0))),
    }
    for place, (name, (verdict, train, *held_out)) in enumerate(cases.items()):
        report = audit(train, validation=next(iter(held_out), None), log=(log := tmp_path / f"{place}.csv"))
        assert report.verdict == verdict, (name, report)
        assert cli("audit", log).out == f"{report}\n", name
    assert not hasattr(data.DataLoader.__init__, "__wrapped__")


def test_a_loader_that_accelerate_has_prepared(torch, dataset):
    prepare = pytest.importorskip("accelerate.data_loader").prepare_data_loader
    loader = torch.utils.data.DataLoader(dataset, 32, shuffle=True)
    assert audit(prepare(loader, num_processes=2, process_index=1, rng_types=[])).verdict == "sound"


def test_a_py_dataset_and_a_dataset_that_repeats(tf):
    keras = pytest.importorskip("keras")

    class Batches(keras.utils.PyDataset):
        generator, order = np.random.default_rng(0), IDS

        def __len__(self):
            return COUNT // 30

        def __getitem__(self, index):
            rows = self.order[index * 30 :][:30]
            return rows / 7, LABELS[rows]

        def on_epoch_end(self):
            self.order = self.generator.permutation(COUNT)

    repeated = tf.data.Dataset.from_tensor_slices((IDS / 7, LABELS)).shuffle(COUNT, seed=1).repeat(3).batch(32)
    assert [audit(each).verdict for each in (Batches(), repeated)] == ["sound", "sound"]


@pytest.mark.usefixtures("torch")
def test_workers_that_each_read_everything(tmp_path):
    program = """
import pipeline_sim, torch

class Records(torch.utils.data.IterableDataset):
    def __iter__(self):
        return iter(range(50))

print(pipeline_sim.audit(torch.utils.data.DataLoader(Records(), 8, num_workers=2), epochs=1))
"""
    with forking("torch") as forker:
        _, (out, err, _, status) = start(forker, f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{program}", tmp_path)
        until(status.read_text)
    assert "50 of them up to 2 times" in out.read_text(), err.read_text()


def test_tf_data(tf):
    data = tf.data.Dataset.from_tensor_slices((IDS.astype(str), LABELS))
    mixed = data.shuffle(COUNT, seed=1)
    assert (faults(sound := audit(mixed.batch(32))), sound.grade) == ([], "well")
    assert faults(audit(mixed.cache().batch(32), ids=0)) == ["frozen_order"]
    assert faults(audit(data.batch(30).shuffle(99, seed=1), ids=0)) == ["frozen_batches", "weak_mixing"]
    assert faults(audit(mixed.skip(99).batch(32), validation=mixed.take(99).batch(32))) == ["leak"]
    assert faults(audit(mixed.repeat().batch(32), max_batches=50)) == []
    assert faults(audit(data.repeat().shuffle(5000, seed=1).batch(32), max_batches=200)) == ["early_repeats"]


@pytest.mark.usefixtures("torch")
def test_hugging_face():
    datasets = pytest.importorskip("datasets")
    data = datasets.Dataset.from_dict({"id": IDS, "label": LABELS}).to_iterable_dataset()
    mixed = data.shuffle(seed=1, buffer_size=COUNT).batch(32)
    assert faults(audit(mixed, ids="id", before_epoch=mixed.set_epoch)) == []
    assert audit(data.shuffle(seed=1, buffer_size=COUNT).batch(32)).verdict == "unknown"  # set_epoch may be called
    assert faults(audit(mixed, before_epoch=lambda epoch: None)) == ["frozen_order"]
    assert faults(audit(data.shuffle(seed=1, buffer_size=20), epochs=1)) == ["weak_mixing"]


@pytest.mark.usefixtures("torch")
def test_webdataset(tmp_path):
    wds = pytest.importorskip("webdataset")
    with tarfile.open(path := str(tmp_path / "0.tar"), "w") as archive:
        for number, label in enumerate(LABELS):
            member = tarfile.TarInfo(f"{number}.cls")
            member.size = 1
            archive.addfile(member, io.BytesIO(b"%d" % label))

    def loader(shuffle):
        return (
            wds.WebDataset([path], shardshuffle=False).compose(shuffle).decode().to_tuple("__key__", "cls").batched(32)
        )

    assert faults(audit(loader(wds.detshuffle(COUNT, initial=COUNT)), ids=0, records=COUNT)) == []
    assert faults(audit(loader(wds.shuffle(20, seed=1)))) == ["frozen_order", "weak_mixing"]

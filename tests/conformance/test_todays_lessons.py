"""The PyTorch and tf.data lessons on their real libraries: each listing, and every run that the text draws on."""

import json

import pytest

from pipeline_sim.engine import simulate
from pipeline_sim.layout.index_map import cifar_picture
from pipeline_sim.lessons.experiment import Reference
from tests.conformance import test_tf_data, test_torch
from tests.conformance.forking import start, until
from tests.lessons.examples import COURSE

check, forker = test_tf_data.check, test_torch.forker  # their fixtures

# A listing's loaders start real workers, so it runs in a process of its own, once for each rank.
AROUND_A_LISTING = """
import itertools, json, time
from torch.utils.data import get_worker_info

FILES, RANKS, SLOW, CODE = json.loads({!r})
starts = [0, *itertools.accumulate(FILES)]
paths = list(range(len(FILES)))

def read(path):
    return range(starts[path], starts[path + 1])

class Images:
    def __len__(self):
        return starts[-1]

    def __getitem__(self, index):
        if get_worker_info() and get_worker_info().id == SLOW:
            time.sleep(0.2)
        return index

dataset, ranks = Images(), []
for rank in range(RANKS):
    got = []
    train = got.append
    exec(CODE)
    ranks.append([batch.tolist() for batch in got or loader])
print(json.dumps(ranks))
"""


def parts(bench):
    return {
        f"{name}-{number}": part
        for name, lesson in COURSE.lessons.items()
        for number, part in lesson.parts.items()
        if part.experiment.bench.name == bench
    }


def each(found):
    return pytest.mark.parametrize("part", found.values(), ids=found)


def listings(bench):
    return each({name: part for name, part in parts(bench).items() if part.code})


def scenarios(part):
    changes = [{}, *part.experiment.runs.values(), getattr(part, "solution", {})]
    return dict.fromkeys(part.experiment.changed(change).result().scenario for change in changes)


def says(part, reference):
    return part.experiment.value(Reference.parse(reference))


@listings("torch")
def test_a_dataloader_listing_gives_the_stages_batches(forker, tmp_path, part):
    scenario = part.experiment.result().scenario
    given = json.dumps([scenario.files, scenario.world_size, scenario.slow_worker, part.code])
    _, (out, err, _, status) = start(forker, AROUND_A_LISTING.format(given), tmp_path)
    until(status.read_text)
    assert status.read_text() == "0", err.read_text()
    assert json.loads(out.read_text()) == [
        [batch for epoch in rank for batch in epoch] for rank in simulate(scenario).ranks
    ]


DRAWS_FROM_TORCH = """
import json, random, numpy, torch

class Cropped:
    def __len__(self):
        return 8

    def __getitem__(self, index):
        return index, torch.rand(1).item(), numpy.random.rand(), random.random()

def epochs(workers):
    torch.manual_seed(1)
    loader = torch.utils.data.DataLoader(Cropped(), batch_size=4, shuffle=True, num_workers=workers)
    return [[[column.tolist() for column in batch] for batch in loader] for _ in range(2)]

print(json.dumps([epochs(0), epochs(2)]))
"""


def test_what_the_lesson_on_samplers_says_of_random_crops(forker, tmp_path):
    _, (out, err, _, status) = start(forker, DRAWS_FROM_TORCH, tmp_path)
    until(status.read_text)
    assert status.read_text() == "0", err.read_text()
    runs = json.loads(out.read_text())
    alone, helped = ([[batch[0] for batch in epoch] for epoch in run] for run in runs)
    assert (alone[0] == helped[0], alone[1] == helped[1]) == (True, False)
    for generator in 1, 2, 3:
        assert len({batch[generator][0] for epoch in runs[1] for batch in epoch}) == 4


@each(parts("torch"))
def test_every_dataloader_run(forker, tmp_path_factory, part):
    for scenario in scenarios(part):
        assert not scenario.doubts()
        test_torch.check(forker, scenario, tmp_path_factory.mktemp("run"))


@listings("tf.data")
def test_a_chain_listing_gives_the_stages_batches(tf, part):
    scenario = part.experiment.result().scenario
    exec(part.code, made := {"images": list(range(scenario.total))})
    loops = {"train": "train_ds", "validation": "val_ds"} if "val_ds" in made else {"train": "dataset"}
    assert simulate(scenario).epochs == [
        {branch: [batch.numpy().tolist() for batch in made[name]] for branch, name in loops.items()}
        for _ in range(scenario.epochs)
    ]


@each(parts("tf.data"))
def test_every_chain_run(check, part):
    for scenario in scenarios(part):
        assert not check(scenario).doubts


def test_permute_view_and_contiguous(torch):
    lesson, flat = COURSE.lessons["views"], torch.arange(3072)
    first, second = lesson.predictions
    exec(first.code, made := {"flat": flat})
    x = made["x"]
    assert (x.data_ptr(), x.is_contiguous()) == (flat.data_ptr(), False)
    strides = [str(list(tensor.stride())) for tensor in (x, flat.reshape(3, 32, 32), x.contiguous())]
    assert strides == [says(first, f"{run}strides") for run in ("", "before.", "copied.")]
    with pytest.raises(RuntimeError, match="view size is not compatible"):
        exec(second.code, {"flat": flat})
    assert eval(f"x.{says(second, 'rows.then')}").data_ptr() == flat.data_ptr()
    for steps in says(second, "reshaped.then"), lesson.challenge.solution["then"]:
        row = eval(f"x.{steps}")
        assert (row.tolist(), row.data_ptr() == flat.data_ptr()) == (cifar_picture().ravel().tolist(), False)

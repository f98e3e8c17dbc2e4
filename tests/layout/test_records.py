import io

import numpy as np
import pytest
from PIL import Image

from pipeline_sim.errors import InputError
from pipeline_sim.formats import samples
from pipeline_sim.formats.opening import open_uploads
from pipeline_sim.layout import packing, walk
from pipeline_sim.layout.cifar_records import CifarRecords
from pipeline_sim.layout.libraries import TENSORFLOW
from pipeline_sim.layout.mistakes import mistakes


def uploaded(name, content):
    (file,) = open_uploads([(name, content)]).files
    return file


def png(mode, size, colour):
    output = io.BytesIO()
    Image.new(mode, size, colour).save(output, "PNG")
    return output.getvalue()


def test_twelve_numbers_can_be_read_at_each_step():
    previews = [step.preview() for _, step in walk.twelve_numbers(TENSORFLOW).steps]
    assert previews[1] == "[[[1,2,3],[4,5,6]],[[7,8,9],[10,11,12]]]"
    assert previews[3] == "[[[1,5,9],[2,6,10]],[[3,7,11],[4,8,12]]]"


@pytest.mark.parametrize(
    "file", [samples.cifar10(), samples.cifar100(), samples.tfrecord()], ids=lambda file: file.name
)
def test_the_batch_holds_the_chosen_picture_and_those_after_it(file):
    scene = walk.one_batch(CifarRecords(file, 18), TENSORFLOW)
    assert np.array_equal(scene.values[scene.channels_last], [file.examples[at].picture for at in (18, 19, 0, 1)])


@pytest.mark.parametrize(
    ("mode", "colour", "planes"),
    [("L", 7, [7, 7, 7]), ("RGB", (1, 2, 3), [1, 2, 3]), ("RGBA", (4, 5, 6, 9), [4, 5, 6])],
)
def test_any_picture_becomes_a_cifar_record(mode, colour, planes):
    records = CifarRecords(uploaded("a.png", png(mode, (50, 7), colour)), 0)
    assert records.converted
    assert list(records.record(0)) == [0, *np.repeat(planes, 1024)]
    assert all(len(mistake.shown()) == 10 and mistake.shown()[0] == 0 for mistake in mistakes(records))


def test_records_without_a_picture_are_refused_by_name():
    with pytest.raises(InputError, match=r"Record 0 of 'a.txt' holds no picture"):
        CifarRecords(uploaded("a.txt", b"hello\n"), 0)
    with pytest.raises(InputError, match="no record 20: its records count from 0 to 19"):
        CifarRecords(samples.cifar10(), 20)


@pytest.mark.parametrize("chosen", [0, 9, 19])
def test_only_a_wrong_record_size_spoils_labels(chosen):
    for mistake in mistakes(CifarRecords(samples.cifar10(), chosen)):
        assert mistake.featured() in mistake.shown()
        assert all(map(mistake.label_is_right, mistake.shown())) != mistake.drifts


def test_the_download_stops_at_its_limits(monkeypatch):
    def count():
        return len(uploaded("a.tfrecord", packing.saved(samples.cifar10(), packing.Packing())).examples)

    assert count() == 20
    monkeypatch.setattr(packing, "MOST_SAVED", 5)
    assert count() == 5
    monkeypatch.setattr(packing, "MOST_SAVED_BYTES", 2 * 3072)
    assert count() == 2

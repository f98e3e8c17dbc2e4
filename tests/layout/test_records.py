import io

import numpy as np
import pytest
from PIL import Image

from pipeline_sim.core.errors import InputError
from pipeline_sim.formats import samples
from pipeline_sim.formats.opening import open_uploads
from pipeline_sim.layout import packing, walk
from pipeline_sim.layout.cifar_records import CifarRecords
from pipeline_sim.layout.dialects import TENSORFLOW
from pipeline_sim.layout.mistakes import mistakes
from pipeline_sim.ui.layout.own_file import follow
from pipeline_sim.web.layout import payloads
from tests.formats.makers import PHOTOS, label_names, saved, tfrecord, zipped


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
    [("L", 7, [7, 7, 7]), ("RGB", (1, 2, 3), [1, 2, 3]), ("RGBA", (0, 0, 0, 0), [255] * 3)],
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


def test_the_download_says_what_it_leaves_out(monkeypatch):
    def download(file, most_mb=200):
        made = packing.packed(file, packing.Packing(), most_mb)
        return len(uploaded("a.tfrecord", made.content).examples), " ".join(map(str, made.report))

    assert download(samples.cifar10()) == (20, "The download holds 20 of the 20 records.")
    count, report = download(uploaded("a", tfrecord({"image": [saved(PHOTOS[0])]}, {"label": [1]})))
    assert (count, "no sound picture: 1" in report) == (1, True)
    monkeypatch.setattr(packing, "MOST_SAVED", 5)
    for most_mb, expected in (200, 5), (0.0093, 2):  # the third record ends after byte 9,300, but before 0.0093 MiB
        count, report = download(samples.cifar10(), most_mb)
        assert count == expected
        assert f"holds {expected} of the 20 records. It stops at" in report


def test_class_names_survive_the_download_and_the_next_upload():
    folders = uploaded("a.zip", zipped({"猫/1.png": saved(PHOTOS[0]), "ship/1.png": saved(PHOTOS[1])}))
    for file, names in (samples.cifar10(), ["3 cat", "8 ship"]), (folders, ["0 ship", "1 猫"]):
        for _ in range(2):
            file = uploaded("a.tfrecord", packing.packed(file, packing.Packing()).content)
            assert label_names(file)[:2] == names


@pytest.mark.parametrize(
    ("label", "shown"), [(7, "7"), (300, "300 (stored here as 44)"), (b"cat", "cat (stored here as 0)")]
)
def test_the_label_is_the_users_own(label, shown):
    assert CifarRecords(uploaded("a", tfrecord({"image": [saved(PHOTOS[0])], "label": [label]})), 0).label(0) == shown


@pytest.mark.parametrize("picture", [PHOTOS[7], np.full((4, 4, 1), ord("a"), np.uint8)])
def test_pixels_are_never_printed_as_text(picture):
    groups = payloads.tfrecord_payload(picture, packing.round_trip(picture, 1, "raw"))["groups"]
    assert [group["meaning"] for group in groups if group["title"] == "img_raw"] == [f"bytes[{picture.size}]"]


A, B, ONE_PHOTO, TWO_PHOTOS = ("a.bin", 20, 1), ("b.bin", 20, 2), ("pictures", 1, 0), ("pictures", 2, 0)


@pytest.mark.parametrize(
    ("before", "now", "chosen", "shown"),
    [
        ([A], [A, B], (0, 5), (1, 0)),
        ([A], [("a.bin", 20, 3)], (0, 5), (0, 0)),
        ([A], [("a.bin", 20, 3), A], (0, 5), (0, 0)),
        ([A], [A, A], (0, 5), (1, 0)),
        ([ONE_PHOTO], [A, ONE_PHOTO], (0, 0), (0, 0)),
        ([A, ONE_PHOTO], [A, TWO_PHOTOS], (0, 5), (1, 1)),
        ([A, B], [B], (1, 5), (0, 5)),
        ([A, B], [A], (1, 5), (0, 0)),
        ([], [A, B], (1, 5), (1, 5)),
        ([], [A], (1, 5), (0, 0)),
    ],
)
def test_the_choice_follows_what_was_just_added(before, now, chosen, shown):
    assert follow(before, now, *chosen) == shown

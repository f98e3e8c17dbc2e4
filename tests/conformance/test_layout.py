"""Every line of TensorFlow that /layout shows is run, and must give what the page draws."""

from pathlib import Path

import numpy as np
import pytest

from pipeline_sim.formats import samples
from pipeline_sim.formats.pictures import encode_picture
from pipeline_sim.layout import walk
from pipeline_sim.layout.cifar_records import CifarRecords
from pipeline_sim.layout.index_map import arranged
from pipeline_sim.layout.mistakes import mistakes
from pipeline_sim.layout.packing import Packing, round_trip, saved
from pipeline_sim.layout.shapes import fit_shape, spellings
from pipeline_sim.paths import SAMPLE_DATA

BOTH = pytest.mark.parametrize("file", [samples.cifar10(), samples.cifar100()], ids=lambda file: file.name)
PACKINGS = pytest.mark.parametrize(
    "packing",
    [Packing(), Packing(5, 9, 1), Packing(40, 3, 4), Packing(8, 6, 4, "PNG"), Packing(1, 1, 1, "PNG")]
    + [Packing(channels=channels, storage="JPEG") for channels in (1, 4)],
    ids=str,
)


def run(tf, code, variables, *, path=None, times=1, **names):
    """Run code in a new graph, and return the variables' values, `times` over."""
    with tf.Graph().as_default(), tf.Session() as session:
        if path:
            names["queue"] = names["filename_queue"] = tf.train.string_input_producer([str(path)], shuffle=False)
        names |= {"tf": tf, "Path": Path}
        exec(code, names)
        wanted = [tf.convert_to_tensor(names[variable]) for variable in variables]
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(session, coordinator)
        try:
            return [session.run(wanted) for _ in range(times)]
        finally:
            coordinator.request_stop()
            coordinator.join(threads)


def check(tf, steps, **options):
    for count, step in enumerate(steps, 1):
        [[got]] = run(tf, "\n".join(earlier.code for earlier in steps[:count]), [step.variable], **options)
        if step.variable in ("payload", "value") and "picture" in options:
            # Protobuf may write a map's entries in any order.
            assert tf.train.Example.FromString(got) == tf.train.Example.FromString(step.result)
            assert len(got) == len(step.result)
        elif step.variable == "record":
            assert (got[:12], len(got)) == (step.result[:12], len(step.result))
        elif isinstance(step.result, bytes):
            assert got == step.result
        else:
            np.testing.assert_array_equal(got, step.result, strict=True)


def test_twelve_numbers(tf):
    check(tf, [step for _, step in walk.twelve_numbers().steps])


@BOTH
def test_from_record_to_batch(tf, file):
    records = CifarRecords(file, 0)
    steps = [step for _, step in walk.one_record(records).steps + walk.one_batch(records).steps]
    check(tf, steps, path=SAMPLE_DATA / file.name)


@BOTH
def test_each_mistake_raises_nothing_and_gives_the_pictures_and_labels_shown(tf, file):
    for mistake in mistakes(CifarRecords(file, 19)):
        for recipe in (mistake.right, mistake.recipe):
            path = SAMPLE_DATA / mistake.records.file.name
            read = run(tf, "\n".join(recipe.code()), ["label", "image"], path=path, times=mistake.shown().stop)
            for index in mistake.shown():
                cut = np.frombuffer(mistake.cut(recipe, index), np.uint8)
                assert read[index][0] == cut[recipe.label_at]
                assert np.array_equal(read[index][1], cut[recipe.index_map()])


@pytest.mark.parametrize(
    ("shape", "perm"),
    [
        ((-1,), ()),
        ((3, -1, 32), (2, 1, 0)),
        ((3, 16, 2, 16, 2), (2, 4, 1, 3, 0)),
        ((3, 1, *[2] * 10), (*range(11, -1, -1),)),
    ],
)
def test_playground(tf, shape, perm):
    [[got]] = run(tf, spellings(shape, perm)["TensorFlow"], ["x"], flat=np.arange(3072))
    assert np.array_equal(got, arranged(fit_shape(shape, 3072), perm))


@PACKINGS
def test_round_trip(tf, packing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    picture = packing.fit(samples.cifar10().examples[1].picture)
    if packing.storage != "raw":
        Path(f"picture.{packing.storage.lower()}").write_bytes(encode_picture(picture, packing.storage))
    trip = round_trip(picture, 8, packing.storage)
    check(tf, [step for _, step in trip.writing + trip.reading], picture=picture)


@PACKINGS
def test_the_code_shown_reads_the_download(tf, packing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = samples.cifar10()
    Path("pictures.tfrecord").write_bytes(saved(file, packing))
    trips = [round_trip(packing.fit(example.picture), example.label, packing.storage) for example in file.examples]
    code = "\n".join(step.code for _, step in trips[0].reading) + '\nlabel = parsed["label"]'
    read = run(tf, code, ["label", "image"], times=len(trips))
    assert [label for label, _ in read] == file.labels.tolist()
    assert np.array_equal([image for _, image in read], [trip.decoded for trip in trips])

"""Every line of code that /layout shows is run on its library, and must give what the page draws."""

import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.paths import SAMPLE_DATA
from pipeline_sim.formats import samples
from pipeline_sim.formats.pictures import encode_picture
from pipeline_sim.layout import walk
from pipeline_sim.layout.cifar_records import CifarRecords
from pipeline_sim.layout.dialects import NUMPY, TENSORFLOW, TORCH
from pipeline_sim.layout.index_map import strides
from pipeline_sim.layout.mistakes import OpenCvRecipe, mistakes
from pipeline_sim.layout.packing import Packing, packed, round_trip
from pipeline_sim.layout.playground import MOST_STEPS, outcomes
from tests.lessons.examples import COURSE

BOTH = pytest.mark.parametrize("file", [samples.cifar10(), samples.cifar100()], ids=lambda file: file.name)
PACKINGS = pytest.mark.parametrize(
    "packing",
    [Packing(), Packing(5, 9, 1), Packing(40, 3, 4), Packing(8, 6, 4, "PNG"), Packing(1, 1, 1, "PNG")]
    + [Packing(channels=channels, storage="JPEG") for channels in (1, 4)],
    ids=str,
)


def cifar_mistakes(file):
    return [each for each in mistakes(CifarRecords(file, 19)) if not isinstance(each.recipe, OpenCvRecipe)]


def run(tf, code, variables, *, path=None, times=1, **names):
    """Run code in a new graph, and return the variables' values, `times` over."""
    with tf.Graph().as_default(), tf.Session() as session:
        if path:
            names["queue"] = names["filename_queue"] = tf.train.string_input_producer([str(path)], shuffle=False)
        names["Path"] = Path
        exec(f"{TENSORFLOW.imports}\n{code}", names)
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
    check(tf, [step for _, step in walk.twelve_numbers(TENSORFLOW).steps])


@BOTH
def test_from_record_to_batch(tf, file):
    records = CifarRecords(file, 0)
    steps = [step for _, step in walk.one_record(records, TENSORFLOW).steps + walk.one_batch(records, TENSORFLOW).steps]
    check(tf, [step for step in steps if not step.only_in], path=SAMPLE_DATA / file.name)


@BOTH
def test_each_mistake_raises_nothing_and_gives_the_pictures_and_labels_shown(tf, file):
    for mistake in cifar_mistakes(file):
        for recipe in (mistake.right, mistake.recipe):
            path = SAMPLE_DATA / mistake.records.file.name
            read = run(
                tf, "\n".join(recipe.code(TENSORFLOW)), ["label", "image"], path=path, times=mistake.shown().stop
            )
            for index in mistake.shown():
                cut = np.frombuffer(mistake.cut(recipe, index), np.uint8)
                assert read[index][0] == cut[recipe.label_at]
                assert np.array_equal(read[index][1], cut[recipe.index_map()])


@pytest.fixture(params=[TORCH, NUMPY], ids=lambda library: library.title)
def eager(request):
    """A library that works each line out at once."""
    if request.param is TORCH:
        pytest.importorskip("torch")
    return request.param


def check_eagerly(library, scene, **names):
    exec(library.imports, names)
    for step in (step for _, step in scene.steps if step.only_in in (None, library)):
        exec(step.code, names)
        got = names[step.variable]
        if isinstance(step.result, bytes):
            assert got == step.result
        else:
            np.testing.assert_array_equal(np.asarray(got), step.result, strict=True)
    return names


@BOTH
def test_the_walk_in_pytorch_and_numpy(eager, file):
    names = check_eagerly(eager, walk.twelve_numbers(eager))
    assert np.shares_memory(np.asarray(names["image"]), np.asarray(names["flat"]))
    with (SAMPLE_DATA / file.name).open("rb") as opened:
        scenes = [walk.one_record(CifarRecords(file, index), eager) for index in range(5, 5 + walk.BATCH_SIZE)]
        images = [check_eagerly(eager, scene, file=opened)["image"] for scene in scenes]
    names = check_eagerly(eager, walk.one_batch(CifarRecords(file, 5), eager), images=images)
    if eager is TORCH:
        assert (names["batch"].shape, names["batch"].stride()) == ((4, 3, 32, 32), (3072, 1, 96, 3))


@pytest.mark.parametrize("library", [TENSORFLOW, TORCH, NUMPY], ids=lambda library: library.title)
def test_opencv_gives_the_picture_shown_and_the_fix_mends_it(library, tmp_path, monkeypatch):
    for module in "cv2", library.imports.split()[1]:
        pytest.importorskip(module)
    monkeypatch.chdir(tmp_path)
    Image.fromarray(picture := samples.cifar10().examples[1].picture).save("picture.png")
    [mistake] = [each for each in mistakes(CifarRecords(samples.cifar10(), 1)) if isinstance(each.recipe, OpenCvRecipe)]
    for recipe in mistake.recipe, mistake.right:
        exec("\n".join([library.imports, *recipe.code(library)]), names := {})
        assert np.array_equal(names["image"], np.frombuffer(mistake.cut(recipe, 1), np.uint8)[recipe.index_map()])
        assert np.array_equal(names["image"], picture) == recipe.converts


def test_the_lesson_on_colours_and_memory_format(torch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lesson, cv2 = COURSE.lessons["colours"], pytest.importorskip("cv2")
    first, second = lesson.predictions
    Image.fromarray(cat := samples.cifar10().examples[0].picture).save("cat.png")
    exec(first.code, {"cv2": cv2, "Image": Image})
    assert np.array_equal(Image.open("copy.png"), cat.transpose(2, 0, 1).ravel()[first.experiment.result()[-1].result])
    exec(second.code, names := {"torch": torch, "flat": torch.arange(3072.0)})
    x, drawn = names["x"], second.experiment.result()[-1].result
    assert (x.tolist(), x.stride()) == (drawn.tolist(), strides(drawn))
    convolution = torch.nn.Conv2d(3, 1, 3)
    assert convolution(x).shape == (1, 1, 30, 30)
    with pytest.raises(RuntimeError, match="to have 3 channels, but got 32"):
        convolution(x.permute(0, 2, 3, 1))
    solved = eval(f"flat.{lesson.challenge.experiment.settings['shape']}.{lesson.challenge.solution['then']}", names)
    assert (solved.tolist(), solved.stride()) == (x.tolist(), x.stride())


@BOTH
def test_the_mistakes_in_pytorch_and_numpy(eager, file):
    for mistake in cifar_mistakes(file):
        for recipe in (mistake.right, mistake.recipe):
            with (SAMPLE_DATA / mistake.records.file.name).open("rb") as opened:
                for index in range(mistake.shown().stop):
                    exec("\n".join([eager.imports, *recipe.code(eager)]), names := {"file": opened})
                    cut = np.frombuffer(mistake.cut(recipe, index), np.uint8)
                    assert int(names["label"]) == cut[recipe.label_at]
                    assert np.array_equal(names["image"], cut[recipe.index_map()])


def random_steps(chance, has_strides):
    """Return the text of some steps. Many of the shapes have axes of size 1, where the libraries differ."""
    steps, rank = [], 1
    for name in [
        "reshape",
        *chance.choices(["view", "reshape", "permute", "contiguous", "flip"], [3, 2, 5, 1, 1], k=MOST_STEPS - 1),
    ]:
        axes = chance.sample(range(rank), {"permute": rank, "flip": 1}.get(name, 0))
        if name == "contiguous" and rank == 4 and has_strides:
            name = "channels_last"
        if name in ("view", "reshape"):
            rank = chance.randint(1, 5)
            axes = [1] * rank
            for factor in (3, 32, 4, 8):
                axes[chance.randrange(rank)] *= factor
            if chance.random() < 0.3:
                axes[chance.randrange(rank)] = -1
        steps.append(f"{name}({', '.join(map(str, axes))})")
    return ".".join(steps)


def check_playground(library, flat, as_array, count):
    """Run seeded random steps line by line, and return the kinds of outcome that were met."""
    met = set()
    for seed in range(count):
        typed, names, before = random_steps(random.Random(seed), library.has_strides), {"flat": flat}, as_array(flat)
        exec(library.imports, names)
        for outcome in outcomes(typed, "", "", library):
            met.add("fails" if outcome.result is None else (outcome.name, outcome.moved))
            if outcome.result is None:
                with pytest.raises((RuntimeError, ValueError)) as raised:
                    exec(outcome.code, names)
                assert f"{raised.typename}: {raised.value}" == library.view_complaint, typed
                continue
            exec(outcome.code, names)
            x = as_array(names["x"])
            assert np.array_equal(x, outcome.result), typed
            assert outcome.moved != np.shares_memory(x, before), typed
            if library.has_strides:
                assert strides(outcome.result) == (names["x"].stride() if library is TORCH else strides(x)), typed
            before = x
    return met


def test_the_playground_has_the_real_strides_copies_and_complaint(eager):
    flat = pytest.importorskip("torch").arange(3072) if eager is TORCH else np.arange(3072)
    either = {(name, moved) for name in ("reshape", "contiguous", "channels_last") for moved in (True, False)}
    assert check_playground(eager, flat, np.asarray, 600) == {
        *either,
        ("view", False),
        ("flip", eager is TORCH),
        (eager.transpose_name, False),
        "fails",
    }


def test_in_tensorflow_only_transpose_and_reverse_move_bytes(tf):
    met = check_playground(TENSORFLOW, tf.range(3072), np.from_dlpack, 100)
    assert met == {
        ("transpose", True),
        ("flip", True),
        *((name, False) for name in ("transpose", "reshape", "view", "contiguous")),
    }


def test_tensorflow_takes_the_most_axes_that_the_playground_does(tf):
    done = list(outcomes("3,1" + ",2" * 10, str([*range(11, -1, -1)]), "", TENSORFLOW))
    [[got]] = run(tf, "\n".join(outcome.code for outcome in done), ["x"], flat=np.arange(3072))
    assert np.array_equal(got, done[-1].result)


NAMES = ("reshape", "view", "permute", "transpose", "swapaxes", "contiguous", "ascontiguousarray", "flip", "reverse")
ARGUMENTS = """
    |-1|[-1]|3, 32*32|(3, -1)|[3, 1024]|5, -1|-1, -1|shape=(3, -1)|size=(3, -1)|-1, copy=False|(3, -1), copy=False|
    0, 3|-1, 1|(1, 2)|dim0=1, dim1=2|1|[1]|4|1, 1|0, 2, 3, 1|(0, 2, 3, 1)|[0, -2, -1, 1]|[0, 1, 1, 2]|2, 1, 0|None|
    perm=[3, 2, 1, 0]|axes=(3, 2, 1, 0)|dims=(3, 2, 1, 0)|axis=[1]|memory_format=torch.channels_last
"""
# NumPy takes these, and they change nothing. The playground says that they are no steps of its own.
NO_STEPS = {"x.reshape(None)", "x.view()", "x.view(None)", "np.reshape(x, None)", "np.ascontiguousarray(x, None)"}


@pytest.mark.filterwarnings("ignore:The use of `x.T`")
@pytest.mark.parametrize("library", [TENSORFLOW, TORCH, NUMPY], ids=lambda library: library.title)
def test_typed_code_is_accepted_just_when_its_library_accepts_it(library):
    pytest.importorskip(library.imports.split()[1])
    exec(library.imports, names := {})
    module = library.imports.split()[-1]
    names["x"] = eval(
        f"{module}.reshape({library.spell('from_numpy', 'a')}, (2, 3, 16, 32))", names, {"a": np.arange(3072)}
    )
    lists = [each.strip() for each in ARGUMENTS.split("|")]
    calls = [f"x.{name}({each})" for name in NAMES for each in lists]
    calls += [f"{module}.{name}(x, {each})" for name in NAMES for each in lists]
    differing = []
    for code in [*calls, "x.T", "x[..., ::-1]", "x[:, ::-1]", "x[:, :, :, :, ::-1]"]:
        real = ours = None
        with suppress(Exception):
            real = np.asarray(eval(code, names)).tolist()
        with suppress(InputError):
            ours = [*outcomes("2, 3, 16, 32", "", code, library)][-1].result.tolist()
        if real != ours:
            differing.append(code)
    assert set(differing) <= NO_STEPS, "; ".join(differing)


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
    Path("pictures.tfrecord").write_bytes(packed(file, packing).content)
    trips = [round_trip(packing.fit(example.picture), example.label, packing.storage) for example in file.examples]
    code = "\n".join(step.code for _, step in trips[0].reading) + '\nlabel = parsed["label"]'
    read = run(tf, code, ["label", "image"], times=len(trips))
    assert [label for label, _ in read] == file.labels.tolist()
    assert np.array_equal([image for _, image in read], [trip.decoded for trip in trips])

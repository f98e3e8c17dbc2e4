"""The page's links, and what it says for them."""

from urllib.parse import parse_qsl

import pytest

from pipeline_sim.libraries.hugging_face import HuggingFace
from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.libraries.torch.loader import Torch
from pipeline_sim.libraries.webdataset import WebDataset
from pipeline_sim.shuffle import TfData
from pipeline_sim.shuffle.settings import SETTINGS, loader_of, values_of
from tests.pages import open_page

SHARED = {"batch_size": 128, "epochs": 2}


@pytest.mark.parametrize(
    ("query", "loader"),
    [
        ("preset=cifar", Queue(min_after_dequeue=20_000, capacity=20_384, shuffle_files=True, **SHARED)),
        ("preset=cifar_eval", Queue(shuffle=False, min_after_dequeue=4000, capacity=4384, batch_size=128)),
        (
            "preset=toy&a.trainer=eager",
            Queue(min_after_dequeue=4, capacity=10, trainer="eager", batch_size=8, epochs=2),
        ),
        ("preset=imagenet&batch_size=128", TfData(buffer_size=10_000, cycle_length=16, shuffle_files=True, **SHARED)),
        ("a=torch&a.drop_last=true&seed=9", Torch(drop_last=True, seed=9, **SHARED)),
        ("a=hf&a.buffer_size=50", HuggingFace(buffer_size=50, **SHARED)),
        ("a=webdataset&a.bufsize=7&a.detshuffle=1", WebDataset(bufsize=7, detshuffle=True, **SHARED)),
    ],
)
def test_links_keep_their_meaning(query, loader):
    values, problems = SETTINGS.read(dict(parse_qsl(query)))
    assert not problems
    assert loader_of(values, "a") == loader
    assert loader_of(SETTINGS.read(SETTINGS.write(values | values_of(loader, "b")))[0], "b") == loader


def said(app):
    return " ".join(each.value for each in (*app.markdown, *app.caption, *app.info, *app.warning)).replace("\\", "")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("preset=toy&view=sweep", "min_after_dequeue = 1, capacity = 25"),
        ("classes=100", "go by height"),
        ("classes=100&colour=file", "every bar holds every colour"),
        ("view=advice&budget_mb=20", "Trainer's pace: Slow → Fast"),
        ("view=advice&budget_mb=20", "for both A and B: switched off → switched on"),
        ("preset=toy&view=training", "made-up data"),
    ],
)
def test_a_view_says_what_it_must(query, words):
    assert words in said(open_page("shuffle", **dict(parse_qsl(query))))


def test_the_file_that_lacks_labels_is_named():
    app = open_page("shuffle", [("data_batch_1.bin", bytes(3073 * 3)), ("notes.txt", b"some words\n")], data="own")
    assert "notes.txt has none. So each file counts as a class." in said(app)


def test_too_much_data_is_refused_and_the_controls_remain():
    app = open_page("shuffle", records="2000000", epochs="4")
    assert "limit of 6,000,000" in app.error[0].value
    assert "capacity" in [box.label for box in app.number_input]


def test_the_bare_address_opens_on_one_bad_setup_and_one_good_one():
    page = open_page("shuffle")
    assert ["Poorly mixed" in page.subheader[0].value, "Well mixed" in page.subheader[1].value] == [True, True]
    assert any("Why it matters" in text.value for text in page.markdown)
    assert "queue" in open_page("shuffle", v="1").subheader[0].value

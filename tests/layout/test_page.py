import json
from functools import partial

import pytest

from pipeline_sim.layout.settings import VIEWS
from pipeline_sim.ui.assets import unpacked
from tests.formats.makers import PHOTOS, saved, tfrecord
from tests.pages import open_page, views

opened = partial(open_page, "layout")


def shown(app):
    return views(app)[-1]["id"].split()[0]


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    ("uploads", "query", "message"),
    [
        ((), {"record": "20"}, "no record 20"),
        ((("a.txt", b"hello\n"),), {"data": "own"}, "holds no picture"),
        ((("a.bin", bytes(3073)),), {"data": "own", "file": "3"}, "no file 3"),
    ],
)
def test_a_link_that_names_no_picture_says_why_and_still_shows_one(view, uploads, query, message):
    app = opened(uploads, view=view, **query)
    assert [message in error.value for error in app.error] == [True]
    assert shown(app) == view


def test_a_damaged_picture_is_called_so_and_the_next_sound_one_is_shown():
    photo = saved(PHOTOS[0], "JPEG")
    app = opened((("a", tfrecord({"image": [photo[:-99]]}, {"image": [photo]})),), data="own")
    assert "The picture is damaged" in app.error[0].value
    assert "Showing record 1 instead" in app.error[0].value
    assert not app.main.warning


def test_a_refused_upload_is_not_blamed_on_the_link():
    [warning] = opened((("a.pdf", b"%PDF-1.4"),), data="own").main.warning
    assert "couldn't be read" in warning.value


def test_a_bad_permutation_still_shows_the_reshape():
    app = opened(view="playground", shape="3,32,32", perm="1,1,0")
    assert "twice" in app.error[0].value
    assert shown(app) == "playground"


def test_a_teacher_can_hide_the_controls():
    app = opened(view="playground", hide="view,data,record,shape,perm,then,library")
    assert not [*app.error, *app.text_input, *app.selectbox, *app.number_input, *app.get("button_group")]


def test_an_upload_opens_the_steps_on_its_picture():
    def start(app):
        return json.loads(unpacked(app.get("bidi_component")[-1].proto.bytes, {}))["start"]["step"]

    own = (("a.png", saved(PHOTOS[0])),)
    assert [start(opened(own, data="own", step=step)) for step in ("0", "5")] == [8, 5]
    assert start(opened(data="own")) == 0

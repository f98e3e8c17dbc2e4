import pytest

from pipeline_sim.layout.settings import VIEWS
from pipeline_sim.web.pages.layout import payload
from tests.formats.makers import PHOTOS, saved, tfrecord
from tests.pages import open_page, views


def opened(uploads, **query):
    """Return what Streamlit sends, given some uploads."""
    return views(open_page("layout", uploads, **query))[0]


def shown(page):
    return page["view"]["data"]["id"].split()[0]


def errors(page):
    return [problem["text"] for problem in page["problems"]]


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
    page = opened(uploads, view=view, **query)
    assert [message in error for error in errors(page)] == [True]
    assert shown(page) == view


def test_a_damaged_picture_is_called_so_and_the_next_sound_one_is_shown():
    photo = saved(PHOTOS[0], "JPEG")
    page = opened((("a", tfrecord({"image": [photo[:-99]]}, {"image": [photo]})),), data="own")
    assert "The picture is damaged" in errors(page)[0]
    assert "Showing record 1 instead" in errors(page)[0]
    assert not page["warning"]


def test_a_refused_upload_is_not_blamed_on_the_link():
    assert "couldn't be read" in opened((("a.pdf", b"%PDF-1.4"),), data="own")["warning"]


def test_a_host_with_no_server_says_what_needs_the_app():
    page = payload({"view": "tfrecord", "data": "own"})
    assert (shown(page), page["download"]) == ("tfrecord", False)
    assert "need the app" in page["warning"] and "needs the app" in page["notes"][0]


def test_a_size_that_is_refused_changes_nothing_and_is_not_downloaded():
    page = payload({"view": "tfrecord", "set.width": "0", "set.download": "true"})
    assert (page["link"], page["saving"], len(page["problems"])) == ({"view": "tfrecord"}, False, 1)


def test_a_bad_permutation_still_shows_the_reshape():
    page = payload({"view": "playground", "shape": "3,32,32", "perm": "1,1,0"})
    assert "twice" in errors(page)[0]
    assert shown(page) == "playground"


def test_a_teacher_can_hide_the_controls():
    page = payload({"view": "playground", "hide": "view,data,record,shape,perm,then,library"})
    assert not [*page["problems"], *page["tabs"], *page["source"], *page["steps"]]


def test_an_upload_opens_the_steps_on_its_picture():
    def start(page):
        return page["view"]["start"]["step"]

    own = (("a.png", saved(PHOTOS[0])),)
    assert [start(opened(own, data="own", step=step)) for step in ("0", "5")] == [8, 5]
    assert start(opened((), data="own")) == 0

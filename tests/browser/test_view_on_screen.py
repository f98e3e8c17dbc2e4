"""Share's link and its offline page must both open on what the sharer saw."""

import pytest
from playwright.sync_api import expect

from scripts.browsing import settle
from tests.browser.stage import download, press, shared_link

STAGE = ".station .box, .narration, .position, .journey .button, .effect"


def follow(page):
    page.locator('.stage [data-record="3"]').first.click()
    press(page, "Next batch")


def point_at(name, steps=0):
    def act(page):
        for _ in range(steps):
            press(page, "Step forward")
        page.get_by_role("application", name=name, exact=True).first.click(position={"x": 9, "y": 30})

    return act


def pick_a_record(page):
    page.locator(".film button").last.click()
    point_at("Wrong")(page)


def pick_a_way(page):
    page.locator(".view").get_by_role("radio").last.check()
    settle(page)


def pick_a_picture(page):
    page.get_by_role("combobox", name="Picture").click()
    page.get_by_role("option", name="Positions").click()
    settle(page)


VIEWS = {
    "queues": ("/?files=3,4", follow, STAGE),
    "tf.data": ("/?library=tf.data", follow, STAGE),
    "torch": ("/?library=torch&preset=no_set_epoch", follow, STAGE),
    "comparison": ("/?capacity=12&a.preset=cifar", follow, STAGE),
    "pasted code": ("/check?example=torch", follow, STAGE),
    "walk": ("/layout?step=7&library=numpy", point_at("In the file", steps=1), ".sheet"),
    "mistakes": ("/layout?view=mistakes&step=3", pick_a_record, ".sheet"),
    "playground": ("/layout?view=playground&shape=3,32,32&perm=2,1,0", point_at("After reshape"), ".sheet"),
    "tfrecord": ("/layout?view=tfrecord&step=2", lambda page: page.locator(".example .name").first.click(), ".sheet"),
    "feeding": ("/feeding?preset=slow_reads", pick_a_way, ".answer, .detail h2"),
    "lab": ("/shuffle?preset=toy", pick_a_picture, ".plot"),
}


@pytest.mark.parametrize(("link", "act", "parts"), VIEWS.values(), ids=VIEWS)
def test_the_link_and_the_offline_page_are_the_view_on_screen(visit, tmp_path, link, act, parts):
    page = visit(link, reduced_motion="reduce")
    before = page.locator(parts).all_text_contents()
    act(page)
    seen = page.locator(parts).all_text_contents()
    assert seen != before
    address = shared_link(page)
    saved = download(page, "Offline page", tmp_path / "view.html")
    for other in visit(address), visit(saved.as_uri(), offline=True):
        expect(other.locator(parts)).to_have_text(seen)
    expect(other.locator(".adder")).to_have_count(0)  # a file can't edit a chain

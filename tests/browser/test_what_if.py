"""Seeing what a setting does: before and after, A beside B, and many seeds."""

import re

from playwright.sync_api import expect

from scripts.browsing import settle
from tests.browser.stage import choose, expect_step, press, run_of, set_number

RUN = run_of()


def test_a_change_keeps_the_place_and_the_record_and_shows_both_outputs(visit):
    page = visit(f"/?step={RUN['stops'][2]}&follow=2")
    set_number(page, "capacity", 12)
    after = run_of(capacity="12")
    expect_step(page, after, after["stops"][2])
    expect(page).to_have_url(re.compile("follow=2"))
    expect(page.locator(".effect")).to_contain_text(re.compile("capacity: 8 → 12.*The first is batch 1"))
    for row, run in zip(page.locator(".difference .round").all(), (RUN, after), strict=True):
        first = ", ".join(row.locator(".group").first.locator(".tag").all_inner_texts())
        assert first in run["steps"][run["stops"][0]]["say"]
    choose(page, "Start from", "Two readers")
    expect_step(page, run_of(preset="two_readers"), 0)
    expect(page.locator(".difference")).to_have_count(0)


def test_a_change_that_does_nothing_says_why(visit):
    page = visit("/?library=torch")
    set_number(page, "num_workers", 3)
    expect(page.locator(".effect")).to_contain_text(re.compile("same batches.*The sampler picks the order"))
    expect(page.locator(".differs")).to_have_count(0)


def test_a_and_b_play_batch_for_batch_from_a_link_and_fit_a_projector(visit):
    page = visit("/?library=queues", size=(1024, 768))
    press(page, "Compare")
    expect(page.locator(".stage")).to_have_count(2)
    set_number(page, "capacity", 12)
    press(page, "Next batch")
    press(page, "Next batch")
    expect(page).to_have_url(
        re.compile(rf"capacity=12&a.preset=cifar&a.library=queues&step={page.get_by_role('slider').input_value()}$")
    )
    page = visit(page.url, size=(1024, 768))
    said = [run["steps"][run["stops"][1]]["say"] for run in (RUN, run_of(capacity="12"))]
    expect(page.get_by_role("status")).to_have_text(said)
    page.keyboard.press("f")
    expect(page.locator(".view:fullscreen")).to_be_visible()
    expect(page.locator(".effect")).to_contain_text("capacity: 8 → 12")
    for part in page.locator(".stage, .narration, .effect").all():
        expect(part).to_be_in_viewport(ratio=1)
    page.keyboard.press("f")
    expect(page.locator(".fidelity")).to_have_count(2)
    press(page, "Stop comparing")
    expect(page.locator(".stage")).to_have_count(1)


def test_settings_change_in_full_screen_and_a_bad_one_does_not_end_it(visit):
    page = visit("/?step=40", size=(1024, 768))
    page.keyboard.press("f")
    for value, shown in ("2", ".notice"), ("12", ".effect"):
        page.locator(".main-settings").get_by_label("capacity").fill(value)
        page.keyboard.press("Enter")
        expect(page.locator(f".view:fullscreen {shown}")).to_be_in_viewport(ratio=1)
        settle(page)
    expect(page.locator(".gauge")).to_contain_text("capacity 12")
    expect(page.locator(".narration")).to_be_in_viewport(ratio=1)


def test_the_last_of_100_records_cannot_be_in_the_first_batch(visit):
    page = visit("/?library=tf.data&preset=hundred")
    expect(page.locator(".positions")).to_contain_text(re.compile("before batch 10.*at most 9.*after batch 10"))
    expect(page.locator(".column.impossible")).to_have_count(9)


def test_many_seeds_for_a_followed_record(visit):
    page = visit("/?library=torch&step=9&follow=4")
    press(page, "How early or late")
    expect(page.locator(".positions")).to_contain_text("The first batch that holds 4, with 300 different seeds")
    assert sum(map(int, page.locator(".column span").all_inner_texts())) == 300
    expect_step(page, run_of(library="torch"), 9)


def test_the_stages_size_does_not_depend_on_the_size_that_it_had(visit):
    def tile(page):
        return page.locator(".stage").evaluate("(stage) => stage.style.getPropertyValue('--tile')")

    page, tiles = visit("/?library=queues"), []
    for width, height in (1024, 640), (1050, 660), (1920, 1080):
        page.set_viewport_size({"width": width, "height": height})
        settle(page)
        tiles.append(tile(page))
        assert tiles[-1] == tile(visit("/?library=queues", size=(width, height)))
    assert tiles[0] != tiles[-1]

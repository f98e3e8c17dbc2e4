"""The front door and the questions."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import SERIOUS, violations
from tests.browser.stage import press

CONTROLS = "a[href]:visible, button:visible, input:visible, select:visible, summary:visible"
COLOURS = "tiles => tiles.map((tile) => tile.style.getPropertyValue('--file'))"


def delivered(page):
    return page.locator(".sink .contents .tile")


def test_the_front_door_plays_and_its_slider_needs_no_server(visit):
    page = visit("/")
    expect(delivered(page).nth(9)).to_be_attached()
    assert page.locator(CONTROLS).count() <= 14
    expect(page.get_by_role("link", name="Check your own")).to_be_in_viewport(ratio=1)
    assert violations(page.get_by_test_id("stBidiComponentIsolated"), SERIOUS) == []
    page.evaluate("() => { window.sent = 0; WebSocket.prototype.send = () => window.sent++; }")
    seen = []
    for key in "Home", "End":
        page.get_by_role("slider").press(key)
        last_batch = page.locator(".sink .tray").last.locator(".slot .tile").evaluate_all(COLOURS)
        seen.append((len(set(last_batch)), int(page.locator(".figure").inner_text()[:-1])))
    (classes, accuracy), (mixed, better) = seen
    assert (classes, mixed > 1, better > accuracy, page.evaluate("sent")) == (1, True, True, 0)


def test_reduced_motion_starts_still_on_a_phone(visit):
    page = visit("/", (390, 844), reduced_motion="reduce", has_touch=True, is_mobile=True, locale="zh-CN")
    expect(page.get_by_role("button", name="播放")).to_be_visible()
    for part in ".sentence", ".stage", ".figure":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    before = delivered(page).count()
    page.wait_for_timeout(1200)
    assert delivered(page).count() == before > 0


def test_one_click_leads_on_and_back_returns(visit):
    page = visit("/")
    for name, there in ("Queues", ".transport"), ("PyTorch", ".transport"), ("Questions", ".topics"):
        page.get_by_role("link", name=name).click()
        expect(page.locator(there)).to_be_visible()
        expect(page.get_by_test_id("stTopNavLink").first).to_be_visible()
        page.go_back()
        expect(page.locator(".door")).to_be_visible()


@pytest.mark.parametrize("words", ["same order every epoch with DistributedSampler", "多卡训练每轮顺序都一样"])
def test_from_a_question_to_its_fix_on_one_screen(visit, words):
    page = visit("/questions")
    page.get_by_role("searchbox").fill(words)
    page.keyboard.press("Enter")
    page.locator(".found").get_by_role("link", name="set_epoch is never called").click()
    for part in ".words", ".fixes ins", ".stage", ".code > pre", ".result.before", ".result.after":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator(".code > pre")).not_to_contain_text("set_epoch")
    press(page, "Watch this run")
    expect(page).to_have_url(re.compile("question=no_set_epoch&fixed=true"))
    page.reload()
    expect(page.locator(".code > pre")).to_contain_text("set_epoch")
    assert violations(page.get_by_test_id("stBidiComponentIsolated"), SERIOUS) == []
    page.get_by_role("link", name="All questions").click()
    expect(page.get_by_role("searchbox")).to_have_value(words)

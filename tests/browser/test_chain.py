"""The tf.data chain as its own control, and the other two libraries' share of what the queue page has."""

import re

from playwright.sync_api import expect

from scripts.browsing import settle
from tests.browser.stage import choose, count_messages, expect_step, press, run_of, station, tags

SIMPLE = "/?library=tf.data&preset=in_memory"


def expect_chain(page, *calls):
    expect(page.locator("button.title")).to_have_text(["from_tensor_slices", *calls])


def test_the_switch_leads_to_a_chain_that_plays_without_the_server(visit):
    page, run = visit("/?library=queues"), run_of(library="tf.data")
    press(page, "tf.data")
    expect(page).to_have_url(re.compile(r"\?library=tf.data$"))
    expect_step(page, run, 0)
    settle(page)
    count_messages(page)
    for _ in range(3):
        press(page, "Step forward")
    expect(page.locator('.station[data-tone="asked"] .title')).to_have_text(["shuffle(4)", "batch(3)", "prefetch(1)"])
    expect(page.locator(".code .lit")).to_contain_text(".batch(3)")
    press(page, "Next batch")
    assert ", ".join(tags(page, "train")) in run["steps"][run["stops"][0]]["say"]
    assert page.evaluate("window.sent") == 0


def test_editing_by_mouse(visit):
    page = visit(SIMPLE)
    press(page, "Change shuffle(4)")
    page.get_by_role("dialog").get_by_label("buffer_size").fill("6")
    page.keyboard.press("Enter")
    expect_chain(page, "shuffle(6)", "batch(3)")
    expect(page).to_have_url(re.compile(re.escape("ops=from_tensor_slices().shuffle(6,seed=1).batch(3)")))
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Change batch(3)").drag_to(page.get_by_role("button", name="Change shuffle(6)"))
    expect_chain(page, "batch(3)", "shuffle(6)")
    expect(page.locator(".trouble")).to_contain_text("can only move whole batches")
    press(page, "Add an op before Trainer")
    page.locator(".offer", has_text="prefetch").click()
    expect_chain(page, "batch(3)", "shuffle(6)", "prefetch(1)")
    expect(page.locator(".effect")).to_contain_text("never changes the order")
    press(page, "Change from_tensor_slices")
    press(page, "Use list_files")
    expect(station(page, "ops:1")).to_contain_text("interleave(2)")


def test_editing_by_keyboard(visit):
    page = visit(SIMPLE)
    page.get_by_role("button", name="Change batch(3)").focus()
    page.keyboard.press("Enter")
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    expect_chain(page, "batch(3)", "shuffle(4)")
    expect(page.get_by_role("button", name="Move earlier")).to_be_focused()
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    expect_chain(page, "shuffle(4)")


def test_editing_by_touch_and_an_edit_that_cannot_work(visit):
    page = visit(SIMPLE, size=(390, 844), is_mobile=True, has_touch=True)
    adder = page.get_by_role("button", name="Add an op before shuffle")
    assert min(adder.bounding_box()[side] for side in ("width", "height")) >= 36
    adder.tap()
    page.locator(".offer", has_text="unbatch").tap()
    expect(page.locator(".notice")).to_contain_text("unbatch() can't work")
    expect_chain(page, "shuffle(4)", "batch(3)")
    page.get_by_role("button", name="Change shuffle(4)").tap()
    page.get_by_role("button", name="Move later").tap()
    expect_chain(page, "batch(3)", "shuffle(4)")


def test_a_link_with_a_chain_that_cannot_work_has_a_way_out(visit):
    page = visit("/?library=tf.data&ops=list_files().repeat().interleave(1)&files=0,0")
    expect(page.get_by_role("alert")).to_contain_text("interleave(1) keeps asking")
    press(page, "Go back to the example")
    expect_step(page, run_of(library="tf.data"), 0)


def test_branches_and_their_marks(visit):
    page = visit(SIMPLE)
    choose(page, "Branches", "Train and validation")
    expect(station(page, "validation")).to_be_visible()
    page = visit("/?library=tf.data&preset=leak")
    press(page, "Go to the end")
    run = run_of(library="tf.data", preset="leak")
    leaks = [mark for each in run["rounds"] for delivery in each["deliveries"] for mark in delivery["marks"] if mark]
    expect(page.locator('.delivered [data-finding="leak"]')).to_have_count(len(leaks))
    expect(page.locator('.delivered [data-finding="lost"]')).to_have_count(
        sum(len(each["lost"]) for each in run["rounds"])
    )
    press(page, "Fix: ")
    expect(page.locator(".outcome")).to_contain_text("none is in both")
    expect(page.locator(".effect")).to_contain_text("reshuffle_each_iteration=false")
    expect(page.get_by_role("combobox", name="Start from")).to_have_value("")

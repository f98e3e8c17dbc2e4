import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from scripts.browsing import settle
from tests.browser.stage import choose, count_messages, expect_step, picture, press, run_of, set_number, station, tags

STAGE = "/?library=queues"
RUN = run_of()
LAST = len(RUN["steps"]) - 1


def test_the_first_screen_plays_real_pictures_without_the_server(visit):
    page = visit(STAGE)
    for part in ".transport", ".stage", ".narration", ".delivered", ".code > pre":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    photos = page.locator(".shelf .photo").evaluate_all("all => all.map(one => getComputedStyle(one).backgroundImage)")
    assert len({photo for photo in photos if "data:image/png" in photo}) == 20
    expect(page.locator(".fidelity")).to_contain_text("exact order")
    count_messages(page)
    page.get_by_label("Speed").select_option("16")
    press(page, "Play")
    expect(page.locator(".delivered .group").nth(1)).to_be_visible()
    press(page, "Pause")
    assert page.evaluate("window.sent") == 0
    set_number(page, "capacity", 9)
    assert page.evaluate("window.sent") > 0


def test_buttons_and_keys(visit):
    page = visit(STAGE)
    press(page, "Step forward")
    press(page, "Step forward")
    press(page, "Step back")
    expect_step(page, RUN, 1)
    press(page, "Next batch")
    expect_step(page, RUN, RUN["stops"][0])
    assert ", ".join(tags(page, "trainer")) in RUN["steps"][RUN["stops"][0]]["say"]
    expect(page.locator(".code .lit")).to_contain_text("sess.run([keys, images, labels])")
    for key, step in ("n", RUN["stops"][1]), ("End", LAST), ("PageUp", LAST - 1), ("Home", 0), ("PageDown", 1):
        page.keyboard.press(key)
        expect_step(page, RUN, step)
    page.get_by_role("slider", name="Step").fill("50")
    page.keyboard.press("ArrowRight")
    expect_step(page, RUN, 51)
    page.keyboard.press("+")
    expect(page.get_by_label("Speed")).to_have_value("2")
    page.keyboard.press(" ")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_a_held_key_skips_nothing_and_a_reload_shows_the_same(visit):
    page = visit(STAGE)
    set_number(page, "batch_size", 5)
    page.locator("h1").click()
    for key, times in ("ArrowRight", 90), ("ArrowLeft", 13):
        for _ in range(times):
            page.keyboard.down(key)
        page.keyboard.up(key)
    expect_step(page, run_of(batch_size="5"), 77)
    expect(page).to_have_url(re.compile(r"\?library=queues&batch_size=5&step=77$"))
    seen = picture(page)
    page.reload()
    settle(page)
    assert picture(page) == seen


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_records_travel_unless_motion_is_reduced(visit, motion, moves):
    page = visit("/?step=5", reduced_motion=motion)
    flights = page.get_by_role("button", name="Step forward").evaluate(
        """async button => {
          button.click();
          await null;
          return button.getRootNode().querySelector("[data-station=example_queue] .tile").getAnimations().length;
        }"""
    )
    assert bool(flights) == moves


def test_waiting_closing_and_leftovers_can_be_seen(visit):
    step = next(index for index, step in enumerate(RUN["steps"]) if "is full (capacity" in step["say"])
    page = visit(f"/?step={step}")
    expect(station(page, "readers").locator(".badge")).to_have_text("waits: queue full")
    expect(page.locator(".counters dd")).to_have_text(["6", "8", "9", "1"])
    page.keyboard.press("End")
    expect(station(page, "example_queue")).to_contain_text("closed, 4 left over")
    press(page, "Fix: Allow a smaller final batch")
    expect(page).to_have_url(re.compile(r"\?library=queues&allow_smaller_final_batch=true"))


def test_following_a_record(visit):
    page = visit(STAGE)
    page.locator('.shelf [data-record="2"]').click()
    expect(page).to_have_url(re.compile("follow=2"))
    page.locator(".journey button", has_text="batch 1").click()
    expect(page.locator('.sink [data-record="2"]')).to_have_css("outline-style", "solid")
    expect(page.locator(".journey")).to_contain_text("a.bin:2")


def test_settings_presets_and_the_back_button(visit):
    page = visit("/?step=20")
    set_number(page, "batch_size", 2)
    expect(page.locator(".verdict")).to_contain_text("A lower min_after_dequeue would change nothing")
    choose(page, "Start from", "Two readers")
    expect(page).to_have_url(re.compile(r"\?library=queues&preset=two_readers$"))
    expect(page.locator(".fidelity")).to_contain_text("One possible order")
    page.go_back()
    expect(page.get_by_role("spinbutton", name="batch_size")).to_have_value("2")


def test_a_click_straight_after_typing_keeps_the_edit_on_a_slow_network(visit):
    page = visit(STAGE)
    page.evaluate(
        """() => {
          const send = WebSocket.prototype.send;
          WebSocket.prototype.send = function (data) { setTimeout(send.bind(this, data.slice()), 400); };
        }"""
    )
    box = page.get_by_label("batch_size", exact=True)
    for size, clicked, opened in (
        (5, "More settings", page.get_by_role("spinbutton", name="num_epochs")),
        (4, "Open a saved scenario", page.get_by_test_id("stFileUploader")),
        (3, "Share", page.get_by_role("dialog")),
    ):
        box.fill(str(size))
        page.get_by_text(clicked, exact=True).click(delay=100)
        expect(opened).to_be_visible()
        settle(page)
        assert (box.input_value(), f"batch_size={size}" in page.url) == (str(size), True)
    expect(opened.locator("code").first).to_contain_text("batch_size=3")


def test_an_emptied_number_box_keeps_its_value(visit):
    page = visit("/?batch_size=5")
    set_number(page, "batch_size", "")
    expect(page.get_by_role("spinbutton", name="batch_size")).to_have_value("5")
    set_number(page, "batch_size", 3)
    set_number(page, "batch_size", "")
    expect(page).to_have_url(re.compile(r"\?library=queues&batch_size=3$"))


def test_bad_links_and_impossible_settings_are_explained(visit):
    page = visit("/?batch_size=**x**&step=9999&colour=red")
    expect(page.get_by_role("alert")).to_have_text(
        [re.compile("colour"), re.compile(r"batch_size can't be '\*\*x\*\*'"), re.compile("step can't be '9999'")]
    )
    expect_step(page, RUN, 0)
    set_number(page, "capacity", 4)
    expect(page.get_by_role("alert")).to_contain_text("capacity 4 must be bigger than min_after_dequeue 4")
    press(page, "Use capacity = 4, min_after_dequeue = 2")
    expect(page.locator(".gauge")).to_contain_text("min_after_dequeue 2")


def test_the_program_downloads_and_copies(visit):
    page = visit(STAGE, permissions=["clipboard-read", "clipboard-write"])
    with page.expect_download() as saved:
        press(page, "Download")
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert saved.value.path().read_text() == RUN["code"]["download"]
    assert page.evaluate("navigator.clipboard.readText()") == RUN["code"]["text"]
    page.get_by_text("What the download prints").click()
    expect(page.locator(".code samp")).to_contain_text("batch 1 [b'a.bin:2'")


def test_a_hang_is_explained_and_fixed(visit):
    page = visit(STAGE)
    press(page, "More settings")
    page.get_by_label("start_queue_runners").click()
    expect(page.locator(".trouble")).to_contain_text("sess.run never returns")
    press(page, "Fix: Call start_queue_runners")
    expect_step(page, RUN, 0)


def test_being_the_scheduler(visit):
    page = visit("/?preset=scheduler")
    made = []
    for thread in "p", "1", "1", "2", "2", "1", "t":
        page.locator(f'[data-choice="{thread}"]').click()
        made.append(thread)
        expect(page).to_have_url(re.compile(f"choices={'(,|%2C)'.join(made)}&step="))
        settle(page)
    assert tags(page, "trainer") == ["a:1", "a:0"]
    press(page, "Undo")
    expect(station(page, "example_queue").locator(".tag")).to_have_text(["a:1", "a:0"])
    expect(visit("/?preset=scheduler&choices=t&step=2").locator('[data-choice="t"]')).to_contain_text(
        "waits: queue empty"
    )


def test_a_choice_applies_at_the_step_in_view_and_keeps_the_followed_record(visit):
    page = visit("/?preset=scheduler&choices=p,1,1,2&step=4&follow=1")
    press(page, "Restart")
    page.locator('[data-choice="t"]').click()
    expect(page).to_have_url(re.compile(r"choices=t&(?=.*step=2)(?=.*follow=1)"))
    press(page, "Start over")
    expect(page.locator(".position")).to_have_text("0 / 0")


def test_a_choice_that_was_lost_goes_with_the_next(visit):
    page = visit("/?preset=scheduler")
    page.evaluate(
        "() => { const all = WebSocket.prototype, send = all.send; all.send = () => { all.send = send; window.lost = "
        "true; }; }"
    )
    page.locator('[data-choice="t"]').click()
    page.wait_for_function("window.lost")
    page.locator('[data-choice="p"]').click()
    expect(page).to_have_url(re.compile("choices=t,p&"))


def test_quick_choices_all_count_even_while_comparing(visit):
    page = visit("/?preset=scheduler&a.preset=scheduler")
    page.locator(".chooser").evaluate(
        """chooser => { for (const name of "p11221t") chooser.querySelector(`[data-choice="${name}"]`).click(); }"""
    )
    expect(page.locator(".side").last.locator(".sink .tag")).to_have_text(["a:1", "a:0"])
    expect(page.locator(".effect")).to_contain_text("Moves: – → p,1,1,2,2,1,t")


def test_an_impossible_value_and_the_top_menu_lose_nothing(visit):
    page = visit("/?capacity=12&step=40&follow=2")
    for value in 4, 4, 1000:
        set_number(page, "capacity", value)
        expect(page.get_by_role("alert")).to_contain_text("capacity")
        expect(page.get_by_label("capacity", exact=True)).to_have_value("12")
    page.get_by_role("link", name="Feeding").click()
    expect(page).to_have_title(re.compile("fed"))
    page.get_by_role("link", name="Pipeline").click()
    expect_step(page, run_of(capacity="12"), 40)
    expect(page.locator(".journey")).to_contain_text("a.bin:2")


def test_a_record_that_never_comes_into_view_cannot_be_followed_and_says_so(visit):
    page = visit("/?library=tf.data&files=2000&ops=files().take(3)&follow=999")
    expect(page.get_by_role("alert")).to_contain_text("Record 999")


@pytest.mark.parametrize(
    ("link", "fate"),
    [
        ("/?preset=extra_fetch&follow=0", "batch 1: thrown away.*the model never sees it"),
        ("/?preset=scheduler&choices=p,1,1&follow=0", "still there when this run stops"),
        ("/?preset=scheduler&follow=3", "has not been read when this run stops"),
        ("/?preset=last_batch&follow=11", "goes no further"),
        ("/?library=tf.data&preset=shard_last&follow=0", "dropped"),
    ],
)
def test_a_journey_ends_truthfully(visit, link, fate):
    expect(visit(link).locator(".journey")).to_contain_text(re.compile(fate))


def test_a_queue_that_takes_a_batch_back_stays_inside_its_station(visit):
    query = {"preset": "last_batch", "files": "7", "batch_size": "8"}
    page = visit(f"/?{urlencode(query)}&step={len(run_of(**query)['steps']) - 1}")
    queue = station(page, "example_queue")
    expect(queue.locator(".size")).to_have_text("4/4 +3")
    box = queue.bounding_box()
    for part in queue.locator(".tile, .fill").all():
        inner = part.bounding_box()
        assert inner["x"] + inner["width"] <= box["x"] + box["width"]
        assert inner["y"] + inner["height"] <= box["y"] + box["height"]


def test_a_limit_of_the_stage_is_not_blamed_on_tensorflow(visit):
    page = visit(STAGE)
    set_number(page, "capacity", 1000)
    expect(page.get_by_role("alert")).to_contain_text(re.compile("from 1 to 200.*not a limit of the library"))


def test_own_files_travel_and_stay_text(visit):
    page = visit("/?data=own")
    expect(page.get_by_role("alert")).to_contain_text("never part of a link")
    upload = {"name": "<b>.txt", "mimeType": "text/plain", "buffer": "<img src=x>\r\n飞机\r\n".encode("utf-8-sig")}
    page.locator("input[type=file]").first.set_input_files(upload)
    expect(page.locator(".shelf .face")).to_contain_text(["<img src=x>", "飞机"])
    assert page.locator(".stage img").count() == 0

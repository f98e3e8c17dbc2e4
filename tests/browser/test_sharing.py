import json
import re

from PIL import Image
from playwright.sync_api import expect

from scripts.browsing import settle
from tests.browser.stage import download, expect_step, picture, press, run_of


def test_share_gives_this_view_with_controls_hidden(visit, server):
    page = visit("/?files=3,4&step=7")
    press(page, "Step forward")
    press(page, "Share")
    link = page.get_by_role("dialog").locator("code").first
    expect(link).to_have_text(f"{server.url}/?v=1&library=queues&files=3,4&step=8")
    expect(page.get_by_alt_text("QR code of the link")).to_be_visible()
    page.get_by_role("combobox", name="Controls to hide").fill("batch_size")
    page.get_by_role("option", name="batch_size", exact=True).click()
    expect(link).to_contain_text("hide=batch_size")
    opened = visit(link.inner_text())
    assert picture(opened) == picture(page)
    expect(opened.get_by_role("spinbutton", name="capacity", exact=True)).to_be_visible()
    expect(opened.get_by_role("spinbutton", name="batch_size")).to_have_count(0)
    assert picture(visit(link.inner_text() + "&embed=true")) == picture(page)


def test_every_control_can_be_hidden_and_sharing_pauses(visit):
    page = visit("/?hide=all")
    expect(page.get_by_role("spinbutton")).to_have_count(0)
    press(page, "Play")
    press(page, "Share")
    link = page.get_by_role("dialog").locator("code").first
    expect(link).to_contain_text("&hide=all")
    step = page.locator(".position").inner_text().split()[0]
    assert f"step={step}&" in link.inner_text()
    expect(page.locator(".play")).to_have_text("Play")


def test_a_step_is_saved_as_a_picture_and_as_a_page_that_plays(visit, tmp_path):
    page = visit("/?step=40")
    seen = picture(page)
    with Image.open(download(page, "Save picture", tmp_path / "frame.png")) as saved:
        assert saved.width > 1600
        assert len(saved.getcolors(saved.width * saved.height)) > 10_000  # the photographs are in it
    press(page, "Share")
    path = download(page, "Offline page", tmp_path / "run.html")
    assert download(page, "Trace (CSV)", tmp_path / "trace.csv").read_text("utf-8-sig").startswith("step,")
    offline = visit(path.as_uri(), offline=True)
    press(offline, "Step back")
    expect_step(offline, run_of(), 39)
    press(offline, "Step forward")
    expect_step(offline, run_of(), 40)
    assert picture(offline) == seen


def test_a_scenario_saves_and_loads(visit, tmp_path):
    page = visit("/?preset=classic_shuffle")
    press(page, "Share")
    path = download(page, "Scenario (JSON)", tmp_path / "scenario.json")
    other = visit("/?library=queues")
    other.get_by_text("Open a saved scenario").click()
    other.locator("input[type=file]").set_input_files(path)
    expect_step(other, run_of(preset="classic_shuffle"), 0)
    path = tmp_path / "large.json"
    path.write_text(json.dumps({"files": [1], "batching": {"capacity": 999}}))
    other.locator("input[type=file]").set_input_files(path)
    expect(other.get_by_role("alert")).to_contain_text("capacity can't be 999")
    expect_step(other, run_of(preset="classic_shuffle"), 0)


def test_the_language_follows_the_browser_and_can_be_switched(visit):
    page = visit("/?step=36", locale="zh-CN")
    expect(page.get_by_role("status")).to_contain_text("返回批次 1")
    press(page, "前进一步")
    press(page, "English")
    expect_step(page, run_of(), 37)
    expect(page).to_have_url(re.compile(r"step=37.*lang=en"))
    page.get_by_role("link", name="Feeding").click()
    settle(page)
    expect(page).to_have_url(re.compile(r"/feeding\?lang=en$"))

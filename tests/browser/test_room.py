"""What every page owes a classroom."""

import pytest
from playwright.sync_api import expect

from pipeline_sim.ui.page import PAGES
from scripts.browsing import serving
from tests.browser.axe import SERIOUS, violations
from tests.browser.stage import expect_step, run_of

LINKS = ["/" if name == "pipeline" else f"/{name}" for name in PAGES]


@pytest.mark.parametrize("link", [*LINKS, "/?preset=no_coordinator&step=20", "/?preset=scheduler&symptom=closed"])
def test_a_phone_needs_no_sideways_scrolling(visit, link):
    page = visit(link, size=(390, 844), has_touch=True, is_mobile=True, color_scheme="dark", locale="zh-CN")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth - main.clientWidth") == 0
    assert not page.locator("h1").inner_text().isascii()


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("link", [*LINKS[1:], "/?step=166&follow=2", "/?preset=scheduler&choices=t&step=2"])
def test_axe_finds_nothing_serious_in_our_markup(visit, link, theme):
    page = visit(link, color_scheme=theme, reduced_motion="reduce")
    assert violations(page.locator("[data-testid=stBidiComponentIsolated], .stHtml"), SERIOUS) == []


@pytest.mark.parametrize(("size", "type_size"), [((1024, 768), 20), ((1920, 1080), 32)])
def test_presenting_with_a_clicker(visit, size, type_size):
    page = visit("/?step=35", size=size)
    page.keyboard.press("f")
    expect(page.locator(".view:fullscreen")).to_be_visible()
    page.keyboard.press("PageDown")
    expect_step(page, run_of(), 36)
    for part in ".transport", ".stage", ".narration":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.get_by_role("status").evaluate("text => parseFloat(getComputedStyle(text).fontSize)") >= type_size


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_a_mistake_and_its_fix_fit_the_projector(visit, size):
    page = visit("/?preset=missing_file&step=24", size=size)
    page.keyboard.press("f")
    expect(page.locator(".view:fullscreen .trouble")).to_be_in_viewport(ratio=1)


def test_a_deep_link_is_a_cold_servers_first_visit(visit):
    with serving() as cold:
        page = visit(f"{cold.url}/layout?step=2")
        expect(page.get_by_role("link", name="Shuffle lab")).to_be_visible()
        expect(page.locator(".position")).to_contain_text("2 / ")

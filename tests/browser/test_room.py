"""What every page owes a classroom."""

import pytest
from playwright.sync_api import expect

from pipeline_sim.ui.page import PAGES
from scripts.browsing import serving, settle
from tests.browser.axe import SERIOUS, violations
from tests.browser.stage import expect_step, press, run_of

LINKS = ["/?library=queues" if name == "pipeline" else f"/{name}" for name in PAGES]


@pytest.mark.parametrize("link", [*LINKS, "/?preset=no_coordinator&step=20", "/?preset=scheduler&symptom=closed"])
def test_a_phone_needs_no_sideways_scrolling_and_keeps_its_header_on_one_line(visit, link):
    page = visit(link, size=(390, 844), has_touch=True, is_mobile=True, color_scheme="dark", locale="zh-CN")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth - main.clientWidth") == 0
    expect(page.get_by_role("button", name="分享")).to_be_visible()
    press(page, "English")
    switch = page.get_by_role("button", name="中文").bounding_box()
    share = page.get_by_role("button", name="Share", exact=True).bounding_box()
    assert share["y"] < switch["y"] + switch["height"]


@pytest.mark.parametrize(
    "link",
    [
        *LINKS[1:],
        "/?step=166&follow=2",
        "/?library=tf.data&preset=leak&step=147&many_seeds=true",
        "/?library=torch&a.capacity=9&step=9",
        "/?preset=scheduler&choices=t&step=2",
    ],
)
def test_axe_finds_nothing_serious_in_our_markup_in_either_theme(visit, link):
    page = visit(link, reduced_motion="reduce")
    if "scheduler" in link:
        press(page, "More settings")
    for theme in "light", "dark":
        page.emulate_media(color_scheme=theme)
        expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
        settle(page)
        assert violations(page.locator("[data-testid=stBidiComponentIsolated], .stHtml"), SERIOUS) == [], theme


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


STAGES = [
    "/?step=80",
    "/?preset=classic_shuffle&step=30",
    "/?capacity=100&min_after_dequeue=60&num_epochs=none&step=300",
    "/?library=tf.data&step=40",
    "/?library=tf.data&preset=leak&step=147",
    "/?library=tf.data&preset=shuffled_apart&step=45",
    "/?library=torch&step=9",
    "/?library=torch&preset=unsplit_ranks&step=9",
]
# The smallest type among the words that can be seen in a view.
SMALLEST_TYPE = """(view) => Math.min(...[...view.querySelectorAll(':not(style, option)')]
  .filter((each) => each.checkVisibility())
  .filter((each) => [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
  .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""
# The badges and notes that, at some step, have more lines than their box has room for.
CLIPPED = """(view) => {
  const [scrub, range, clipped] = [view.querySelector('.scrub'), new Range(), new Set()];
  for (let step = 0; step <= Math.min(scrub.max, 120); step++) {
    scrub.value = step;
    scrub.dispatchEvent(new Event('input', { bubbles: true }));
    for (const box of view.querySelectorAll('.stage .badge, .stage .box > .note')) {
      range.selectNodeContents(box);
      if (range.getBoundingClientRect().height > box.getBoundingClientRect().height + 4) clipped.add(box.textContent);
    }
  }
  return [...clipped];
}"""


def apart(page):
    stage, sentence = (page.locator(part).bounding_box() for part in (".stage", ".narration"))
    return stage["y"] + stage["height"] <= sentence["y"] or sentence["y"] + sentence["height"] <= stage["y"]


@pytest.mark.parametrize("link", STAGES)
def test_the_stage_fits_a_projector_and_a_phone(visit, link):
    page = visit(link, size=(1024, 768), reduced_motion="reduce")
    for part in ".transport", ".stage", ".narration":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    for title, _ in PAGES.values():
        expect(page.get_by_role("link", name=str(title)).first).to_be_in_viewport(ratio=1)
    assert apart(page)
    assert page.locator(".whole").evaluate(CLIPPED) == []
    press(page, "中文")
    expect(page.get_by_role("button", name="播放")).to_be_visible()
    assert page.locator(".whole").evaluate(CLIPPED) == []
    page = visit(link, size=(390, 844), is_mobile=True, has_touch=True)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth - main.clientWidth") == 0
    assert page.locator(".whole").evaluate(SMALLEST_TYPE) >= 11
    assert apart(page)


def test_a_phones_menu_closes_after_a_choice(visit):
    page = visit("/?library=queues", (390, 844), is_mobile=True, has_touch=True)
    menu = page.get_by_test_id("stSidebar")
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("link", name="Feeding").tap()
    expect(page).to_have_title("Keeping the trainer fed · pipeline-sim")
    expect(menu).to_have_attribute("data-collapsed", "true")


# The steps at which the record that moves, or else the badge of whoever acts, is off the screen.
OUT_OF_SIGHT = """(view) => {
  const [scrub, missed] = [view.querySelector('.scrub'), []];
  for (let step = 1; step <= scrub.max; step++) {
    scrub.value = step;
    scrub.dispatchEvent(new Event('input', { bubbles: true }));
    const acting = view.querySelector('.contents.latest') ?? view.querySelector('.badge[data-tone=moving]');
    const box = acting?.getBoundingClientRect();
    if (box && (box.left < 0 || box.right > innerWidth || box.bottom > innerHeight)) missed.push(step);
  }
  return missed;
}"""


def test_on_a_phone_the_station_that_acts_is_on_the_screen(visit):
    page = visit("/?library=torch&step=44", size=(390, 844), is_mobile=True, has_touch=True)
    expect(page.locator(".sink")).to_be_in_viewport(ratio=0.95)
    for library in "tf.data", "Queues", "PyTorch":
        press(page, library)
        expect(page.get_by_role("button", name=library)).to_have_attribute("aria-pressed", "true")
        assert page.locator(".whole").evaluate(OUT_OF_SIGHT) == []

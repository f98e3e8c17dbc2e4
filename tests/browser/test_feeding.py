import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from scripts.browsing import settle
from tests.browser.stage import download, downloaded

# How far the view's text sticks out of the view, and the page out of the window, in pixels.
OVERFLOW = """(view) => {
  const box = view.getBoundingClientRect(), main = document.querySelector('[data-testid=stMain]');
  const parts = [...view.querySelectorAll('span, b, button, td')].filter((part) => part.checkVisibility());
  const edges = parts.map((part) => part.getBoundingClientRect());
  const outside = edges.flatMap((edge) => [edge.right - box.right, box.left - edge.left]);
  return Math.max(main.scrollWidth - main.clientWidth, ...outside);
}"""


@pytest.mark.parametrize("size", [(1024, 768), (1366, 768)])
def test_the_answer_the_ways_and_the_timeline_share_the_first_screen(visit, size):
    page = visit("/feeding", size)
    expect(page.locator(".answer")).to_contain_text(re.compile(r"With a queue the job takes 7.68\ss"))
    expect(page.locator(".lane")).to_have_count(5)
    expect(page.locator(".detail")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("not measured")).to_be_in_viewport()


def test_picks_and_settings_go_into_the_link_and_come_back(visit):
    page = visit("/feeding?preset=preprocessing")
    expect(page.locator(".answer")).to_contain_text("The bottleneck is the threads")
    page.get_by_role("radio", name="Queue, one reader").focus()
    page.keyboard.press("ArrowDown")
    expect(page).to_have_url(re.compile("way=many_readers"))
    page.get_by_role("button", name="First batch").click()
    expect(page).to_have_url(re.compile("moment=first_batch"))
    threads = page.get_by_role("spinbutton", name="num_threads")
    threads.fill("8")
    threads.press("Enter")
    expect(page).to_have_url(re.compile("num_threads=8"))
    for viewer in (page, visit(page.url)):
        expect(viewer.locator(".answer")).to_contain_text("The bottleneck is the trainer")
        expect(viewer.locator(".lane")).to_have_count(9)
        expect(viewer.get_by_role("radio", name="a reader per thread")).to_be_checked()
        expect(viewer.get_by_role("button", name="First batch")).to_have_attribute("aria-pressed", "true")


def test_a_loader_brings_its_own_settings_and_rows(visit):
    page = visit("/feeding")
    page.get_by_role("radio", name="DataLoader").check()
    workers = page.get_by_role("spinbutton", name="num_workers")
    workers.fill("2")
    workers.press("Enter")
    expect(page.locator(".answer")).to_contain_text("The bottleneck is num_workers")
    expect(page.locator("span.loader")).to_have_text(["Worker 0", "Worker 1"])


def test_uneven_reads_show_what_each_margin_buys(visit):
    page = visit("/feeding?read_ms=0.5&preprocess_ms=2&margin=0")
    page.get_by_role("button", name="Try uneven reads").click()
    expect(page.locator(".answer")).to_contain_text("The bottleneck is capacity")
    expect(page.locator(".margins [aria-current]")).to_contain_text("capacity = 164")


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_a_clicker_goes_through_the_ways_in_full_screen(visit, size):
    page = visit("/feeding", size)
    page.locator(".detail").get_by_role("button", name="Full screen").click()
    view = page.locator(".view:fullscreen")
    expect(view).to_be_visible()
    page.keyboard.press("PageUp")
    expect(page.locator(".answer")).to_contain_text("taking turns")
    for _ in range(6):
        page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile("way=data_loader"))
    settle(page)
    expect(page.locator(".answer")).to_contain_text("num_workers")
    assert view.evaluate("(view) => view.scrollHeight <= view.clientHeight")
    page.get_by_role("radio", name="Preloaded").check()  # F works even while a radio button has the focus
    settle(page)
    page.keyboard.press("f")
    expect(page.locator(":fullscreen")).to_have_count(0)


@pytest.mark.parametrize("workers", [6, 16])
def test_many_workers_fit_the_projector(visit, workers):
    page = visit(f"/feeding?preset=uneven&way=data_loader&num_workers={workers}", (1024, 768))
    page.keyboard.press("f")
    expect(page.locator(".view:fullscreen .detail")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("language", "words"), [("en", "The bottleneck is opening"), ("zh", "瓶颈在打开文件")])
def test_it_works_by_touch_on_a_phone(visit, language, words):
    page = visit(f"/feeding?preset=uneven&lang={language}", (390, 844), has_touch=True, color_scheme="dark")
    page.locator("label.way:has([value=small_files])").tap()
    expect(page.locator(".answer")).to_contain_text(words)
    expect(page.locator(".feeding")).to_have_count(2)
    assert max(view.evaluate(OVERFLOW) for view in page.locator(".feeding").all()) <= 1


def test_the_saved_picture_marks_the_picked_way_and_has_no_tools(visit):
    page = visit("/feeding")
    page.get_by_role("radio", name="Preloaded").check()
    settle(page)
    camera = page.get_by_role("button", name="Save picture")
    path = downloaded(page, "Save picture")
    expect(camera).to_be_visible()
    picture = Image.open(path).convert("RGB")
    whole = page.locator(".feeding").bounding_box()

    def colour(part, across):
        """Return the picture's colour at a part's middle height. It has a margin of 12, and twice the scale."""
        box = part.bounding_box()
        x, y = box["x"] + across * box["width"] - whole["x"], box["y"] + box["height"] / 2 - whole["y"]
        return picture.getpixel((round(2 * (x + 12)), round(2 * (y + 12))))

    paper = picture.getpixel((1, 1))
    assert [colour(row, 0.004) != paper for row in page.locator("label.way").all()] == [True] + [False] * 6
    for tool in camera, page.locator(".detail").get_by_role("button", name="Full screen"):
        assert {colour(tool, tenths / 10) for tenths in range(10)} == {paper}


def test_the_saved_file_works_without_the_server(visit, tmp_path):
    page = visit("/feeding?way=feed_dict")
    page.get_by_role("button", name="Share").click()
    path = download(page, "Offline page", tmp_path / "saved.html")
    saved = visit(path.as_uri())
    expect(saved.locator(".answer")).to_contain_text("taking turns")
    saved.get_by_role("radio", name="Preloaded").check()
    expect(saved.locator(".answer")).to_contain_text("Preloading")

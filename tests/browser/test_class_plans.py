"""A clicker can't scroll, so on a 1024 x 768 projector every view of both class plans must show its result."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from pipeline_sim.lessons.lesson import Prediction
from pipeline_sim.web import offline
from pipeline_sim.web.lessons import offline as offline_lesson
from pipeline_sim.web.pages.pipeline import payload
from pipeline_sim.web.stage import VIEW
from scripts.browsing import settle
from tests.lessons.examples import COURSE
from tests.support import ROOT

PROJECTOR = (1024, 768)
PLANS = re.findall(
    r"^\| \d+–\d+ \|.*?\(http://localhost:8501(.*?)\)", (ROOT / "docs/teaching.md").read_text("utf-8"), re.M
)
QUERIES = [dict(parse_qsl(urlsplit(link).query)) for link in PLANS]
LESSONS = [COURSE.lessons[query["lesson"]] for query in QUERIES if "lesson" in query]
RUNS = [
    *(query for query in QUERIES if "library" in query),
    {"library": "tf.data"},
    {"library": "tf.data", "preset": "leak"},
    {"library": "torch", "preset": "no_set_epoch"},
    {"library": "torch", "preset": "reseeded"},
]
RESULT = ".narration, .outcomes, .trouble, .numbers[open], .plot, .answer"
# The parts that are off the screen, in the usual font and then in one that is wider than any.
OFF_SCREEN = """(parts) => ["normal", "0.08em"].flatMap((spacing) => {
  document.body.style.letterSpacing = spacing;
  document.fonts.dispatchEvent(new Event("loadingdone"));
  const off = parts.filter((part) => part.getBoundingClientRect().bottom > innerHeight);
  const said = off.map((part) => `${part.className} ends at ${part.getBoundingClientRect().bottom} (${spacing})`);
  document.body.style.letterSpacing = "";
  return said;
})"""


def questions(lesson):
    return [name for name, part in lesson.parts.items() if isinstance(part, Prediction)]


def off_screen(page):
    parts = page.locator(RESULT)
    expect(parts.first).to_be_visible()
    page.keyboard.press("End")
    return parts.evaluate_all(OFF_SCREEN)


def present(page, button):
    button.click()
    page.wait_for_function("document.fullscreenElement")


def go(page, link):
    """Open a link without loading the page again, which would end full screen."""
    page.evaluate("link => { history.pushState({}, '', link); dispatchEvent(new PopStateEvent('popstate')) }", link)


def live(visit, _folder):
    page = visit("/?library=queues", size=PROJECTOR, reduced_motion="reduce")
    for query in RUNS:
        go(page, "/?" + "&".join(map("=".join, query.items())))
        settle(page, idle_ms=100)
        present(page, page.get_by_role("button", name="Full screen"))
        yield query, page
        page.evaluate("document.exitFullscreen()")
    go(page, "/feeding?way=feed_dict")
    expect(page.locator(".answer")).to_be_visible()
    present(page, page.get_by_role("button", name="Full screen"))
    yield "feeding", page
    page.evaluate("document.exitFullscreen()")
    go(page, f"/lessons?lesson={LESSONS[0].name}")
    expect(page.locator(".question")).to_be_visible()
    present(page, page.get_by_role("button", name="Full screen"))
    for lesson in LESSONS:
        for part in questions(lesson):
            go(page, f"/lessons?lesson={lesson.name}&part={part}&guess=0&watching=true")
            page.locator(f".bench[data-part='{lesson.name} {part}']").locator(RESULT).first.wait_for()
            page.locator("[data-test-script-state=notRunning]").wait_for()
            yield (lesson.name, part), page


def saved(visit, folder):
    page = visit(folder.as_uri(), size=PROJECTOR, reduced_motion="reduce")

    def open_file(html):
        (path := folder / f"{hash(html)}.html").write_text(html, "utf-8")
        page.goto(path.as_uri())
        present(page, page.get_by_role("button", name="Full screen").first)

    for query in RUNS:
        open_file(offline.page(VIEW, payload(query)["run"], "A run"))
        yield query, page
    for lesson in LESSONS:
        open_file(offline_lesson.page(COURSE, lesson))
        for part in questions(lesson):
            page.evaluate(
                """(hash) => new Promise((drawn) => {
                  addEventListener("hashchange", () => setTimeout(drawn), { once: true });
                  location.hash = hash;
                })""",
                f"{part}/0/watching",
            )
            yield (lesson.name, part), page


@pytest.mark.parametrize("views", [live, saved])
def test_the_result_is_in_view_at_the_last_step(visit, tmp_path, views):
    found = {str(name): off_screen(page) for name, page in views(visit, tmp_path)}
    assert len(found) > len(RUNS) + len(LESSONS)
    assert {name: parts for name, parts in found.items() if parts} == {}

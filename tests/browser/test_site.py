"""The static site, from a plain file server, under a sub-path."""

import html
import re
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest
from playwright.sync_api import expect

from pipeline_sim.cli import main
from pipeline_sim.lessons.course import load_course
from pipeline_sim.libraries.registry import LIBRARIES, library_in
from scripts.static_host import hosting
from tests.browser.stage import expect_step, press, run_of

APP = "http://127.0.0.1:1/live"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "class" / "week 3"
    assert main(["site", str(folder), "--app", f"{APP}/"]) == 0
    return folder


@pytest.fixture
def page(browser, folder):
    faults = []
    with hosting(folder) as home, browser.new_context(viewport={"width": 1024, "height": 768}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("response", lambda got: (got.url.startswith((home, "data:")) and got.ok) or faults.append(got.url))
        page.goto(home)
        yield page
    assert not faults


def links(path):
    markup = re.sub(r"<script.*</script>", "", path.read_text("utf-8"), flags=re.DOTALL)
    return [html.unescape(address) for address in re.findall(r'<a href="([^"]+)"', markup)]


def test_it_holds_every_preset_and_lesson_in_both_languages_and_no_link_is_dead(folder):
    names = {path.name for path in folder.iterdir()}
    for path in folder.iterdir():
        assert {unquote(link) for link in links(path) if not link.startswith(APP)} <= names
    assert {*links(folder / "index.html"), *links(folder / "index.zh.html")} - {f"{APP}/"} == names
    live = [urlsplit(link) for path in folder.glob("*.zh.html") for link in links(path) if "lang=zh" in link]
    queries = [dict(parse_qsl(link.query)) for link in live if link.path == "/live/"]
    runs = {(values["library"], values["preset"]) for values, _ in (library_in(q).settings.read(q) for q in queries)}
    presets = {(name, preset) for name, library in LIBRARIES.items() for preset in library.settings.presets}
    assert presets - runs == {("queues", "scheduler")}
    assert {f"lesson-{name}{ending}" for name in load_course().lessons for ending in (".html", ".zh.html")} <= names


def test_a_learner_finds_a_mistake_plays_it_and_changes_language(page):
    expect(page.get_by_text("The live app is needed to change settings")).to_be_visible()
    page.locator('a[href="torch-no_set_epoch.html"]').click()
    press(page, "Step forward")
    expect_step(page, run_of(library="torch", preset="no_set_epoch"), 1)
    page.get_by_role("link", name="中文").click()
    expect(page.get_by_role("button", name="播放")).to_be_visible()
    page.get_by_role("link", name="←").click()
    expect(page).to_have_url(re.compile("week%203/index.zh.html$"))


def test_a_lessons_links_keep_the_learners_place(page):
    page.goto(page.url + "lesson-feeding.html#2")
    page.locator(".option").first.click()
    page.get_by_role("link", name="中文").click()
    expect(page).to_have_url(re.compile(r"lesson-feeding.zh.html#2/1/watching$"))
    there = f"{APP}/lessons?v=1&lesson=feeding&lang=zh&part=2&guess=1&watching=true"
    expect(page.locator("nav.site span a")).to_have_attribute("href", there)


def test_every_page_draws_its_view(page, folder):
    home = page.url
    for name in sorted(set(links(folder / "index.html")) - {f"{APP}/", "index.zh.html"}):
        page.goto(home + name)
        assert page.locator(".view button").count(), name


def test_other_pages_are_not_written_over_and_a_bad_address_is_refused(cli, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "holds other pages" in cli("site", tmp_path).err
    assert (tmp_path / "index.html").read_text() == "mine"
    assert "must start with http" in cli("site", tmp_path / "new", "--app", "javascript:alert(1)").err
    assert "can't be written" in cli("site", tmp_path / "index.html").err

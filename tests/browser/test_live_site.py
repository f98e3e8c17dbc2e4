"""`site --live`, from a plain file server, under a sub-path. The tests share one build and one start of Python."""

import json
import re
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from pipeline_sim.cli import main
from pipeline_sim.core.mistakes import MISTAKES
from pipeline_sim.layout.settings import VIEWS
from pipeline_sim.lessons.course import BUILT_IN, FOLDER_VARIABLE, load_course
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.web.site import host
from pipeline_sim.web.site.runtime import PINS, Unavailable
from scripts.firefox import find_firefox, firefox
from scripts.static_host import hosting
from tests.browser.axe import SERIOUS, violations
from tests.browser.stage import downloaded, expect_step, press, run_of
from tests.support import only_like, recorded

APP = "http://127.0.0.1:1/app"
LAPTOP = {"width": 1366, "height": 768}


@pytest.fixture(scope="module")
def own_lessons(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    (folder / "mine.toml").write_text((BUILT_IN / "07-journey.toml").read_text("utf-8"), "utf-16")
    return folder


@pytest.fixture(scope="module")
def home(tmp_path_factory, own_lessons):
    try:
        for pin in PINS:
            pin.content()
    except Unavailable as error:
        pytest.skip(str(error))
    folder = tmp_path_factory.mktemp("host") / "class" / "week 3"
    assert main(["site", str(folder), "--live", "--app", APP, "--lessons", str(own_lessons)]) == 0
    with hosting(folder) as address:
        yield address


@pytest.fixture(scope="module")
def visit(browser, home):
    """A first visit, in which a setting is changed while Python is held back."""
    seen = SimpleNamespace(faults=[], responses=[], held=[])
    with browser.new_context(viewport=LAPTOP) as context:
        context.on("request", lambda asked: asked.url.startswith((home, "blob:", "data:")) or seen.faults.append(asked))
        context.on("response", seen.responses.append)
        context.route("**/worker.js*", lambda route: seen.held.append(route))
        page = seen.page = context.new_page()
        page.on("pageerror", seen.faults.append)
        page.goto(home + "?library=torch&step=5&utm_source=mail")
        expect_step(page, run_of(library="torch"), 5)
        seen.first_picture = weight(seen.responses)
        type_in(page, "num_workers", 3)
        press(page, "Step forward")
        expect(page.get_by_text("as soon as Python has started")).to_be_visible()
        seen.held[0].continue_()
        expect(page.locator("body")).to_have_attribute("data-python", "ready", timeout=120_000)
        answered(page)
        seen.address, seen.python = page.url, weight(seen.responses) - seen.first_picture
        yield seen


@pytest.fixture
def page(visit):
    yield visit.page
    visit.page.keyboard.press("Escape")
    faults, visit.faults[:] = list(visit.faults), []
    assert not faults
    assert all(response.status < 400 for response in visit.responses)
    assert visit.page.locator("header [role=alert]").text_content() == ""


def weight(responses):
    return sum(int(each.headers["content-length"]) for each in responses if each.url.startswith("http"))


def answered(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def follow(page, link):
    """Go to a link as Back would, which keeps Python running."""
    page.evaluate("link => { history.pushState(null, '', link); dispatchEvent(new Event('popstate')); }", link)
    answered(page)


def type_in(page, name, value):
    box = page.get_by_role("spinbutton", name=name, exact=True)
    box.fill(str(value))
    box.press("Enter")


def in_python(page, program, given):
    """Run a program in the site's own worker. It gets `given`, and its last line is JSON."""
    program = f"import json\ngiven = json.loads({json.dumps(given)!r})\n{program}"
    return json.loads(page.workers[0].evaluate("program => pyodide.runPython(program)", program))


def test_it_plays_at_once_and_keeps_a_change_made_meanwhile(visit):
    assert "library=torch&num_workers=3" in visit.address
    assert 50_000 < visit.first_picture < 500_000
    assert 5_000_000 < visit.python < 12_000_000


def test_the_recorded_cases_give_the_real_libraries_orders(page):
    cases = [case for name in ("tf_queues", "tf_faults", "tf_data", "torch", "resuming") for case in recorded(name)]
    program = """
import numpy
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.scenario.file import from_json
from pipeline_sim.stage.records import sample_records
assert numpy.arange(1).itemsize == 4
json.dumps([LIBRARIES[each.library].result(each, sample_records(each)) for each in map(from_json, given)], default=list)
"""
    for case, result in zip(cases, in_python(page, program, [case["scenario"] for case in cases]), strict=True):
        assert only_like(result, case["expect"]) == case["expect"], case["name"]


def links_to_compare():
    for name, library in LIBRARIES.items():
        yield from (("pipeline", {"library": name, "preset": preset}) for preset in library.settings.presets)
        yield "pipeline", {"library": name, "many_seeds": "true", "data": "by_class", "set.compare": "true"}
    yield "pipeline", {"seed": str(2**64), "capacity": str(10**9), "batch_size": str(10**9)}
    yield "pipeline", {"library": "torch", "seed": str(2**63 - 1), "batch_size": str(10**9)}
    for op in "shuffle({0},seed={0})", "take({})", "skip({})", "batch({})", "shard({},0)", "repeat({})", "prefetch({})":
        for large in 2**31, 2**63 - 1:
            yield "pipeline", {"library": "tf.data", "ops": f"from_tensor_slices().{op.format(large)}.batch(2)"}
    yield "pipeline", {"library": "tf.data", "ops": f"list_files(seed=1).interleave(2,block_length={2**40})"}
    yield from (("layout", {"view": view, "data": "cifar100", "record": "3"}) for view in VIEWS)
    yield "layout", {"view": "playground", "library": "torch", "set.then": "contiguous().view(-1)"}
    yield "layout", {"view": "playground", "shape": f"{2**16},{2**16},3072"}
    yield "questions", {"search": "每个 epoch 的顺序都一样"}
    yield from (("questions", {"question": name}) for name in list(MISTAKES)[::6])
    for name, lesson in load_course().lessons.items():
        *questions, challenge = lesson.parts
        fields = lesson.challenge.experiment.bench.fields
        solution = {f"set.{each}": fields[each].to_text(value) for each, value in lesson.challenge.solution.items()}
        yield from (("lessons", {"lesson": name, "part": part, "guess": "1"}) for part in questions)
        yield "lessons", {"lesson": name, "part": challenge, **solution}


def comparable(answer):
    """Two builds of zlib may pack a picture differently, and two processors round differently."""
    text = re.sub(r'"data:image/png[^"]*"', '"a picture"', json.dumps(answer))
    return json.loads(text, parse_float=lambda number: round(float(number), 6))


def test_the_browser_answers_links_as_the_server_does(page, own_lessons, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(own_lessons))
    links = list(links_to_compare())
    program = """
import traceback
from pipeline_sim.web.site import host
def answered(link):
    try:
        return host.answer(*link)
    except Exception:
        return traceback.format_exc()
json.dumps([answered(link) for link in given])
"""
    answers = in_python(page, program, links)
    failures = [f"{link}\n{answer[-500:]}" for link, answer in zip(links, answers, strict=True) if type(answer) is str]
    assert not failures, "\n".join(failures)
    for link, answer in zip(links, answers, strict=True):
        assert comparable(answer) == comparable(host.answer(*link)), link


def test_a_link_opens_its_step_and_back_and_the_language_keep_the_place(page, home):
    run = run_of(library="torch", num_workers="3")
    follow(page, "?library=torch&num_workers=3&step=19")
    expect_step(page, run, 19)
    type_in(page, "batch_size", 2)
    expect(page).to_have_url(re.compile("batch_size=2"))
    page.go_back()
    expect_step(page, run, 19)
    press(page, "中文")
    expect(page.get_by_role("button", name="播放")).to_be_visible()
    expect(page.locator(".position")).to_have_text(f"19 / {len(run['steps']) - 1}")
    press(page, "English")
    expect_step(page, run, 19)
    press(page, "Share")
    expect(page.get_by_alt_text("QR code")).to_be_visible()
    page.get_by_text("Controls to hide").click()
    page.get_by_role("dialog").get_by_label("batch_size").check()
    shared = f"{home}?v=1&library=torch&num_workers=3&step=19&lang=en&hide=batch_size"
    expect(page.get_by_role("dialog").locator("code").first).to_have_text(shared)
    assert violations(page.locator("header, dialog"), SERIOUS) == []


def test_a_student_finishes_a_teachers_lesson_and_hands_it_in(page, own_lessons, cli, tmp_path):
    follow(page, "./lessons/?homework=mine")
    page.locator("[data-lesson=mine]").click()
    for _ in load_course(own_lessons).lessons["mine"].predictions:
        page.locator(".option").first.click()
        press(page, "Show the answer")
        page.locator(".debrief .onward").click()
    expect(page.get_by_role("img", name="Not met")).to_be_visible()
    type_in(page, "batch_size", 6)
    expect(page.get_by_text("Solved.")).to_be_visible()
    press(page, "中文")
    expect(page.locator("h1")).to_contain_text("从文件到批次")
    expect(page.get_by_role("spinbutton", name="batch_size")).to_have_value("6")
    press(page, "English")
    page.locator(".card .onward").click()
    page.get_by_label("Your name").fill("学生 7")
    (tmp_path / "results.json").write_bytes(downloaded(page, "Download my results").read_bytes())
    assert cli("recheck", tmp_path, "--lessons", own_lessons, "-o", tmp_path / "out.csv").status == 0
    assert ",学生 7,1,1,mine: batch_size=6," in (tmp_path / "out.csv").read_text("utf-8")


def test_a_step_past_the_end_of_a_prepared_run_is_explained(page):
    follow(page, "?library=torch&step=9999")
    expect(page.locator(".notice")).to_contain_text("9999")
    expect_step(page, run_of(library="torch"), 0)


def test_bytes_to_picture_takes_another_record(page):
    follow(page, "./layout/?view=tfrecord")
    picture = page.locator("main img").first
    before = picture.get_attribute("src")
    type_in(page, "Record", 3)
    expect(picture).not_to_have_attribute("src", before)
    expect(page).to_have_url(re.compile(r"/layout/\?.*record=3"))


def test_the_front_door_leads_to_the_chain_editor_and_to_compare(page):
    follow(page, "./")
    page.get_by_role("link", name="Build a chain").click()
    press(page, "Compare")
    expect(page.get_by_role("button", name="Stop comparing")).to_be_visible()
    press(page, "Stop comparing")
    press(page, "Change shuffle(4)")
    page.get_by_role("dialog").get_by_label("buffer_size").fill("6")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(re.escape("shuffle(6,seed=1)")))


@pytest.mark.parametrize(
    ("path", "query"),
    [("shuffle", {"preset": "cifar"}), ("", {"data": "own"}), ("layout", {"view": "tfrecord", "encoding": "png"})],
)
def test_what_needs_a_server_says_so_and_links_to_the_same_place(page, path, query):
    follow(page, f"./{path}?{urlencode(query)}")
    expect(page.get_by_role("heading", name="needs a server")).to_be_visible()
    there = f"{APP}/{path}?{urlencode(query | {'lang': 'en'})}"
    expect(page.get_by_role("link", name="Open this in the live app")).to_have_attribute("href", there)


@pytest.mark.parametrize("lost", ["worker.js", "pyodide.asm.wasm.gzip"])
def test_without_python_it_still_plays_and_says_why(browser, home, lost):
    with browser.new_context(viewport=LAPTOP) as context:
        context.route(f"**/{lost}*", lambda route: route.fulfill(status=404))
        page = context.new_page()
        page.goto(home + "index.html?preset=by_class")
        expect(page.get_by_role("alert")).to_contain_text(re.compile(f"Python couldn't start.*{lost}"))
        before = page.get_by_role("spinbutton", name="capacity", exact=True).input_value()
        type_in(page, "capacity", 31)
        expect(page.get_by_role("spinbutton", name="capacity", exact=True)).to_have_value(before)
        press(page, "Step forward")
        expect_step(page, run_of(preset="by_class"), 1)


def test_the_static_sites_names_and_the_apps_paths_open(browser, home):
    with browser.new_context(viewport=LAPTOP) as context:
        context.route("**/worker.js*", lambda route: route.abort())
        page = context.new_page()
        page.goto(home + "torch-no_set_epoch.html")
        page.get_by_role("link", name="Open this with every control").click()
        expect(page.get_by_role("button", name="More settings")).to_be_visible()
        expect_step(page, run_of(library="torch", preset="no_set_epoch"), 0)
        page.goto(home + "index.zh.html")
        expect(page.locator(".door")).to_contain_text("图片")
        page.goto(home + "questions?lang=en")
        page.get_by_role("link", name="Pipeline", exact=True).click()
        expect_step(page, run_of(), 0)
        assert urlsplit(page.url).path == urlsplit(home).path


def test_firefox_runs_a_link_that_needs_python(home):
    if not find_firefox():
        pytest.skip("Firefox is not installed: put it on the PATH, or name it in $FIREFOX")
    said = run_of(library="torch", num_workers="3")["steps"][19]["say"]
    with firefox() as tab:
        tab.open(home + "?library=torch&num_workers=3&step=19")
        status = "document.querySelector('main > div')?.shadowRoot.querySelector('[role=status]')?.textContent"
        assert tab.wait_for(status, 180) == said
        assert tab.script_errors == []

import json
import re

import pytest
from playwright.sync_api import expect

from pipeline_sim.fields import Choice, Switch
from pipeline_sim.lessons.course import FOLDER_VARIABLE
from scripts.browsing import serving, settle
from tests.browser.axe import SERIOUS, violations
from tests.lessons.examples import COURSE, EXAMPLE, right_answer, words

STORE = "pipeline-sim.lessons"
SOLVED = "/lessons?lesson=journey&part=challenge&batch_size=6"
BENCH = "[class*=st-key-bench-]"
# How far the page, or anything in a card, reaches past the window's right edge.
OVERFLOW = """(cards) => {
  const main = document.querySelector('[data-testid=stMain]');
  const parts = cards.flatMap((card) => [...card.querySelectorAll('*')]);
  const edges = parts.map((part) => part.getBoundingClientRect().right - innerWidth);
  return Math.max(main.scrollWidth - main.clientWidth, ...edges);
}"""


def press(page, name):
    page.get_by_role("button", name=name).click()


def adjust(page, field, value):
    """Set a control as a learner would, and wait until the link has it."""
    label = str(field.label or field.name)
    control = page.locator(f".st-key-{field.name}-en")
    if isinstance(field, Switch):
        control.get_by_text(label, exact=True).click()
    elif isinstance(field, Choice):
        control.get_by_role("combobox").click()
        page.get_by_role("option", name=str(field.options[value]), exact=True).click()
    else:
        control.locator("input").fill(field.to_text(value))
        control.locator("input").press("Enter")
    expect(page).to_have_url(re.compile(rf"[?&]{field.name}="))
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()


def tab_to(page, target):
    for _ in range(60):
        if target.evaluate("element => element.matches(':focus')"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


def test_a_learner_completes_the_whole_course(visit):
    page = visit("/lessons")
    press(page, "Start the first lesson")
    for number, lesson in enumerate(COURSE.lessons.values(), 1):
        expect(page.locator("h1")).to_have_text(f"Lesson {number}: {lesson.title}")
        for part in lesson.predictions:
            expect(page.locator(".question p").first).to_have_text(words(part.question.paragraphs(part.experiment)[:1]))
            expect(page.locator(f"{BENCH}, .debrief, .outcome")).to_have_count(0)
            # Right in odd lessons, and wrong in even ones.
            guess = (right_answer(part) - number % 2) % len(part.options)
            page.locator(".option").nth(guess).click()
            why = part.options[guess].why
            expect(page.locator(".verdicts")).to_contain_text(words([why.line(part.experiment)]) if why else "Right:")
            expect(page.locator(BENCH).locator(".transport, .lane, canvas, .vega-embed").first).to_be_visible()
            page.locator(".debrief .onward").click()
        expect(page.get_by_role("img", name="Not met").first).to_be_visible()
        expect(page.locator(".debrief")).to_have_count(0)
        settle(page)
        for name, value in lesson.challenge.solution.items():
            adjust(page, lesson.challenge.experiment.bench.fields[name], value)
        expect(page.get_by_role("alert")).to_contain_text("Solved.")
        page.locator(".card .onward").click()
    expect(page.get_by_text("You have finished the course")).to_be_visible()
    page.reload()
    expect(page.get_by_text("12 of 12 finished")).to_be_visible()
    assert json.loads(page.evaluate("key => localStorage[key]", STORE)) == {
        "version": 1,
        "done": {name: list(lesson.parts) for name, lesson in COURSE.lessons.items()},
    }


def test_a_lesson_by_keyboard_alone(visit):
    page = visit("/lessons?lesson=journey")
    expect(page.get_by_role("button", name="Challenge")).to_be_disabled()
    tab_to(page, page.get_by_role("button", name="The third"))
    page.keyboard.press("Enter")
    expect(page.locator(".verdicts")).to_be_focused()
    expect(page.locator(".debrief .onward")).to_be_in_viewport(ratio=1)
    expect(page.locator(".follow select")).to_have_value("5")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".position")).to_contain_text("1 /")
    tab_to(page, page.get_by_role("button", name="Try the challenge"))
    page.keyboard.press("Enter")
    expect(page.locator(".task")).to_be_focused()
    expect(page.locator(".follow select")).to_have_value("10")
    expect(page.locator(".position")).to_contain_text("0 /")
    tab_to(page, page.locator("summary", has_text="Hint"))
    page.keyboard.press("Enter")
    tab_to(page, page.get_by_role("spinbutton", name="batch_size"))
    for size, batch in ((4, 3), (7, 2)):
        expect(page.get_by_text("Count the records ahead")).to_be_visible()
        page.keyboard.press("Control+a")
        page.keyboard.type(f"{size}\n")
        expect(page.locator(".goal")).to_contain_text(f"Now: {batch}")
    tab_to(page, page.get_by_role("button", name="Next lesson"))
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("Lesson 2")


def test_progress_resumes_stays_private_and_can_be_forgotten(visit):
    page = visit(SOLVED)
    press(page, "Next lesson")
    press(page, "32")
    expect(page.locator(".verdicts")).to_contain_text("Right: 32")
    page.reload()
    expect(page.locator(".verdicts")).to_contain_text("Right: 32")
    press(page, "All lessons")
    expect(page.get_by_text("1 of 12 finished")).to_be_visible()
    expect(visit("/lessons").get_by_role("button", name="Start the first lesson")).to_be_visible()
    press(page, "Continue with lesson 2")
    expect(page.locator(".question")).to_contain_text("four times")
    page.go_back()
    page.get_by_text("Start over").click()
    press(page, "Forget my progress")
    page.reload()
    expect(page.get_by_role("button", name="Start the first lesson")).to_be_visible()


def test_corrupt_progress_counts_as_none(visit):
    page = visit("/lessons")
    stored = {
        "{oops": "Start the first lesson",
        '{"version": 1, "done": {"journey": 7, "gone": ["1"]}}': "Start the first lesson",
        '{"version": 1, "done": {"journey": ["challenge"], "epochs": null}}': "Continue with lesson 2",
    }
    for text, invitation in stored.items():
        page.evaluate("([key, text]) => localStorage.setItem(key, text)", [STORE, text])
        page.reload()
        expect(page.get_by_role("button", name=invitation)).to_be_visible()


def test_the_course_works_where_storage_is_refused(visit, server):
    page = visit("/lessons")
    page.add_init_script(
        """for (const name of ['getItem', 'setItem']) {
          const real = Storage.prototype[name];
          Storage.prototype[name] = function (key, ...rest) {
            if (key.startsWith('pipeline-sim')) throw new DOMException('', 'SecurityError');
            return real.call(this, key, ...rest);
          };
        }"""
    )
    page.goto(server.url + SOLVED)
    expect(page.get_by_text("Solved.")).to_be_visible()
    press(page, "All lessons")
    expect(page.get_by_text("1 of 12 finished")).to_be_visible()
    expect(page.get_by_text("a reload will lose it")).to_be_visible()


def test_a_fix_button_and_undo(visit):
    page = visit("/lessons?lesson=diagnosis&guess=3")
    press(page, "Fix: Correct the file name")
    expect(page).to_have_url(re.compile("guess=3.*files=4"))
    press(page, "Undo my changes")
    expect(page.get_by_role("button", name="Fix: Correct the file name")).to_be_visible()
    page.get_by_role("link", name="Open this with every control").click()
    expect(page.locator("h1")).to_have_text("pipeline-sim")
    expect(page.get_by_role("button", name="Fix: Add a Coordinator")).to_be_visible()


@pytest.mark.parametrize(("size", "type_size"), [((1024, 768), 20), ((1920, 1080), 32)])
def test_a_clicker_goes_from_question_to_answer_to_stage(visit, size, type_size):
    page = visit("/lessons?lesson=threads", size=size)
    press(page, "Full screen")
    screen = page.locator(".view:fullscreen")
    expect(screen.locator(".option").last).to_be_in_viewport(ratio=1)
    assert screen.locator(".question").evaluate("text => parseFloat(getComputedStyle(text).fontSize)") >= type_size
    page.keyboard.press("PageDown")
    expect(screen.locator(".verdicts")).to_have_text("The answer: Only B")
    expect(screen.locator(".verdicts")).to_be_in_viewport(ratio=1)
    expect(screen.locator("pre")).to_be_in_viewport(ratio=1)
    expect(page.locator(".position")).to_contain_text("0 /")
    page.keyboard.press("PageDown")
    expect(screen.locator(".stage")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.locator(".position")).to_contain_text("1 /")


@pytest.mark.parametrize(
    ("query", "theme"),
    [
        ("lesson=threads", "light"),
        ("lesson=today&part=2&guess=1", "dark"),
        ("lesson=diagnosis&part=challenge&local_variables_initializer=true", "light"),
        ("lesson=bytes&part=challenge&shape=3,32,32&perm=1,2,0", "dark"),
    ],
)
def test_on_a_phone_in_chinese(visit, query, theme):
    page = visit(f"/lessons?{query}", (390, 844), has_touch=True, is_mobile=True, color_scheme=theme, locale="zh-CN")
    expect(page.locator(".card nav")).to_contain_text("挑战")
    assert page.locator(".lesson").evaluate_all(OVERFLOW) <= 0
    assert violations(page.get_by_test_id("stBidiComponentIsolated"), SERIOUS) == []


def test_a_teachers_text_stays_text(visit, tmp_path):
    markup = "<b id=x>bold</b> [link](/) :red[x]"
    (tmp_path / "mine.toml").write_text(EXAMPLE.replace("Leftovers", markup).replace("How many", markup))
    with serving(environment={FOLDER_VARIABLE: str(tmp_path)}) as server:
        page = visit(f"{server.url}/lessons?lesson=mine")
        expect(page.locator(".question")).to_contain_text(markup)
        assert page.locator("h1").inner_text().replace("\u2060", "") == f"Lesson 13: {markup}"
        expect(page.locator("#x")).to_have_count(0)

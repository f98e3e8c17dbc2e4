import json
import re

import pytest
from playwright.sync_api import expect

from pipeline_sim.core.fields import Choice, Switch
from pipeline_sim.core.words import speaking, t
from pipeline_sim.lessons.course import FOLDER_VARIABLE
from pipeline_sim.lessons.homework import objection
from pipeline_sim.web.lessons import offline
from scripts.browsing import serving, settle
from tests.browser.axe import SERIOUS, violations
from tests.browser.stage import press
from tests.lessons.examples import COURSE, EXAMPLE, right_answer, words

LESSONS = len(COURSE.lessons)
STORE = "pipeline-sim.lessons"
CHALLENGE = "/lessons?lesson=journey&part=challenge"
RELEASED_PROGRESS = '{"version":1,"done":{"journey":["1","challenge"],"epochs":["1","2","challenge"]}}'
BENCH = ".bench:visible"
# How far the page, or anything in a card, reaches past the window's right edge.
OVERFLOW = """(cards) => {
  const main = document.querySelector('[data-testid=stMain]');
  const parts = cards.flatMap((card) => [...card.querySelectorAll('*')]);
  const edges = parts.map((part) => part.getBoundingClientRect().right - innerWidth);
  return Math.max(main.scrollWidth - main.clientWidth, ...edges);
}"""


def number_of(name):
    return f"Lesson {COURSE.number(COURSE.lessons[name])}"


def adjust(page, field, value):
    """Set a control as a learner would, and wait until the link has it."""
    control = page.locator(f".settings-row [data-focus={field.name}]")
    if isinstance(field, Switch):
        control.click()
    elif isinstance(field, Choice):
        control.select_option(value)
    else:
        control.fill(field.to_text(value))
        control.press("Enter")
    expect(page).to_have_url(re.compile(rf"[?&]{field.name}="))
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()


def solved(page):
    expect(page.get_by_role("img", name="Not met")).to_be_visible()
    adjust(page, COURSE.lessons["journey"].challenge.experiment.bench.fields["batch_size"], 6)
    expect(page.get_by_text("Solved.")).to_be_visible()
    return page


def tab_to(page, target):
    for _ in range(60):
        if target.evaluate("element => element.matches(':focus')"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


def mend_chain(page, name):
    """Do on the stage what solves each tf.data challenge."""

    def edited(text):
        expect(page).to_have_url(re.compile(re.escape(text)))
        settle(page)

    if name == "op-order":
        for op, target, result in ("batch", "cache", "cache().batch(4)"), ("shuffle", "cache", "files().cache()"):
            page.get_by_role("button", name=f"Change {op}").drag_to(page.get_by_role("button", name=f"Change {target}"))
            edited(result)
    else:
        press(page, "Change shuffle")
        page.get_by_label("reshuffle_each_iteration").uncheck()
        edited("reshuffle_each_iteration=false")
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Add an op before batch").first.click()
        page.locator(".offer").first.click()


def test_a_learner_completes_the_whole_course(visit):
    page = visit("/lessons")
    for number, lesson in enumerate(COURSE.lessons.values(), 1):
        if lesson.name == COURSE.track(lesson.track)[0]:
            page.locator(f"[data-lesson={lesson.name}]").click()
        expect(page.locator("h1")).to_have_text(f"Lesson {number}: {lesson.title}")
        for part in lesson.predictions:
            asked = words(part.question.paragraphs(part.experiment)[:1])
            expect(page.locator(".question p").first).to_have_text(asked)
            expect(page.locator(".still .station" if part.still is not None else ".option").first).to_be_visible()
            expect(page.locator(f"{BENCH}, .debrief, .outcome")).to_have_count(0)
            # Right in odd lessons, and wrong in even ones.
            guess = (right_answer(part) - number % 2) % len(part.options)
            page.locator(".option").nth(guess).click()
            expect(page.locator(BENCH).locator(".transport, .lane, canvas, .plot").first).to_be_visible()
            expect(page.locator(".verdicts, .debrief")).to_have_count(0)
            press(page, "Show the answer")
            why = part.options[guess].why
            expect(page.locator(".verdicts")).to_contain_text(words([why.line(part.experiment)]) if why else "Right:")
            expect(page.get_by_text(asked)).to_be_visible()
            page.locator(".debrief .onward").click()
        expect(page.get_by_role("img", name="Not met").first).to_be_visible()
        expect(page.locator(".debrief")).to_have_count(0)
        settle(page)
        if lesson.track == "tf.data":
            mend_chain(page, lesson.name)
        else:
            for name, value in lesson.challenge.solution.items():
                adjust(page, lesson.challenge.experiment.bench.fields[name], value)
        expect(page.get_by_role("alert")).to_contain_text("Solved.")
        page.locator(".card .onward").click()
    expect(page.get_by_text("You have finished the course")).to_be_visible()
    page.reload()
    expect(page.get_by_text(f"{LESSONS} of {LESSONS} finished")).to_be_visible()
    stored = json.loads(page.evaluate("key => localStorage[key]", STORE))
    assert stored["done"] == {name: list(lesson.parts) for name, lesson in COURSE.lessons.items()}
    assert [objection(COURSE.lessons[name].challenge, each) for name, each in stored["solved"].items()] == [
        ""
    ] * LESSONS


def test_a_lesson_by_keyboard_alone(visit):
    page = visit("/lessons?lesson=journey")
    expect(page.get_by_role("button", name="Challenge")).to_be_disabled()
    tab_to(page, page.get_by_role("button", name="The third"))
    page.keyboard.press("Enter")
    expect(page.locator(".pending")).to_be_focused()
    page.keyboard.press("Tab")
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
    expect(page.locator("h1")).to_contain_text(number_of("filename-queue"))


def test_progress_resumes_stays_private_and_can_be_forgotten(visit):
    page = solved(visit(CHALLENGE))
    press(page, "Next lesson")
    press(page, "32")
    press(page, "Show the answer")
    expect(page.locator(".verdicts")).to_contain_text("Right: 32")
    page.reload()
    expect(page.locator(".verdicts")).to_contain_text("Right: 32")
    press(page, "All lessons")
    expect(page.get_by_text(f"1 of {LESSONS} finished")).to_be_visible()
    expect(visit("/lessons").locator(".welcome label")).to_contain_text(f"0 of {LESSONS}")
    press(page, f"Continue with {number_of('filename-queue').lower()}")
    expect(page.locator(".question")).to_contain_text("four times")
    page.go_back()
    page.get_by_text("Start over").click()
    press(page, "Forget my progress")
    page.reload()
    expect(page.locator(".welcome label")).to_contain_text(f"0 of {LESSONS}")


def test_released_progress_is_kept_and_corrupt_progress_counts_as_none(visit):
    page = visit("/lessons")
    stored = {
        "{oops": f"0 of {LESSONS}",
        '{"version": 1, "done": {"journey": 7, "gone": ["1"]}}': f"0 of {LESSONS}",
        '{"version": 1, "done": {"journey": ["challenge"], "epochs": null}, "solved": 7}': f"1 of {LESSONS}",
        RELEASED_PROGRESS: f"2 of {LESSONS}",
    }
    for text, count in stored.items():
        page.evaluate("([key, text]) => localStorage.setItem(key, text)", [STORE, text])
        page.reload()
        expect(page.locator(".welcome label")).to_contain_text(count)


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
    page.goto(server.url + CHALLENGE)
    solved(page)
    press(page, "All lessons")
    expect(page.get_by_text(f"1 of {LESSONS} finished")).to_be_visible()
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


@pytest.mark.parametrize(("size", "type_size"), [((1024, 768), 20), ((1920, 1080), 30)])
def test_a_clicker_goes_through_a_lesson(visit, size, type_size):
    page = visit("/lessons?lesson=threads", size=size)
    press(page, "Full screen")
    expect(page.get_by_role("button", name="All lessons")).to_be_hidden()
    expect(page.locator(".option").last).to_be_in_viewport(ratio=1)
    assert page.locator(".question").evaluate("text => parseFloat(getComputedStyle(text).fontSize)") >= type_size
    page.keyboard.press("PageUp")
    page.keyboard.press("PageDown")
    position = page.locator(".position")
    expect(position).to_contain_text("0 /")
    expect(page).to_have_url(re.compile("lesson=threads"))
    for piece in ".question", ".stage", ".narration":
        expect(page.locator(piece)).to_be_in_viewport(ratio=1)
    for key, step in ("PageDown", 1), ("ArrowRight", 2), ("ArrowLeft", 1):
        page.keyboard.press(key)
        expect(position).to_have_text(re.compile(f"^{step} /"))
    page.keyboard.press("End")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".verdicts")).to_have_text("The answer: Only B")
    for piece in ".question", ".verdicts", ".debrief .onward":
        expect(page.locator(piece)).to_be_in_viewport(ratio=1)
    page.keyboard.press("PageDown")
    expect(page.locator(".question")).to_contain_text("share one reader")

    # From the stage's own full screen, the way on is the same.
    page.keyboard.press("PageDown")
    page.locator(".transport").get_by_role("button", name="Full screen").click()
    expect(page.locator(".bench .view:fullscreen .stage")).to_be_visible()
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.keyboard.press("End")
    page.keyboard.press("PageDown")
    expect(page.locator(".debrief .onward")).to_be_in_viewport(ratio=1)
    expect(page.locator(".view:fullscreen > .course")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.locator(".task")).to_be_visible()


def test_the_bench_keeps_its_full_screen_through_an_edit(visit):
    page = visit("/lessons?lesson=diagnosis&guess=3")
    page.locator(".transport").get_by_role("button", name="Full screen").click()
    page.keyboard.press("End")
    press(page, "Fix: Correct the file name")
    expect(page.get_by_role("button", name="Fix: Correct the file name")).to_have_count(0)
    expect(page.locator(".bench .view:fullscreen")).to_be_visible()


def test_the_other_language_keeps_the_place(visit):
    page = visit("/lessons?lesson=read-ahead&guess=2&watching=true&capacity=5&step=3")
    page.keyboard.press("ArrowRight")
    press(page, "中文")
    expect(page.locator(".card nav")).to_contain_text("挑战")
    expect(page.locator(".pending")).to_be_visible()
    expect(page.locator(".position")).to_contain_text("4 /")
    expect(page.locator("[data-focus=capacity]")).to_have_value("5")


def test_a_solved_link_warns_the_sharer_and_counts_for_nobody_else(visit):
    page = solved(visit(CHALLENGE))
    page.locator("nav [aria-current=step]").click()
    page.reload()
    adjust(page, COURSE.lessons["journey"].challenge.experiment.bench.fields["capacity"], 5)
    expect(page.get_by_text("Solved.")).to_be_visible()
    press(page, "Share")
    expect(page.get_by_text("This link shows your solution")).to_be_in_viewport(ratio=1)
    other = visit(page.url)
    expect(other.get_by_text("doesn't count as yours")).to_be_visible()
    assert other.evaluate("key => localStorage[key]", STORE) is None
    press(other, "Try it yourself")
    expect(other.get_by_role("img", name="Not met")).to_be_visible()


def test_homework_from_the_teachers_link_to_the_table(visit, cli, tmp_path):
    page = visit("/lessons")
    page.get_by_text("Set homework").click()
    for title in "From file to batch", "The filename queue":
        page.get_by_label(title).check()
    press(page, "Open as homework")
    expect(page.locator(".entry")).to_have_count(2)
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [STORE, RELEASED_PROGRESS])
    page.reload()
    expect(page.get_by_text("0 of 2 finished")).to_be_visible()
    page.locator("[data-lesson=journey]").click()
    press(solved(page), "Next lesson")
    expect(page.locator("h1")).to_contain_text(number_of("filename-queue"))
    page.goto(page.url.partition("?")[0])
    expect(page.get_by_text("You have homework")).to_be_visible()
    press(page, "My homework")
    expect(page.get_by_text("1 of 2 finished")).to_be_visible()
    page.get_by_label("Your name").fill("学生 7")
    with page.expect_download() as download:
        press(page, "Download my results")
    download.value.save_as(tmp_path / "in" / download.value.suggested_filename)
    assert cli("recheck", tmp_path / "in", "-o", tmp_path / "out.csv").status == 0
    assert (tmp_path / "out.csv").read_text("utf-8").splitlines()[1].endswith(",学生 7,1,1,0,journey: batch_size=6,")
    page.goto(f"{page.url}&lang=en")
    press(page, "Share")
    expect(page.get_by_role("dialog").locator("code").first).to_have_text(
        re.compile("homework=journey,filename-queue$")
    )
    page.keyboard.press("Escape")
    press(page, "All lessons")
    expect(page.get_by_text(f"2 of {LESSONS} finished")).to_be_visible()


def test_share_keeps_the_view_on_screen_in_a_link_and_in_a_file(visit, tmp_path):
    def saved(page):
        press(page, "Share")
        with page.expect_download() as download:
            press(page, "Offline page")
        download.value.save_as(tmp_path / download.value.suggested_filename)
        return visit((tmp_path / download.value.suggested_filename).as_uri())

    page = visit("/lessons?lesson=feeding&part=2&guess=1&watching=true")
    page.get_by_role("radio", name="feed_dict").check()
    expect(page).to_have_url(re.compile("way=feed_dict"))
    settle(page)
    expect(saved(page).get_by_role("radio", name="feed_dict")).to_be_checked()
    expect(page.get_by_role("dialog")).to_contain_text("way=feed_dict")

    file = saved(visit("/lessons?lesson=ranks&guess=1&watching=true&step=5&set_epoch=true"))
    expect(file.locator(".position")).to_contain_text("5 /")
    expect(file.get_by_text("set_epoch = true")).to_be_visible()
    press(file, "Show the answer")
    expect(file.locator(".verdicts")).to_contain_text("Not this one")
    expect(file.locator(".position")).to_contain_text("5 /")
    expect(file.locator(".delivered")).not_to_contain_text("same order")


def test_every_lesson_plays_from_a_file(visit, tmp_path):
    page = None
    for number, lesson in enumerate(COURSE.lessons.values()):
        path = tmp_path / f"{lesson.name}.html"
        with speaking(["en", "zh"][number % 2]):
            path.write_text(offline.page(COURSE, lesson), "utf-8")
            page = page or visit(path.as_uri())
            page.goto(path.as_uri())
            for part in lesson.predictions:
                expect(page.locator(".still .station" if part.still is not None else ".option").first).to_be_visible()
                page.locator(".option").first.click()
                expect(page.locator(BENCH).locator(".transport, .lane, canvas, .plot").first).to_be_visible()
                press(page, t("Show the answer"))
                expect(page.locator(".debrief")).to_contain_text(
                    words(part.explanation.paragraphs(part.experiment)[:1])
                )
                page.locator(".debrief .onward").click()
            expect(page.locator(".card")).to_contain_text(["needs the live app", "需要使用在线应用"][number % 2])


@pytest.mark.parametrize(
    ("query", "theme"),
    [
        ("lesson=threads", "light"),
        ("lesson=ranks&part=2", "dark"),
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


def test_a_phone_shows_the_whole_title_and_the_outcome(visit):
    page = visit("/lessons?lesson=class-per-file&lang=zh", (390, 844), has_touch=True, is_mobile=True)
    assert page.locator("h1").bounding_box()["height"] < 60
    page = visit("/lessons?lesson=bytes&part=challenge&shape=3,32,32", (390, 500), has_touch=True, is_mobile=True)
    adjust(page, COURSE.lessons["bytes"].challenge.experiment.bench.fields["perm"], "1, 2, 0")
    expect(page.get_by_text("Solved.")).to_be_in_viewport(ratio=1)


def test_a_teachers_text_stays_text(visit, tmp_path):
    markup = "<b id=x>bold</b> [link](/) :red[x]"
    (tmp_path / "mine.toml").write_text(EXAMPLE.replace("Leftovers", markup).replace("How many", markup))
    with serving(environment={FOLDER_VARIABLE: str(tmp_path)}) as server:
        page = visit(f"{server.url}/lessons?lesson=mine")
        expect(page.locator(".question")).to_contain_text(markup)
        assert page.locator("h1").inner_text().replace("\u2060", "") == f"Lesson {LESSONS + 1}: {markup}"
        expect(page.locator("#x")).to_have_count(0)

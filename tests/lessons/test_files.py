"""A teacher's own lesson files: good ones, malformed ones, and ones saved in other ways."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import speaking
from pipeline_sim.lessons.course import FOLDER_VARIABLE, MAX_BYTES, load_course
from tests.lessons.examples import COURSE, EXAMPLE, right_answer, words


def loaded(folder, content, name="leftovers.toml"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_course(folder)


def test_the_example_in_the_docs_joins_the_course(tmp_path, monkeypatch):
    (tmp_path / "10-last.toml").write_text(EXAMPLE)
    (tmp_path / "9-leftovers.toml").write_text(EXAMPLE)
    for clutter in ("notes.md", "._9-leftovers.toml", "9-leftovers.toml~"):
        (tmp_path / clutter).write_text("not a lesson")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    course = load_course()
    assert (list(course.lessons), course.problems) == ([*COURSE.lessons, "leftovers", "last"], [])
    [part] = course.lessons["leftovers"].predictions
    with speaking("zh"):
        explanation = words(part.explanation.paragraphs(part.experiment))
    assert explanation == "The remainder of 3 is dropped. With allow_smaller_final_batch, you get 3."


def test_the_answer_follows_the_settings(tmp_path):
    text = EXAMPLE.replace("value = 2\n", 'value = 2\nwhy = "No."\n')
    assert right_answer(loaded(tmp_path, text).lessons["leftovers"].predictions[0]) == 1
    assert right_answer(loaded(tmp_path, text.replace("[5, 6]", "[7, 6]")).lessons["leftovers"].predictions[0]) == 2


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("utf-8", "\r")],
)
def test_files_load_the_same_however_they_were_saved(tmp_path, encoding, line_end):
    text = EXAMPLE.replace('title = "Leftovers"', 'title.en = """Left\n\novers"""\ntitle.zh = "剩下的记录"')
    expected = loaded(tmp_path, text).lessons["leftovers"]
    assert loaded(tmp_path, text.replace("\n", line_end).encode(encoding)).lessons["leftovers"] == expected


def test_a_lesson_in_gbk_opens_and_the_guess_is_mentioned(tmp_path):
    title = "剩下的记录不够一个批次时，会发生什么？" * 5
    text = EXAMPLE.replace('title = "Leftovers"', f'title.en = "Leftovers"\ntitle.zh = "{title}"')
    course = loaded(tmp_path, text.encode("gbk"))
    assert course.lessons["leftovers"].title.versions["zh"] == title
    assert "read as GBK" in course.problems[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "version: This app reads only version 1."),
        ("version = 1", "", "version: This field is missing."),
        ("title =", "titel =", "titel: No such field"),
        ('"Leftovers"', "“Leftovers”", "It is not valid TOML: Invalid value (at line 2, column 9)"),
        ('"Leftovers"', "7", "title: It must be text in quotes, not 7."),
        ('"Leftovers"', '" "', "title: The text is empty."),
        ('"Leftovers"', '"{lost}"', "title: '{lost}' is not a placeholder"),
        ("title =", "title.zh =", "title.en: This field is missing."),
        ("[[predict]]", "[predict]", "predict: Write [[predict]] with double brackets, not [predict]"),
        ("[[predict.option]]", "[predict.option]", "Write [[predict.option]] with double brackets"),
        ("[challenge]", "[[challenge]]", "challenge: Write [challenge] with single brackets"),
        ("version = 1", 'version = 1\ntrack = "jax"', "track: track can't be 'jax'"),
        ("[[predict]]", '[[predict]]\nstill = "lab"', "predict[1].still: There is no run called 'lab'."),
        ("[[predict]]", '[[predict]]\nbench = "lab"', "predict[1].bench: bench can't be 'lab'"),
        ("[[predict]]", '[[predict]]\nfollow = "z:9"', "predict[1].follow: The files have no record 'z:9'."),
        ("[[predict]]", '[[predict]]\nshow = "all"', "predict[1].show: 'all' is not one of these"),
        ("capacity = 4 }\nruns", "capacity = 0 }\nruns", "predict[1].settings.capacity: capacity can't be 0"),
        ("capacity = 4 }\nruns", "size = 4 }\nruns", "predict[1].settings.size: No such field"),
        ("{ allow_smaller_final_batch = true }", "{ files = [] }", "predict[1].runs.kept: files is empty"),
        ("kept.lost == 0", "kept.lost == 1", "predict[1].claims: 'kept.lost == 1' is false: the run gives 0."),
        ("kept.lost == 0", "kept.lost = 0", "predict[1].claims: 'kept.lost = 0' is not a comparison"),
        ("kept.lost == 0", "ending == 'hung'", "predict[1].claims: ending is never 'hung'"),
        ("kept.lost == 0", "batch(1) > 'a'", "predict[1].claims: > compares only numbers."),
        ("{records}", "{recrods}", "predict[1].question: 'recrods' is neither a setting nor a measure"),
        ("{records}", "{ records }", "predict[1].question: '{ records }' is not a placeholder"),
        ("{records}", "{batch}", "predict[1].question: Write this measure as batch(N)."),
        ("{kept.batches}", "{keep.batches}", "predict[1].explanation: There is no run called 'keep'."),
        ("batch`,", "batch,", "predict[1].explanation: A backtick has no partner."),
        ('ask = "batches"', "", "predict[1].ask: This field is missing."),
        ("value = 2", "value = 5", "predict[1].option: One option must be right, but 0 are. The run gives 2."),
        ("value = 3", 'when = "lost == 3"\ntext = "All"', "predict[1].option: One option must be right, but 2 are."),
        ("value = 2", 'value = "2"', "predict[1].option[1].value: 2 and '2' can't be compared"),
        ("why =", "text =", "predict[1].option[2].why: This field is missing."),
        ('"lost == 0", "smallest', '"lost == 3", "smallest', "challenge.goal: The goal is met before"),
        ("{ num_epochs = 4 }", "{ num_epochs = 3 }", "challenge.solution: These settings don't meet the goal."),
        ("{ num_epochs = 4 }", "{ capacity = 4 }", "challenge.solution.capacity: No such field"),
        ("[challenge]", '[challenge]\nshow = "trouble"', "challenge.show: trouble would give the fix away."),
    ],
)
def test_a_malformed_lesson_names_its_file_and_field_and_spares_the_others(tmp_path, old, new, message):
    assert old in EXAMPLE
    (tmp_path / "sound.toml").write_text(EXAMPLE)
    course = loaded(tmp_path, EXAMPLE.replace(old, new))
    [problem] = course.problems
    assert problem.startswith(f"leftovers.toml: {message}")
    assert list(course.lessons) == [*COURSE.lessons, "sound"]
    with pytest.raises(InputError):
        course.check_whole()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{records}", "{batch(9)}", "predict[1].question: {batch(9)} has no value. The run never gets this far."),
        ("[[predict]]", '[[predict]]\ncode = "{read(3)}"', "predict[1].code: {read(3)} has no value."),
        ("**dropped**", "**dropped", "predict[1].explanation: A ** has no partner"),
        (
            "value = 3",
            'value = 3\nwhy = "No."\n[[predict.option]]\nvalue = 3',
            "predict[1].option: Options 2 and 3 are",
        ),
        ("value = 3", 'value = 3\ntext = "2"', "predict[1].option: Options 1 and 2 are the same."),
    ],
)
def test_a_fault_that_the_first_release_let_pass_is_named_and_the_lesson_still_opens(tmp_path, old, new, message):
    assert old in EXAMPLE
    course = loaded(tmp_path, EXAMPLE.replace(old, new))
    [problem] = course.problems
    assert problem.startswith(f"leftovers.toml: {message}")
    assert list(course.lessons) == [*COURSE.lessons, "leftovers"]
    course.check_whole()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("journey.toml", EXAMPLE, "journey.toml: there is already a lesson called 'journey'"),
        ("mine.toml.txt", EXAMPLE, "mine.toml.txt: a lesson file's name must end in .toml."),
        ("mine.toml", "#" * (MAX_BYTES + 1), "mine.toml is larger than the limit"),
        ("mine.toml", b"\xef\xbb\xbftitle = '\xff'", "mine.toml: It is not valid TOML"),
        ("mine.toml", "a = " + "[" * 5000, "mine.toml: It is not valid TOML"),
        ("mine.toml", "a = " + "9" * 5000, "mine.toml: It is not valid TOML"),
        ("mine.md", EXAMPLE, "must hold from 1 to 100 .toml files, not 0."),
    ],
    ids=range(7),
)
def test_files_that_cannot_be_used_say_why(tmp_path, name, content, message):
    course = loaded(tmp_path, content, name)
    assert course.lessons == COURSE.lessons
    assert [message in problem for problem in course.problems] == [True]


def test_a_folder_that_is_not_there(tmp_path):
    course = load_course(tmp_path / "nowhere")
    assert course.lessons == COURSE.lessons
    assert course.problems[0].startswith("nowhere can't be read")


@pytest.mark.parametrize("filler", ["字", "x", " ", "\t", "*x", "{{x}}"])
def test_a_long_text_is_kept_whole(tmp_path, filler):
    text = "a" + filler * (90_000 // len(filler.encode())) + "z"
    course = loaded(tmp_path, EXAMPLE.replace("Epochs run into each other.", text))
    assert str(course.lessons["leftovers"].challenge.hint) == text


def test_the_lesson_that_the_first_release_documented_still_loads(tmp_path):
    assert "track" not in EXAMPLE and "still" not in EXAMPLE
    assert loaded(tmp_path, EXAMPLE).track("more") == ("leftovers",)


def test_braces_can_be_kept(tmp_path):
    text = EXAMPLE.replace("watch =", """code = 'print(f"{{x}}", {"a": {batch_size}})'\nwatch =""")
    assert loaded(tmp_path, text).lessons["leftovers"].predictions[0].code == 'print(f"{x}", {"a": 4})'


ODD = ["0", "-1", "1.5", "nan", "true", '""', '"x"', "[]", "[[]]", "[1]", '["x"]', "{}", "{ en = 1 }", "1979-05-27"]
ASSIGNMENTS = [line for line in EXAMPLE.splitlines() if " = " in line]


@given(line=st.sampled_from(ASSIGNMENTS), value=st.sampled_from(ODD))
def test_any_value_in_any_field_is_used_or_refused(tmp_path_factory, line, value):
    course = loaded(tmp_path_factory.mktemp("odd"), EXAMPLE.replace(line, f"{line.split(' = ')[0]} = {value}"))
    assert ("leftovers" in course.lessons) != bool(course.problems)

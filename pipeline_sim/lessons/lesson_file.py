"""From a lesson's TOML to a Lesson. This is a stored format: see docs/writing-lessons.md.

Reading runs the lesson too, so one that loads has one right answer to each question, true claims, and a challenge
that starts unsolved and can be solved.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.fields import Choice, Counts
from pipeline_sim.core.words import LANGUAGES, speaking, t
from pipeline_sim.lessons.benches import BENCHES, STAGES
from pipeline_sim.lessons.benches.base import Bench
from pipeline_sim.lessons.benches.pipeline import PIPELINE, record_number
from pipeline_sim.lessons.experiment import Condition, Experiment, Reference
from pipeline_sim.lessons.lesson import Challenge, Lesson, Option, Prediction, Term
from pipeline_sim.lessons.prose import Prose, check, file_problems, fill, unreached
from pipeline_sim.lessons.toml_table import TomlTable, expect
from pipeline_sim.lessons.tracks import OTHER, TRACKS

VERSION = 1
MOST_OPTIONS = 6
_BENCH = Choice("bench", PIPELINE.name, {name: name for name in BENCHES})
_TRACK = Choice("track", OTHER, {name: name for name in TRACKS})
_PART_FIELDS = ("bench", "settings", "runs", "controls", "show", "follow", "code", "claims")


def read_lesson(name: str, document: dict[str, Any]) -> Lesson:
    top = TomlTable(document)
    with top.at("version"):
        if top.get("version", int) != VERSION:
            raise InputError(t("This app reads only version {version}.", version=VERSION))
    top.allow("version", "title", "summary", "track", "term", "predict", "challenge")
    top.need("challenge")
    if not top.tables("predict"):
        with top.at("predict"):
            raise InputError(t("This field is missing."))
    with top.at("track"):
        track = _TRACK.check(top.get("track", str, OTHER))
    return Lesson(
        name,
        _prose(top, "title"),
        _prose(top, "summary"),
        track,
        tuple(map(_term, top.tables("term"))),
        tuple(map(_prediction, top.tables("predict"))),
        _challenge(top.table("challenge")),
        tuple(dict.fromkeys(top.file_problems)),
    )


def _prose(table: TomlTable, key: str, experiment: Experiment | None = None) -> Prose:
    with table.at(key):
        return _as_prose(table.need(key), table, key, experiment)


def _as_prose(value: object, table: TomlTable, key: str, experiment: Experiment | None) -> Prose:
    versions = TomlTable(
        value if isinstance(value, dict) else {"en": expect(value, str)}, table.path_to(key), table.file_problems
    )
    versions.allow(*LANGUAGES)
    prose = Prose({code: versions.get(code, str) for code in dict.fromkeys(["en", *versions.content])})
    for code, text in prose.versions.items():
        field = code if isinstance(value, dict) else ""
        with versions.at(field):
            check(text, experiment)
            versions.note(field, file_problems(text, experiment))
    return prose


def _term(table: TomlTable) -> Term:
    table.allow("name", "means")
    return Term(_prose(table, "name"), _prose(table, "means"))


def _settings(table: TomlTable, bench: Bench) -> dict[str, Any]:
    table.allow(*bench.fields)
    settings = {}
    for name, value in table.content.items():
        field = bench.fields[name]
        if isinstance(field, Counts) and isinstance(value, list):
            value = ",".join(map(str, value))
        with table.at(name):  # TOML has no null, so "none" and "missing" are spelled as in a link
            settings[name] = field.parse(value) if isinstance(value, str) else field.check(value)
    return settings


def _conditions(table: TomlTable, key: str, experiment: Experiment) -> tuple[Condition, ...]:
    with table.at(key):
        conditions = tuple(map(Condition.parse, table.texts(key)))
        for condition in conditions:
            experiment.holds(condition)
    return conditions


def _among(table: TomlTable, key: str, known: tuple[str, ...]) -> tuple[str, ...]:
    with table.at(key):
        for name in table.texts(key):
            if name not in known:
                raise InputError(t("{name} is not one of these: {known}.", name=quoted(name), known=", ".join(known)))
    return tuple(dict.fromkeys(table.texts(key)))


def _part(table: TomlTable) -> dict[str, Any]:
    """Return what predictions and challenges have in common."""
    with table.at("bench"):
        bench = BENCHES[_BENCH.check(table.get("bench", str, PIPELINE.name))]
    runs = table.table("runs")
    experiment = Experiment(
        bench,
        bench.defaults() | _settings(table.table("settings"), bench),
        {name: _settings(runs.table(name), bench) for name in runs.content},
    )
    with table.at("settings"):
        result = experiment.result()
    for name, changes in experiment.runs.items():
        with runs.at(name):
            experiment.changed(changes).result()
    with table.at("follow"):
        tag = table.get("follow", str, "")
        if tag and bench not in STAGES:
            raise InputError(t("Only the pipeline, tf.data and torch benches have records to follow."))
        follow = record_number(result.scenario, tag) if tag else None
    with table.at("code"):
        code = fill(table.get("code", str, "").strip("\n"), experiment, code=True)
        table.note("code", unreached(table.get("code", str, ""), experiment))
    claims = _conditions(table, "claims", experiment)
    for text, claim in zip(table.texts("claims"), claims, strict=True):
        if not experiment.holds(claim):
            with table.at("claims"):
                value = quoted(experiment.value(claim.subject))
                raise InputError(t("{claim} is false: the run gives {value}.", claim=quoted(text, 80), value=value))
    return {
        "experiment": experiment,
        "controls": _among(table, "controls", tuple(bench.fields)),
        "show": _among(table, "show", bench.views),
        "follow": follow,
        "code": code,
        "claims": claims,
    }


def _option(table: TomlTable, question: TomlTable, experiment: Experiment) -> Option:
    table.allow("value", "when", "text", "why")
    if "value" not in table.content and not table.texts("when"):
        table.need("value")
    why = _prose(table, "why", experiment) if "why" in table.content else None
    if "value" not in table.content:
        return Option(_prose(table, "text", experiment), _conditions(table, "when", experiment), why)
    with question.at("ask"):
        asked = Reference.parse(question.get("ask", str))
        experiment.value(asked)
    with table.at("value"):
        value = table.need("value")
        is_value = Condition(asked, "==", value if isinstance(value, int | float) else expect(value, str))
        experiment.holds(is_value)
    spelled = {}
    for code in LANGUAGES:
        with speaking(code):
            words = experiment.spell(asked, value)
            spelled[code] = f"`{words}`" if words == value else words  # such as a b a b, or a shape
    text = _prose(table, "text", experiment) if "text" in table.content else Prose(spelled)
    return Option(text, (is_value, *_conditions(table, "when", experiment)), why)


def _still(table: TomlTable, experiment: Experiment) -> str | None:
    still = table.content.get("still", True)
    if isinstance(still, bool):
        return "" if still else None
    with table.at("still"):
        experiment.named(expect(still, str))
    return str(still)


def _repeats(prediction: Prediction) -> Iterator[str]:
    def reading(option: Option, code: str) -> str:
        with speaking(code):
            return "".join(phrase.text for phrase in option.text.line(prediction.experiment))

    for (first, one), (second, other) in combinations(enumerate(prediction.options, 1), 2):
        if set(one.when) == set(other.when) or any(reading(one, code) == reading(other, code) for code in LANGUAGES):
            yield t("Options {first} and {second} are the same.", first=first, second=second)


def _prediction(table: TomlTable) -> Prediction:
    table.allow("question", "still", "ask", "option", "watch", "explanation", "table", *_PART_FIELDS)
    part = _part(table)
    experiment, entries = part["experiment"], table.tables("option")
    with table.at("table"):
        rows = [expect(row, list) for row in table.get("table", list, [])]
        cells = tuple(tuple(_as_prose(cell, table, "table", experiment) for cell in row) for row in rows)
    prediction = Prediction(
        **part,
        question=_prose(table, "question", experiment),
        still=_still(table, experiment),
        options=tuple(_option(entry, table, experiment) for entry in entries),
        watch=_prose(table, "watch", experiment),
        explanation=_prose(table, "explanation", experiment),
        table=cells,
    )
    with table.at("option"):
        if not 2 <= len(entries) <= MOST_OPTIONS:
            raise InputError(t("A question needs from 2 to {limit} options.", limit=MOST_OPTIONS))
        table.note("option", _repeats(prediction))
        right = sum(map(prediction.is_right, prediction.options))
        if right != 1:
            value = quoted(experiment.value(prediction.options[0].when[0].subject))
            raise InputError(
                t("One option must be right, but {count} are. The run gives {value}.", count=right, value=value)
            )
    for entry, option in zip(entries, prediction.options, strict=True):
        if not prediction.is_right(option):
            entry.need("why")
    return prediction


def _challenge(table: TomlTable) -> Challenge:
    table.allow("task", "goal", "hint", "solution", "moral", *_PART_FIELDS)
    part = _part(table)
    experiment = part["experiment"]
    for key in ("controls", "goal", "solution"):
        table.need(key)
    table.table("solution").allow(*part["controls"])
    challenge = Challenge(
        **part,
        task=_prose(table, "task", experiment),
        goal=_conditions(table, "goal", experiment),
        hint=_prose(table, "hint", experiment),
        solution=_settings(table.table("solution"), experiment.bench),
        moral=_prose(table, "moral", experiment),
    )
    with table.at("show"):
        if "trouble" in challenge.show:
            raise InputError(t("trouble would give the fix away. Show console instead."))
    with table.at("goal"):
        if challenge.is_met({}):
            raise InputError(t("The goal is met before the learner has changed anything."))
    with table.at("solution"):
        if not challenge.is_met(challenge.solution):
            raise InputError(t("These settings don't meet the goal."))
    return challenge

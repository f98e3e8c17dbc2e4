"""`explain`: say what pasted code does, or what a pasted error means."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from pipeline_sim.core.errors import InputError, reading_from
from pipeline_sim.core.fields import declared
from pipeline_sim.formats.encodings import text_of
from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.pasted import edits, wording
from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.loaders import Loader
from pipeline_sim.pasted.messages.diagnosis import Diagnosis, answer, diagnose
from pipeline_sim.pasted.questions import WORLD_SIZE, typed_sizes
from pipeline_sim.pasted.reading.values import Unknown, either, whole
from pipeline_sim.pasted.scenarios.description import Answers, Description
from pipeline_sim.pasted.sorting import MAX_NOTEBOOK, check_length, is_code, is_log
from pipeline_sim.scenario.file import to_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a script, a notebook or an error, or - for standard input")
    parser.add_argument("--files", default="", help="records in each file that the code reads, such as 5,5")
    parser.add_argument("--world-size", default="", help="how many ranks run the code")
    parser.add_argument("--sorted", action="store_true", help="each file holds one class")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of sentences")


def execute(options: Namespace) -> None:
    answers = Answers(typed_sizes(options.files), WORLD_SIZE.parse(options.world_size), options.sorted)
    source = sys.stdin.fileno() if options.file == Path("-") else options.file
    with reading_from(options.file), open(source, "rb") as file:  # noqa: PTH123
        content = file.read(MAX_NOTEBOOK + 1)
    if len(content) > MAX_NOTEBOOK:
        raise InputError(f"{options.file} is larger than the limit of {MAX_NOTEBOOK:,} bytes.")
    check_length(text := text_of(content))
    if is_log(text):
        raise InputError(f"{options.file} is a loader's log. Give it to pipeline-sim audit.")
    if is_code(text):
        explanation = Explanation(text, answers)
        print(json.dumps(_code_result(explanation)) if options.json else "\n".join(_code_lines(explanation)).strip())
    else:
        diagnosis = diagnose(text)
        print(json.dumps(vars(diagnosis)) if options.json else "\n".join(_message_lines(diagnosis)))


def _code_result(explanation: Explanation) -> dict[str, Any]:
    first = explanation.first_loader
    pipeline = explanation.pipeline(first) if first else None
    staged = pipeline.staged if pipeline else None
    result = {
        "library": next(iter(explanation.libraries), None),
        "loaders": [_loader(list(reached)) for _, reached in groupby(explanation.loaders, lambda each: each.call.node)],
        "findings": [
            {
                "kind": each.fault.kind,
                "mistake": each.mistake.name,
                "line": each.fault.line,
                "seen": str(each.fault.seen),
                "because": str(each.mistake.cause),
                "remedy": str(each.fix),
                "fixed": explanation.fixed(each),
            }
            for each in explanation.findings
        ],
        "looked_for": [mistake.name for mistake in explanation.looked_for],
        "notes": [{"kind": "assumed", "line": first.call.line, "text": text} for text in wording.assumed(pipeline)]
        if first and pipeline
        else [],
        "stage": to_json(staged.scenario) if staged else None,
        "scaled": [str(change) for change in staged.changes] if staged else [],
    }
    if first and pipeline and first.library == QueueScenario.library:
        return result | {"scenario": _queue_scenario(pipeline.description)}
    return result | {"exact": explanation.exact is not None, "ranks": explanation.exact or []}


def _loader(reached: list[Loader]) -> dict[str, Any]:
    """Describe one call. Where it is reached several times, a setting is given only if they all agree."""
    first, names = reached[0], dict.fromkeys(name for each in reached for name in each.settings)
    settings = {name: either(*(each.settings.get(name, Unknown()) for each in reached)) for name in names}
    plain = {name: wording.plain_value(value) for name, value in settings.items()}
    return {
        "line": first.call.line,
        "name": ", ".join(dict.fromkeys(each.name for each in reached)),
        "library": first.library or None,
        **plain,
        "batch_size": whole(settings["batch_size"]),
        "unknown": [name for name in names if plain[name] is None and settings[name] is not None],
    }


def _queue_scenario(description: Description) -> dict[str, Any]:
    """At its own size it may be more than `run` accepts, so it is written unchecked. Null is a setting left open."""
    defaults = {name: field.default for name, field in declared(QueueScenario).items()}
    values = defaults | description.values | dict.fromkeys(description.unknown - {"files"})
    return to_json(cast(QueueScenario, SimpleNamespace(library=QueueScenario.library, **values)))


def _code_lines(explanation: Explanation) -> Iterator[str]:
    yield wording.headline(explanation)
    for finding in explanation.findings:
        yield from [
            "",
            f"Line {finding.fault.line}: {finding.fault.seen}",
            f"  {finding.mistake.cause}",
            f"  Fix: {finding.fix}",
        ]
        if fixed := explanation.fixed(finding):
            yield from (
                f"{number:>7} {sign} {line}" for sign, number, line in edits.difference(explanation.code, fixed)
            )
    loaders = wording.distinct(explanation.loaders)
    sections = {
        "Loaders": [f"line {each.call.line}, {each.name}: {wording.settings(each)}" for each in loaders],
        "What your loops get, exactly": list(wording.received(explanation)),
        "Looked for": [str(mistake.title) for mistake in explanation.looked_for],
        "To see what it really delivers, record a run": wording.record_commands(explanation),
    }
    for title, lines in sections.items():
        if lines:
            yield from ["", title, *(f"  {line}" for line in lines)]


def _message_lines(diagnosis: Diagnosis) -> Iterator[str]:
    yield from diagnosis.answer.lines() if diagnosis.answer else ()
    yield from filter(None, [diagnosis.lead_in])
    for name in diagnosis.others:
        yield from answer(name, diagnosis.library).lines()

"""`explain`: say what pasted code does, or what a pasted error means."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from pipeline_sim.core.errors import InputError, reading_from
from pipeline_sim.formats.encodings import text_of
from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.pasted import patches, wording
from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.messages.diagnosis import Diagnosis, answer, diagnose
from pipeline_sim.pasted.questions import FILES, WORLD_SIZE
from pipeline_sim.pasted.sorting import MAX_PASTE, is_code, is_log
from pipeline_sim.scenario.file import to_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a text file with code or an error, or - for standard input")
    parser.add_argument("--files", default="", help="records in each file that the code reads, such as 5,5")
    parser.add_argument("--world-size", default="", help="how many ranks run the code")
    parser.add_argument("--sorted", action="store_true", help="each file holds one class")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of sentences")


def execute(options: Namespace) -> None:
    files, world_size = FILES.parse(options.files), WORLD_SIZE.parse(options.world_size)
    source = sys.stdin.fileno() if options.file == Path("-") else options.file
    with reading_from(options.file), open(source, "rb") as file:  # noqa: PTH123
        text = text_of(file.read(4 * (MAX_PASTE + 2)))  # a character takes up to four bytes
    if len(text) > MAX_PASTE:
        raise InputError(f"{options.file} is longer than the limit of {MAX_PASTE:,} characters.")
    if is_log(text):
        raise InputError(f"{options.file} is a loader's log. Give it to pipeline-sim audit.")
    if is_code(text):
        explanation = Explanation(text, files or None, world_size, options.sorted)
        print(json.dumps(_code_result(explanation)) if options.json else "\n".join(_code_lines(explanation)))
    else:
        diagnosis = diagnose(text)
        print(json.dumps(vars(diagnosis)) if options.json else "\n".join(_message_lines(diagnosis)))


def _code_result(explanation: Explanation) -> dict[str, Any]:
    reading, description = explanation.reading, explanation.description
    result: dict[str, Any] = {"library": reading.library}
    if description.kind is QueueScenario:
        # At its own size it may be more than `run` accepts, so it is written without being checked.
        result["scenario"] = to_json(cast(QueueScenario, SimpleNamespace(library="queues", **description.values)))
    else:
        result |= {"exact": reading.exact, "ranks": reading.ranks}
    return result | {
        "findings": [
            {"kind": each.key, "seen": each.seen, "because": each.because, "remedy": each.remedy, "fixed": each.fixed}
            for each in explanation.problems
        ],
        "notes": [{"kind": note.tone, "line": note.line, "text": str(note.text)} for note in explanation.notes],
        "stage": explanation.scenario and to_json(explanation.scenario),
        "scaled": explanation.scaled,
    }


def _code_lines(explanation: Explanation) -> Iterator[str]:
    yield from filter(None, [explanation.headline, explanation.refusal])
    for problem in explanation.problems:
        yield " ".join(filter(None, [problem.seen, problem.because, problem.remedy and f"Fix: {problem.remedy}."]))
        if problem.fixed:
            changed = patches.difference(explanation.reading.code, problem.fixed)
            yield from (f"{number:>5} {sign} {line}" for sign, number, line in changed)
    yield from filter(None, [wording.counted_on(explanation)])
    sections = {
        "Understood": wording.understood(explanation),
        "Assumed": [*wording.assumed(explanation), *filter(None, [wording.scaling(explanation)])],
        "Not modelled": wording.not_modelled(explanation),
        "The exact order" if explanation.exact else "One possible order": wording.received(explanation),
    }
    for title, lines in sections.items():
        if lines:
            yield from ["", title, *(f"  {line}" for line in lines)]


def _message_lines(diagnosis: Diagnosis) -> Iterator[str]:
    yield from diagnosis.answer.lines() if diagnosis.answer else ()
    yield from filter(None, [diagnosis.lead_in])
    for name in diagnosis.others:
        yield from answer(name, diagnosis.library).lines()

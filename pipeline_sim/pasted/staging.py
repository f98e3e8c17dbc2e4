"""The player's data for one loader: its scenario's run, beside the user's own lines."""

import re

from pipeline_sim.core.words import t
from pipeline_sim.pasted.explanation import Explanation, Pipeline
from pipeline_sim.stage.staging import Stage, stage

MOST_LINES = 28  # of a longer paste, only the pipeline's lines are shown
_LONGEST_PASSAGE = 12


def with_own_lines(explanation: Explanation, pipeline: Pipeline) -> Stage:
    assert pipeline.staged
    return stage(pipeline.staged.scenario) | {
        "code": _code(explanation.script.lines, pipeline.description.lines),
        "exact": False,
        "fidelity": [t("One possible order"), t("Your settings, on stand-in records.")],
        "remarks": [*filter(None, [pipeline.staged.sentence])],
        "verdict": "",  # it would be on the scenario, and sound like one on the program
        "offers": [],
    }


def _code(lines: list[str], parts: dict[str, tuple[int, int]]) -> dict[str, object]:
    spans = {name: (first, min(last, first + _LONGEST_PASSAGE)) for name, (first, last) in parts.items()}
    shown = range(1, len(lines) + 1)
    kept = {number for first, last in spans.values() for number in range(first, last + 1)}
    kept |= {_statement_start(lines, number) for number in kept}
    rows: list[str] = []
    margin = ""
    row_of: dict[int, int] = {}
    for number in shown if len(lines) <= MOST_LINES else sorted(kept & {*shown}):
        if number - 1 not in row_of and number > 1:
            rows.append(f"# {t('Line {line}:', line=number)}")
            margin = " " * (len(lines[number - 1]) - len(lines[number - 1].lstrip()))
        row_of[number] = len(rows)
        rows.append(lines[number - 1].removeprefix(margin))
    lit = {name: (row_of[first], row_of[last]) for name, (first, last) in spans.items() if last in row_of}
    return {"text": "\n".join(rows), "lines": lit, "download": "", "prints": ""}


def _statement_start(lines: list[str], number: int) -> int:
    """A call in the middle of a chain is shown with the line before it."""
    return number - 1 if 1 < number <= len(lines) and re.match(r"\s*\.", lines[number - 1]) else number

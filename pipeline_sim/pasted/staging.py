"""The player's data for a pasted program: the scenario's run, beside the user's own lines."""

import re

from pipeline_sim.core.words import t
from pipeline_sim.pasted import wording
from pipeline_sim.pasted.describing.description import span
from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.stage.staging import Stage

MOST_LINES = 28  # of a longer paste, only the pipeline's lines are shown
_LONGEST_PASSAGE = 12


def with_own_lines(run: Stage, explanation: Explanation) -> Stage:
    exact, *fidelity = explanation.fidelity
    return run | {
        "code": _code(explanation),
        "exact": exact,
        "fidelity": fidelity,
        "remarks": [*filter(None, [wording.scaling(explanation)])],
        # The stage's own verdict is on the scenario, which may be only near to the program.
        "verdict": run["verdict"] if exact else "",
        "offers": [],
    }


def _code(explanation: Explanation) -> dict[str, object]:
    lines = explanation.reading.code.split("\n")
    spans = {name: span(node) for name, node in explanation.description.passages.items()}
    spans = {name: (first, min(last, first + _LONGEST_PASSAGE)) for name, (first, last) in spans.items() if first}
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

"""Is the longest script that may be pasted read at once? Run: python -m benchmarks.pasted

Realistic scripts are joined up to the limit, and the reading is timed beside Python's own compiling of them.
"""

import json
from functools import partial

from benchmarks.timing import medians, timed
from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.source import MAX_CODE
from scripts.browsing import ROOT


def longest_script() -> str:
    cases = (ROOT / "tests/recorded/pastes.jsonl").read_text("utf-8").splitlines()
    code = ""
    for script in [json.loads(case)["paste"] for case in cases] * 3:
        code += script if len(code) + len(script) <= MAX_CODE else ""
    return code


def explain(code: str) -> object:
    explanation = Explanation(code)
    assert explanation.examined and explanation.first_loader
    return explanation.findings, explanation.exact, explanation.pipeline(explanation.first_loader)


def main() -> None:
    code = longest_script()
    timers = {"compile": partial(timed, compile, code, "paste", "exec"), "explain": partial(timed, explain, code)}
    compiling, ours = medians(timers, rounds=5).values()
    loaders = len(Explanation(code).loaders)
    print(f"{len(code):,} characters with {loaders} loaders")
    print(f"{ours:.0f} ms (target: 1,000), which is {ours / compiling:.0f} times compile")


if __name__ == "__main__":
    main()

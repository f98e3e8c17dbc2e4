"""Helpers that tests of every area share."""

import json
from pathlib import Path

ROOT = Path(__file__).parents[1]


def recorded(name):
    """Return the cases in one of the files that were recorded from the real libraries."""
    return [json.loads(line) for line in (ROOT / "tests/recorded" / f"{name}.jsonl").read_text("utf-8").splitlines()]


def only_like(got, want):
    """Return `got` without the keys that `want` lacks, at every depth."""
    if isinstance(got, dict) and isinstance(want, dict):
        return {key: only_like(got[key], want[key]) for key in want if key in got}
    if isinstance(got, list) and isinstance(want, list) and len(got) == len(want):
        return [only_like(*pair) for pair in zip(got, want, strict=True)]
    return got

"""What is said of a pasted program, held against the program itself on the real library."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.pasted.programs import programs

FAULTY = programs("faulty")
EXACT = [each for each in programs("orders") if not each.name.startswith("not sure")]
RECORDS = list(range(12))


def fixed(program):
    explanation = program.explained()
    return program._replace(code=program.fixed or explanation.fixed(explanation.findings[0]))


@pytest.fixture(scope="module")
def really(tmp_path_factory):
    """Return what each rank printed. All of a framework's programs run in one process."""
    results = {}

    def printed(program):
        is_torch = program.library == "torch"
        for module in ("torch", "accelerate") if is_torch else ("tensorflow",):
            if not find_spec(module):
                pytest.skip(f"{module} is not installed")
        if program not in results:
            cases = [each for each in (*EXACT, *FAULTY, *map(fixed, FAULTY)) if (each.library == "torch") == is_torch]
            path = tmp_path_factory.mktemp("pasted") / "programs.json"
            path.write_text(json.dumps([(each.library, each.code, each.ranks) for each in cases]), "utf-8")
            subprocess.run([sys.executable, Path(__file__).with_name("recorder.py"), path], check=True, timeout=200)
            results.update(zip(cases, json.loads(path.read_text("utf-8")), strict=True))
        return results[program]

    return printed


def records(ranks, *names):
    return [record for rank in ranks for name in names for batch in rank.get(name, ()) for record in batch]


def in_any_epoch(ranks, split):
    return set(records(ranks, *(f"{split} {epoch}" for epoch in range(4))))


SHOWS = {
    "nothing": lambda ranks: not records(ranks, "train 0"),
    "mislabelled": lambda ranks: records(ranks, "train 0") != records(ranks, "label"),
    "leak": lambda ranks: bool(in_any_epoch(ranks, "train") & in_any_epoch(ranks, "val")),
    "duplicates": lambda ranks: any(
        len(set(epoch)) < len(epoch) for epoch in (records(ranks, f"train {number}") for number in range(4))
    ),
    "ran_out": lambda ranks: "ran out" in ranks[0],
    "lost": lambda ranks: len(set(records(ranks, "train 0", "val 0"))) < len(RECORDS),
    "same_augmentation": lambda ranks: ranks[0]["drawn"][0] == ranks[0]["drawn"][1],
    "shared_transform": lambda ranks: set(records(ranks, "train changed")) == set(records(ranks, "val changed")),
    "frozen_order": lambda ranks: records(ranks, "train 0") == records(ranks, "train 1"),
    "frozen_augmentation": lambda ranks: records(ranks, "drawn 0") == records(ranks, "drawn 1"),
    "frozen_batches": lambda ranks: sorted(ranks[0]["train 0"]) == sorted(ranks[0]["train 1"]),
    "weak_mixing": lambda ranks: max(records(ranks, "train 0")[:3]) < len(RECORDS) / 2,
}


@pytest.mark.parametrize("program", EXACT, ids=str)
def test_an_order_that_is_called_exact_is_the_librarys(program, really):
    assert program.explained().exact == really(program)


@pytest.mark.parametrize("program", FAULTY, ids=str)
def test_a_finding_is_real_and_its_fix_ends_it_and_loses_no_record(program, really):
    shows = SHOWS[program.explained().findings[0].fault.kind]
    assert shows(really(program))
    after = really(fixed(program))
    assert not shows(after)
    assert sorted(records(after, "train 0", "val 0")) == RECORDS

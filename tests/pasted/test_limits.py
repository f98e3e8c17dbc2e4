"""Whatever is pasted, the answer is a result or a message, after a bounded amount of work."""

import random
import re

import pytest

from pipeline_sim.core.errors import InputError
from pipeline_sim.pasted import wording
from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.scenarios.description import Answers
from pipeline_sim.pasted.sorting import is_code
from pipeline_sim.pasted.source import MAX_CODE
from tests.pasted.programs import programs
from tests.support import recorded

LOADER = "\nfor batch in DataLoader(range(8), batch_size=x):\n    pass\n"
GREEDY = [
    "x = 9**9**9",
    "x = len([0] * 10**10)",
    "x = 1 << 10**12",
    "x = len(range(10**19))",
    "x = round(1, -10**9)",
    "x = sum(range(10**15))",
    "x = int('a' in range(10**15))",
    "x = 2\nwhile True:\n    x *= x",
    "x = (1,)\n" + "x = (x, x)\n" * 90 + "x = x == x",
    "x = (1,)\n" + "x = (*x, *x)\n" * 90,
    "class A0: pass\n" + "".join(f"class A{n + 1}(A{n}, A{n}): pass\n" for n in range(60)) + "x = A60().x",
    "def f(n):\n    return f(n + 1) + f(n + 2)\nx = f(0)",
    "def f0(): pass\n" + "".join(f"def f{n + 1}(): {f'f{n}(); ' * 9}\n" for n in range(11)) + "x = f11()",
    "x = [y " + "for y in (1, 2, 3, 4) " * 30 + "]",
    "def f():\n" + "    if a:\n        if b: return 1\n" * 900 + "x = f()",
    "def f():\n" + "    if a: return 1\n" * 2000 + "x = f()",
]
PIECES = [
    "None",
    "0",
    "-1",
    "10**9",
    "[]",
    "{}",
    "'a'",
    "x",
    "True",
    "1.5",
    "ds",
    "loader",
    "(1, 2)",
    "len",
    "*",
    "self",
]


@pytest.mark.parametrize("code", GREEDY, ids=range(len(GREEDY)))
def test_greedy_code_is_bounded_and_never_exact(code):
    assert not Explanation(code + LOADER).exact


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = 1\n" * MAX_CODE, "The limit is 60,000"),
        ("x = " + "-" * 5000 + "1", "nested more than 100"),
        ("x = " + "1 + " * 200 + "1", "nested more than 100"),
        ("import torch\nx = (1,\n", "Line 2"),
        ("import torch\nx = 1\0", "can't be read as Python"),
    ],
    ids=range(5),
)
def test_a_refusal_names_its_cause(code, words):
    with pytest.raises(InputError, match=words):
        Explanation(code)


def test_a_paste_is_never_run(tmp_path):
    path = tmp_path / "made"
    calls = [f"open({str(path)!r}, 'w').write('x')", f"__import__('pathlib').Path({str(path)!r}).touch()"]
    Explanation("\n".join([*calls, *(f"eval({call!r})" for call in calls), "x = 2"]) + LOADER)
    assert not path.exists()


def mutated(text, rng):
    for _ in range(rng.randint(1, 3)):
        lines, words = text.split("\n"), re.split(r"(\w+)", text)
        first, second = rng.randrange(len(lines)), rng.randrange(len(lines))
        if rng.random() < 0.7 and len(words) > 1:
            words[rng.randrange(1, len(words), 2)] = rng.choice([rng.choice(PIECES), rng.choice(words[1::2])])
            text = "".join(words)
        else:
            lines[first] = rng.choice(["", lines[second]])
            text = "\n".join(lines)
    return text


TEXTS = [
    *(each.code for file in ("faulty", "look_alikes", "orders") for each in programs(file)),
    *(case["program"] for case in recorded("programs")),
    *(case["paste"] for case in recorded("pastes")),
]


def answer(seed):
    rng = random.Random(seed)
    text = mutated(rng.choice(TEXTS), rng)
    if not is_code(text):
        return text
    answers = Answers(rng.choice([(), (3, 0, 5), (7,)]), rng.choice([None, 1, 3]), rng.random() < 0.2)
    explanation = Explanation(text, answers)
    loaders = [(wording.settings(each), explanation.pipeline(each)) for each in explanation.loaders]
    return loaders, explanation.exact, [explanation.fixed(each) for each in explanation.findings]


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_a_mutated_paste_gets_a_result_or_a_message(first):
    for seed in range(first, first + 50):
        try:
            assert answer(seed)
        except InputError as error:
            assert str(error)

"""Whatever is pasted, the answer is a result or a message, after a bounded amount of work."""

import random
import re

import pytest

from pipeline_sim.core.errors import InputError
from pipeline_sim.pasted import wording
from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.messages.diagnosis import diagnose
from pipeline_sim.pasted.python.source import MAX_CODE
from pipeline_sim.pasted.reading import read
from pipeline_sim.pasted.sorting import MAX_PASTE, is_code
from pipeline_sim.pasted.staging import with_own_lines
from pipeline_sim.stage.staging import stage
from tests.pasted.programs import programs, scripts
from tests.support import recorded

LOADER = "\nfor batch in DataLoader(range(8), batch_size=x):\n    pass\n"
GREEDY = [
    "x = 9**9**9",
    "x = len([0] * 10**10)",
    "x = 1 << 10**12",
    "x = len('%999999999d' % 1)",
    "x = len('{:>999999999}'.format(1))",
    "x = len(f'{1:>999999999}')",
    "x = sum(range(10**15))",
    "x = len([n for n in range(10**12) if n < 0])",
    "x = int('a' in range(10**15))",
    "x = 2\nwhile True:\n    x *= x",
    "x = 'ab'\nwhile True:\n    x += x",
    "x = [1]\nfor _ in range(90):\n    x = [x, x]\nx = x == list(x)",
    "def f(n):\n    return f(n + 1) + f(n + 2)\nx = f(0)",
    "import itertools\nx = next(itertools.islice(itertools.count(), 10**15, None))",
    "x = len(torch.randperm(10**12))",
    "np.random.seed(0)\nx = np.random.randint(0, 9, (10**6, 10**6))[0]",
    "np.random.seed(0)\nx = np.random.choice(9, 10**12)[0]",
    "x = len(np.repeat([1, 2], 10**12))",
    "x = len(np.array_split(range(9), 10**12))",
    "x = len(set(range(10**12)))",
    "x = len(list(tf.data.Dataset.range(3).repeat().skip(10**12)))",
    "x = len(list(tf.data.Dataset.range(3).repeat().shuffle(10**12, seed=1)))",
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


@pytest.mark.parametrize("code", GREEDY)
def test_greedy_code_is_bounded_and_never_exact(code):
    assert not read(code + LOADER).exact


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = 1\n" * MAX_CODE, "The limit is 60,000"),
        ("x = " + "-" * 5000 + "1", "nested more than 100"),
        ("x = " + "1 + " * 200 + "1", "nested more than 100"),
        ("import torch\nx = (1,\n", "Line 2"),
        ("import torch\nx = 1\0", "can't be read as Python"),
        ("import torch\nx = 1", "No pipeline was found"),
    ],
    ids=range(6),
)
def test_a_refusal_names_its_cause(code, words):
    with pytest.raises(InputError, match=words):
        Explanation(code)


def test_a_paste_past_the_limit_is_refused():
    with pytest.raises(InputError, match="500,000"):
        is_code("x" * (MAX_PASTE + 1))


def test_a_paste_is_never_run(tmp_path):
    path = tmp_path / "made"
    calls = [f"open({str(path)!r}, 'w').write('x')", f"__import__('pathlib').Path({str(path)!r}).touch()"]
    read("\n".join([*calls, *(f"eval({call!r})" for call in calls), "x = 2"]) + LOADER)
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
    *(each.code for library in ("torch", "tf_data") for each in programs(library)),
    *scripts().values(),
    *(case["program"] for case in recorded("programs")),
    *(case["message"] for case in recorded("errors")),
]


def answer(seed):
    rng = random.Random(seed)
    text = mutated(rng.choice(TEXTS), rng)
    if not is_code(text):
        return diagnose(text)
    explanation = Explanation(text, rng.choice([None, (3, 0, 5), (7,)]), rng.choice([None, 1, 3]), rng.random() < 0.2)
    run = explanation.scenario and with_own_lines(stage(explanation.scenario), explanation)
    return explanation.headline, wording.understood(explanation), wording.received(explanation), run


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_a_mutated_paste_gets_a_result_or_a_message(first):
    for seed in range(first, first + 50):
        try:
            assert answer(seed)
        except InputError as error:
            assert str(error)

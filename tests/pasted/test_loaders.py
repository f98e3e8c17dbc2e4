"""`explain` lists every loader with the settings that the text decides, and invents none."""

import json

import pytest

from pipeline_sim.cli import main
from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.sorting import MAX_PASTE
from pipeline_sim.shuffle.links import to_lab
from tests.support import only_like, recorded

FLAG = "p = argparse.ArgumentParser()\np.add_argument('-b', '--size', type=int, default=8)\n"
SIZES = {
    "n = 4\nn *= 2": 8,
    FLAG + "n = p.parse_args().size": 8,
    FLAG + "p.set_defaults(size=2)\nn = vars(p.parse_known_args()[0])['size']": 2,
    "@dataclass\nclass C:\n  size: int = field(default=8)\nn = C().size + C(1).size": 9,
    "class A:\n  def __init__(s, n=3): s.n = n\nclass B(A):\n  def __init__(s): super().__init__(5)\nn = B().n": 5,
    "from absl import flags\nflags.DEFINE_integer('n', 8, '')\nn = flags.FLAGS.n": 8,
    "c = {'n': 1}\nc.update({**c, 'n': 8})\nn = c.get('n', 2)": 8,
    "class A:\n  n: int = 8\nclass B:\n  a: A = field(default_factory=A)\nn = tyro.cli(B).a.n": 8,
    "class A:\n  n: int = 8\n_, a = HfArgumentParser((Other, A)).parse_args_into_dataclasses()\nn = a.n": 8,
    "n = 8 if cuda else 8": 8,
    "def f():\n  global n\n  n = 8\nn = 1\nf()": 8,
    "n = 8 if cuda else 4": None,
    "n = int(os.environ.get('BATCH', 8))": None,
    "n = 8\nfor _ in stages:\n  n *= 2": None,
    "n = 8\ntry:\n  probe()\nexcept MemoryError:\n  n = 4": None,
    "c = {'n': 8}\nc.update(json.load(f))\nn = c['n']": None,
    "c = {'n': 8}\nc[key] = 1\nn = c['n']": None,
    "c = {'n': 8, **others}\nn = c['n']": None,
    FLAG + "a = p.parse_args()\nfor k in saved: setattr(a, k, saved[k])\nn = a.size": None,
    FLAG + "a = p.parse_args()\na.__dict__.update(saved)\nn = a.size": None,
    FLAG + "n = p.parse_args(['-b', '2']).size": None,
    FLAG + "p.set_defaults(**saved)\nn = p.parse_args().size": None,
    "def f(c):\n  if c.small: return 2\n  return 8\nn = f(config)": None,
    "n = len(np.arange(9)[:size])": None,
    "n = 9**9**9": None,
}


@pytest.fixture
def explain(tmp_path, capsys):
    def run(content, *flags):
        path = tmp_path / "paste"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["explain", str(path), "--json", *flags])
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


@pytest.mark.parametrize(("code", "size"), SIZES.items())
def test_a_setting_is_followed_or_unknown(code, size, explain):
    [loader] = explain(f"{code}\nloader = DataLoader(data, batch_size=n)")["loaders"]
    assert (loader["batch_size"], "batch_size" in loader["unknown"]) == (size, size is None)


@pytest.mark.parametrize(
    ("code", "sizes"),
    [
        ("DataLoader(data, **options)", [None]),
        ("DataLoader(data, batch_sampler=batches)", [None]),
        ("DataLoader(data, batch_sampler=BatchSampler(order, 4, False))", [4]),
        ("def make(n=8):\n  return DataLoader(data, n)", [None]),
        ("def make(n=8):\n  return DataLoader(data, n)\nmake()", [8]),
        ("def make(n=8):\n  return DataLoader(data, n)\nmake(), make(2)", [None]),
        ("debug = False\nif debug:\n  DataLoader(data, 2)\nelse:\n  DataLoader(data)", [2, 1]),
        ("from mine import DataLoader\nDataLoader('train.csv', 3)", [None]),
    ],
)
def test_every_call_is_listed_once(code, sizes, explain):
    assert [each["batch_size"] for each in explain(code)["loaders"]] == sizes


@pytest.mark.parametrize("case", recorded("pastes"), ids=lambda case: case["name"])
def test_a_realistic_scripts_loaders_are_listed_and_each_can_be_run(case, explain):
    assert only_like(explain(case["paste"])["loaders"], case["loaders"]) == case["loaders"]
    explanation = Explanation(case["paste"])
    for pipeline in map(explanation.pipeline, explanation.loaders):
        assert pipeline.staged
        assert pipeline.description.departs or to_lab(pipeline.scenario)


def test_a_third_of_the_recorded_programs_match_and_none_is_wrongly_exact(explain):
    cases, matched = recorded("programs"), 0
    for case in cases:
        files = ",".join(map(str, case.get("files", ())))
        got = explain(case["program"], f"--files={files}", f"--world-size={case.get('world_size', 1)}")
        matches = only_like(got, case["expect"]) == case["expect"]
        assert matches or not got.get("exact"), case["name"]
        matched += matches
    assert matched >= len(cases) / 3


CODE = "size = 16  # é\nloader = DataLoader(data, size)\n"
CELLS = [
    {"cell_type": "markdown", "source": ["DataLoader(data, 1)"]},
    {"cell_type": "code", "source": ["%%bash\n", "ls -l *"]},
    {"cell_type": "code", "source": ["!pip install torch\n", CODE], "outputs": [{"data": "x" * MAX_PASTE}]},
]


@pytest.mark.parametrize(
    "content",
    [
        CODE.replace("\n", "\r\n").encode("utf-16"),
        f"Why is this slow?\n```python\n{CODE}```\nThanks!",
        f'"""Run it so:\n```\n>>> train()\n```\n"""\n%matplotlib inline\n{CODE}',
        "".join(f">>> {line}\n" for line in CODE.splitlines()),
        json.dumps({"cells": CELLS}),
    ],
    ids=["UTF-16", "fenced", "a fence in a docstring", "prompts", "notebook"],
)
def test_code_is_read_however_it_was_saved(content, explain):
    assert [(each["name"], each["batch_size"]) for each in explain(content)["loaders"]] == [("loader", 16)]


def test_a_notebook_that_is_cut_short_is_refused(explain):
    assert "cut short" in explain(json.dumps({"cells": CELLS[:2]})[:-5])


@pytest.mark.parametrize("sizes", ["1,281", "50,000", "1,281,167", "20, 1,281"])
def test_a_size_with_a_comma_is_asked_about(sizes, explain):
    assert "one number, or one for each file" in explain(CODE, f"--files={sizes}")


@pytest.mark.parametrize(("sizes", "files"), [("1, 81", [1, 81]), ("5,5", [5, 5]), ("81", [81])])
def test_plain_sizes_reach_the_stage(sizes, files, explain):
    assert explain(CODE, f"--files={sizes}")["stage"]["files"] == files


def test_the_lab_gets_the_loader_at_its_real_size():
    explanation = Explanation("tf.data.Dataset.range(60000).batch(100).shuffle(7)")
    scenario = to_lab(explanation.pipeline(explanation.loaders[0]).scenario).scaled.scenario
    assert (scenario.total, [str(op) for op in scenario.ops[1:]]) == (60000, ["batch(100)", "shuffle(7)"])

import json
import subprocess
import sys
from urllib.parse import parse_qsl, urlencode

import pytest

from pipeline_sim.cli import main
from pipeline_sim.pasted import patches, wording
from pipeline_sim.pasted.examples import EXAMPLES
from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.reading import read
from pipeline_sim.pasted.staging import with_own_lines
from pipeline_sim.shuffle.settings import SETTINGS as LAB
from pipeline_sim.stage.staging import stage
from pipeline_sim.ui.check.lab import lab_query
from tests.pasted.programs import programs, scripts
from tests.support import only_like, recorded

CASES = {case["name"]: case for case in recorded("programs")}
OWN = [each for library in ("torch", "tf_data") for each in programs(library)]
LOOP = "for batch in DataLoader(range(4), 2):"


def explained(start):
    [case] = [case for name, case in CASES.items() if name.startswith(start)]
    return Explanation(case["program"], tuple(case.get("files", ())) or None, case.get("world_size", 1))


@pytest.mark.parametrize("name", CASES)
def test_a_recorded_program(name, tmp_path, capsys):
    case, path = CASES[name], tmp_path / "paste.py"
    path.write_text(case["program"], "utf-8")
    files = ",".join(map(str, case.get("files", ())))
    command = ["explain", str(path), f"--files={files}", f"--world-size={case.get('world_size', 1)}"]
    assert main([*command, "--json"]) == 0
    assert only_like(json.loads(capsys.readouterr().out), case["expect"]) == case["expect"]
    assert main(command) == 0
    assert "Understood" in capsys.readouterr().out


@pytest.mark.parametrize("program", OWN, ids=lambda each: each.name)
def test_only_a_knowable_order_is_called_exact(program):
    assert read(program.code, program.files, program.ranks).exact == program.knowable


@pytest.mark.parametrize(
    "paste",
    [
        f"Try this:\n```python\n{LOOP}\n    pass\n```\nIt prints two batches.",
        f"        {LOOP}\n            print 'a batch'",
        f"In [1]: {LOOP}\n   ...:     pass\nOut[1]: 3",
        f"%%time\r\n!nvidia-smi\r\n{LOOP}\r\n\tpass",
        f">>> {LOOP}\n...     print(batch)\ntensor([0, 1])",
        f"x = 1\n    {LOOP}",
        f"\x1b[32mname = \u201ca\u201d\x1b[0m\n{LOOP}\n\u00a0\u00a0pass",
    ],
)
def test_a_messy_paste(paste):
    assert list(read(paste).ranks[0].values()) == [[[0, 1], [2, 3]]]


@pytest.mark.parametrize(
    ("start", "key", "new_line"),
    [
        ("mistake: batch before", "frozen_batches", "ds = ds.shuffle(300, seed=5).batch(batch_size=3)"),
        ("mistake: take/skip", "leak", "reshuffle_each_iteration=False)"),
        ("mistake: the result of shuffle", "line 11", "dataset = dataset.shuffle(len(xs), seed=0)"),
        ("mistake: the seed is set again", "frozen_order", "seed_everything()"),
        ("mistake: several ranks", "duplicates", "loader.sampler.set_epoch(epoch)"),
        ("mistake: IterableDataset with two", "duplicates", "def all_records(self):"),
        ("mistake, old blog style: start", "start_queue_runners", "start_queue_runners(sess, coord)"),
        ("mistake, old blog style: image", "fetch", "fetched = sess.run([img_batch, label_batch])"),
    ],
)
def test_a_fix_is_a_change_to_the_users_lines(start, key, new_line):
    explanation = explained(start)
    [problem] = [each for each in explanation.problems if each.key == key]
    changed = patches.difference(explanation.reading.code, problem.fixed)
    assert any(line.endswith(new_line) for sign, _, line in changed if sign == "+")


def test_an_argument_that_a_dict_may_give_already_is_fixed_in_words():
    [problem] = explained("mistake: shared kwargs").problems[:1]
    assert (problem.remedy, problem.fixed) == ("Keep the last batch", None)


@pytest.mark.parametrize(
    ("name", "keys", "headline"),
    [
        ("distributed training on a library's data set", ["frozen_order", "held_drop_last"], ""),
        ("a sound single-GPU script", [], "No fault shows on stand-in data"),
        ("a Keras script that splits after a shuffle", ["leak"], ""),
        ("a sound TFRecord script", [], "No fault shows on stand-in data"),
        ("a fragment of a chain", ["frozen_batches"], "Not all is understood (line 2)"),
        ("a fragment of a loader", [], "No fault shows on stand-in data"),
        ("a function that nothing calls", ["frozen_order"], ""),
        ("a stream of unknown things", ["duplicates"], ""),
        ("a tutorial on queues", ["local_variables_initializer"], ""),
        ("pictures that are listed, then split", ["leak"], ""),
        ("a cycle over a loader", ["frozen_order"], ""),
        ("validation on the training set by a slip", ["leak"], ""),
        ("two folders, and two views of one", [], "No fault shows on stand-in data"),
        ("next(iter()) in every step", ["restarts", "frozen_order"], "Not all is understood (line 2)"),
        ("streaming from the hub", ["frozen_order"], "Not all is understood (line 3)"),
        ("a data module", ["frozen_order"], ""),
        ("a loader that is handed to a library", [], "I can't tell whether this is sound"),
        ("files that each rank shuffles before it takes a shard", ["duplicates"], ""),
    ],
)
def test_a_real_script_gets_its_findings_and_no_exact_order(name, keys, headline):
    explanation = Explanation(scripts()[name])
    assert [each.key for each in explanation.problems] == keys
    assert explanation.headline.startswith(headline)
    assert bool(explanation.headline) == bool(headline)
    assert explanation.fidelity[:2] == (False, "One possible order")


def test_a_large_script_is_scaled_down_and_opens_in_the_lab_at_its_own_size():
    explanation = Explanation(scripts()["a tutorial on queues"], (10_000,) * 5)
    assert "min_after_dequeue 20000 → 10" in wording.scaling(explanation)
    values, problems = LAB.read(dict(parse_qsl(urlencode(lab_query(explanation)))))
    assert not problems
    assert (values["records"], values["a.capacity"], values["batch_size"]) == (50_000, 20_384, 128)


def test_the_stage_lights_the_users_own_lines():
    explanation = Explanation(scripts()["a tutorial on queues"])
    code = with_own_lines(stage(explanation.scenario), explanation)["code"]
    lit = {name: code["text"].split("\n")[first] for name, (first, _) in code["lines"].items()}
    assert "string_input_producer" in lit["producer"]
    assert "sess.run([train_op, loss])" in lit["fetch"]


def test_the_stage_is_not_called_exact_where_it_is_only_near():
    explanation = explained("a look at one batch")
    assert explanation.reading.exact
    assert not explanation.fidelity[0]


def test_what_a_queue_program_receives():
    explanation = Explanation(EXAMPLES["queues"][1])
    assert (explanation.exact, wording.received(explanation)) == (True, ["sess.run: [0, 1, 2] [6, 7, 8]"])


def test_a_made_up_size_is_not_called_understood():
    explanation = Explanation(scripts()["a stream of unknown things"])
    assert not any("records" in line for line in wording.understood(explanation))
    assert wording.counted_on(explanation) == "These counts are of stand-in data."


@pytest.mark.parametrize(
    ("text", "files", "words"),
    [(LOOP, "50,000", "no comma inside a number"), ("id,epoch\n0,0\n", "", "Give it to pipeline-sim audit")],
)
def test_the_command_refuses_what_it_would_misread(text, files, words, tmp_path, capsys):
    (path := tmp_path / "paste").write_text(text)
    assert main(["explain", str(path), f"--files={files}"]) == 2
    assert words in capsys.readouterr().err


def test_the_command_reads_standard_input():
    command = [sys.executable, "-m", "pipeline_sim", "explain", "-", "--json"]
    printed = subprocess.run(command, input=b"IndexError: Target 10 is out of bounds.", capture_output=True, check=True)
    assert json.loads(printed.stdout)["cause"] == "label_out_of_range"


GRAPH = """\
_, line = tf.TextLineReader().read(tf.train.string_input_producer(["a.txt"], 2, False))
x, y = tf.train.batch([line, line], 3)
loss = tf.reduce_mean(x - y)
"""
START = "sess = tf.Session()\ntf.train.start_queue_runners(sess)\n"


@pytest.mark.parametrize(
    ("code", "settings"),
    [
        (GRAPH + START + "for _ in range(3):\n x.eval(); y.eval()", {"fetch": "separate", "max_batches": 3}),
        (
            GRAPH + START + "for _ in range(3):\n a, b = sess.run([x, y])\n sess.run(loss, {x: a, y: b})",
            {"fetch": "together"},
        ),
        (GRAPH + START + "for _ in range(900):\n for _ in range(400):\n  sess.run(loss)", {"max_batches": 360_000}),
        (
            GRAPH + "sess = sv.managed_session()\nfor _ in range(6):\n if sv.should_stop(): break\n sess.run(loss)",
            {"start_queue_runners": True, "should_stop": True, "max_batches": 6},
        ),
        (START + GRAPH + "sess.run(loss)", {"start_queue_runners": False}),
        (
            GRAPH + "with tf.train.MonitoredSession() as sess:\n while not sess.should_stop():\n  sess.run(loss)",
            {"local_variables_initializer": True, "should_stop": True, "max_batches": None},
        ),
    ],
    ids=range(6),
)
def test_how_a_session_drives_the_queues(code, settings):
    assert only_like(Explanation(code, (6,)).description.values, settings) == settings


QUEUE = """
x = tf.train.batch([tf.TextLineReader().read(tf.train.string_input_producer(["a.txt"], num_epochs=9))[1]], 2)
sess, coord = tf.Session(), tf.train.Coordinator()
"""
START = "tf.train.start_queue_runners(sess, coord)\n"


@pytest.mark.parametrize(
    "loop",
    [
        "with tf.control_dependencies([x]):\n  op = tf.no_op()\nfor _ in range(3): sess.run(op)",
        "tf.losses.mean_squared_error(x, 0)\nfor _ in range(3): sess.run(tf.losses.get_total_loss())",
        "tf.summary.histogram('x', x)\nfor _ in range(3): sess.run(tf.summary.merge_all())",
        "def step():\n  x.eval()\n  sess.run(x)\n[step() for _ in range(3)]",
        "for _ in xrange(7 / 2): print x.eval()",
        "seen = []\nwhile len(seen) < 6: seen.extend(sess.run(x))",
        "n = 0\nwhile not coord.should_stop():\n  n += len(x.eval())\n  if n == 6: coord.request_stop()",
        "sess = tf.train.MonitoredSession(hooks=[tf.train.StopAtStepHook(3)])\nwhile not sess.should_stop(): x.eval()",
    ],
)
def test_a_queue_loop_of_three_steps(loop):
    assert Explanation(QUEUE + START + loop, (4,)).values["max_batches"] == 3


def test_an_initializer_that_is_made_before_the_producer_misses_it():
    made, used = "init = tf.local_variables_initializer()\n", f"sess.run(init)\n{START}x.eval()"
    assert Explanation(QUEUE + made + used).values["local_variables_initializer"]
    assert not Explanation(made + QUEUE + used).values["local_variables_initializer"]


def test_what_follows_a_generators_endless_loop_is_read():
    stream = "def stream():\n  while not coord.should_stop(): yield x.eval()\n  coord.join()\nfor _ in stream(): pass"
    values = Explanation(QUEUE + START + stream).values
    assert (values["join"], values["max_batches"]) == (True, None)

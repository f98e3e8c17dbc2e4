"""A queue pipeline as code. It reads `paths`, or `LABELS`, and calls `train`."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pipeline_sim.core.listing import Passage, call
from pipeline_sim.core.words import t

IMPORT = "import tensorflow.compat.v1 as tf\n\ntf.disable_v2_behavior()\n"
QueueSettings = Mapping[str, Any]  # the settings of a QueueScenario, which may be larger than the engine would run


@dataclass(frozen=True)
class Decoding:
    """How a record becomes tensors. The last of them is the label."""

    reader: str
    lines: str
    tensors: tuple[str, ...]


def passages(values: QueueSettings, decoding: Decoding | None, settles: bool) -> Iterator[Passage]:
    """`decoding` is None for data in memory. With `settles`, the trainer waits until the threads are at rest."""
    tensors = decoding.tensors if decoding else ("rows", "labels")
    yield from _from_files(values, decoding) if decoding else _from_memory(values)
    yield "batching", _batching(values, f"read_example({decoding.reader if decoding else ''})", tensors)
    if settles:
        yield "", _settle(values)
    yield "", ""
    yield from _session(values, tensors, settles)


def _producer(values: QueueSettings, result: str, source: str) -> Passage:
    defaults = {"num_epochs": None, "shuffle": True, "producer_seed": None, "producer_capacity": 32}
    options = {
        name.removeprefix("producer_"): values[name] for name, usual in defaults.items() if values[name] != usual
    }
    return "producer", call(f"{result} = tf.train.{values['producer']}", source, **options)


def _from_files(values: QueueSettings, decoding: Decoding) -> Iterator[Passage]:
    names = 'tf.train.match_filenames_once("*.typo")' if values["empty_file_list"] else "paths"
    yield _producer(values, "filename_queue", names)
    yield "", "\ndef read_example(reader):"
    yield "read", "    key, value = reader.read(filename_queue)"
    yield "", textwrap.indent(decoding.lines, "    ") + "\n"


def _from_memory(values: QueueSettings) -> Iterator[Passage]:
    if values["producer"] == "range_input_producer":
        yield _producer(values, "index_queue", "len(LABELS)")
        yield "", "\ndef read_example():"
        yield "read", "    row = index_queue.dequeue()"
        yield "", "    return row, tf.gather(LABELS, row)\n"
    else:
        yield _producer(values, "row, label", "[tf.range(len(LABELS)), LABELS]")
        yield "", "\ndef read_example():"
        yield "read", "    return row, label\n"


def _batching(values: QueueSettings, example: str, tensors: tuple[str, ...]) -> str:
    kind = values["batching"]
    names = ["batch_size", "capacity", *["min_after_dequeue", "seed"] * kind.startswith("shuffle")]
    names += ["num_threads"] * (not kind.endswith("join") and values["num_threads"] > 1)
    names += ["allow_smaller_final_batch"] * values["allow_smaller_final_batch"]
    if kind.endswith("join"):
        source = f"examples = [{example}\n            for _ in range({values['num_readers']})]"
    else:
        source = f"example = {example}"
    options = {name: values[name] for name in names}
    return source + "\n" + call(f"{', '.join(tensors)} = tf.train.{kind}", source.split()[0], **options)


def _settle(values: QueueSettings) -> str:
    dead = "\n        if any(runner.exceptions_raised for runner in runners):\n            break"
    return f"""
runners = tf.get_collection(tf.GraphKeys.QUEUE_RUNNERS)
queue = runners[-1].queue
resting = queue.is_closed() | (queue.size() >= {values["capacity"]})

def settle(sess):
    # {t("A slow trainer. Without this wait, even a seeded order varies.")}
    while not sess.run(resting):{"" if values["coordinator"] else dead}
        time.sleep(0.01)
    time.sleep(0.1)"""


def _session(values: QueueSettings, tensors: tuple[str, ...], settles: bool) -> Iterator[Passage]:
    def line(code: str, kept: bool) -> str:
        return code if kept else code.replace(code.strip(), f"# {t('forgotten:')} {code.strip()}")

    coordinated, started, steps = values["coordinator"], values["start_queue_runners"], values["max_batches"]
    yield "", "with tf.Session() as sess:"
    yield "", line("    sess.run(tf.local_variables_initializer())", values["local_variables_initializer"])
    yield "", line("    coord = tf.train.Coordinator()", coordinated)
    yield "start", line(f"    threads = tf.train.start_queue_runners(sess{', coord' * coordinated})", started)
    yield "", "    try:"
    yield "loop", f"        for step in range({steps}):" if steps else "        while True:"
    for name, code in _training_step(values, tensors, settles):
        yield name, textwrap.indent(code, " " * 12)
    if settles and steps and (None in values["files"] or values["damaged_record"] is not None):
        # A thread may meet the fault after the last batch. Without this wait it would race the program's end.
        yield "", "        settle(sess)"
    yield "except", "    except tf.errors.OutOfRangeError as error:"
    yield "", '        print("OutOfRangeError:", error.message)'
    if coordinated:
        yield "", "    finally:"
        yield "stop", "        coord.request_stop()"
        yield "join", line(f"        coord.join({'threads' * started})", values["join"])


def _training_step(values: QueueSettings, tensors: tuple[str, ...], settles: bool) -> Iterator[Passage]:
    *inputs, labels = tensors
    together = f"batch = sess.run([{', '.join(tensors)}])" if inputs else f"batch = sess.run({labels})"
    first, *second = {
        "together": [together],
        "separate": [f"batch = sess.run([{', '.join(inputs)}])", f"batch.append(sess.run({labels}))"],
        "extra": [f"shape = sess.run({labels}).shape", together],
    }[values["fetch"]]
    settle = [("", "settle(sess)")] * settles
    yield from settle
    if values["should_stop"] and values["coordinator"]:
        yield "should_stop", "if coord.should_stop():\n    break"
    yield "fetch", first
    for code in second:
        yield from settle
        yield "second fetch", code
    yield "", "train(batch)"

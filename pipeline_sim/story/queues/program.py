"""The TensorFlow program that a scenario stands for."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from pipeline_sim.engine import Trace
from pipeline_sim.engine.queues import events
from pipeline_sim.scenario.queues import QueueScenario
from pipeline_sim.story.queues import stand_ins
from pipeline_sim.story.records import Records
from pipeline_sim.words import t

Part = tuple[str, str]  # a name by which a step lights it, or "", and its lines


@dataclass(frozen=True)
class Program:
    text: str
    lines: dict[str, tuple[int, int]]  # each named part's first and last line, from 0


def program(trace: Trace, dataset: Records) -> Program:
    """Return a program that runs as it is on TensorFlow 2, and prints this trace's batches if its order is exact."""
    scenario = trace.scenario
    spins = any(isinstance(event, events.Waits) and event.why == events.Wait.SPINNING for event in trace.events)
    settles = scenario.schedule == "settled" and scenario.start_queue_runners and not spins
    modules = ["itertools"] * (scenario.max_batches is None) + ["os", "tempfile"] * scenario.reads_files
    imports = "".join(f"import {module}\n" for module in sorted({"re", *modules, *["time"] * settles}))
    parts = [
        ("", f"{imports}\nimport tensorflow.compat.v1 as tf\n\ntf.disable_v2_behavior()\n"),
        ("", stand_ins.data(trace, dataset) + "\n"),
        *(_from_files(scenario, dataset) if scenario.reads_files else _from_memory(scenario)),
        _batching(scenario, dataset),
        ("", _settle(scenario) if settles else ""),
        *_session(scenario, dataset, settles),
    ]
    text: list[str] = []
    lines = {}
    for name, code in parts:
        first = len(text)
        text += code.split("\n")
        if name:
            lines[name] = (first, len(text) - 1)
    return Program("\n".join(text) + "\n", lines)


def _call(start: str, *arguments: str, **keywords: object) -> str:
    listed = [*arguments, *(f"{name}={value}" for name, value in keywords.items())]
    indent = " " * 4
    return f"{start}(\n" + textwrap.fill(", ".join(listed) + ")", 70, initial_indent=indent, subsequent_indent=indent)


def _producer(scenario: QueueScenario, result: str, source: str) -> Part:
    options = {"num_epochs": scenario.num_epochs, "shuffle": scenario.shuffle, "seed": scenario.producer_seed}
    start = f"{result} = tf.train.{scenario.producer}"
    return "producer", _call(start, source, **options, capacity=scenario.producer_capacity)


def _from_files(scenario: QueueScenario, dataset: Records) -> Iterator[Part]:
    names = 'tf.train.match_filenames_once("*.typo")' if scenario.empty_file_list else "list(FILES)"
    yield _producer(scenario, "filename_queue", names)
    yield "", "\ndef read_example(reader):"
    yield "read", "    key, value = reader.read(filename_queue)"
    yield "", textwrap.indent(stand_ins.decoding(dataset), "    ") + "\n"


def _from_memory(scenario: QueueScenario) -> Iterator[Part]:
    if scenario.producer == "range_input_producer":
        yield _producer(scenario, "index_queue", "len(LABELS)")
        yield "", "\ndef read_example():"
        yield "read", "    row = index_queue.dequeue()"
        yield "", "    return row, tf.gather(LABELS, row)\n"
    else:
        yield _producer(scenario, "row, label", "[tf.range(len(LABELS)), LABELS]")
        yield "", "\ndef read_example():"
        yield "read", "    return row, label\n"


def _fetched(scenario: QueueScenario, dataset: Records) -> list[str]:
    """Return the names of the batch's tensors. The first says which records it holds, and the last is their labels."""
    return stand_ins.tensors(dataset) if scenario.reads_files else ["rows", "labels"]


def _batching(scenario: QueueScenario, dataset: Records) -> Part:
    example = f"read_example({stand_ins.reader(dataset) if scenario.reads_files else ''})"
    options: dict[str, object] = {"batch_size": scenario.batch_size, "capacity": scenario.capacity}
    if scenario.shuffles_records:
        options |= {"min_after_dequeue": scenario.min_after_dequeue, "seed": scenario.seed}
    if scenario.joins:
        source = f"examples = [{example}\n            for _ in range({scenario.num_readers})]"
    else:
        source = f"example = {example}"
        options["num_threads"] = scenario.num_threads
    options["allow_smaller_final_batch"] = scenario.allow_smaller_final_batch
    start = f"{', '.join(_fetched(scenario, dataset))} = tf.train.{scenario.batching}"
    return "batching", source + "\n" + _call(start, source.split()[0], **options)


def _settle(scenario: QueueScenario) -> str:
    dead = (
        ""
        if scenario.coordinator
        else "\n        if any(runner.exceptions_raised for runner in runners):\n            break"
    )
    return f"""
runners = tf.get_collection(tf.GraphKeys.QUEUE_RUNNERS)
queue = runners[-1].queue
resting = queue.is_closed() | (queue.size() >= {scenario.capacity})

def settle(sess):
    # {t("A slow trainer. Without this wait, even a seeded order varies.")}
    while not sess.run(resting):{dead}
        time.sleep(0.01)
    time.sleep(0.1)
"""


def _session(scenario: QueueScenario, dataset: Records, settles: bool) -> Iterator[Part]:
    def line(code: str, kept: bool = True) -> str:
        return code if kept else code.replace(code.strip(), f"# {t('forgotten:')} {code.strip()}")

    coordinated = scenario.coordinator
    yield "", "with tf.Session() as sess:"
    yield "", line("    sess.run(tf.local_variables_initializer())", scenario.local_variables_initializer)
    yield "", line("    coord = tf.train.Coordinator()", coordinated)
    start = f"    threads = tf.train.start_queue_runners(sess{', coord' * coordinated})"
    yield "start", line(start, scenario.start_queue_runners)
    steps = f"range(1, {scenario.max_batches + 1})" if scenario.max_batches else "itertools.count(1)"
    yield "", "    try:"
    yield "loop", f"        for step in {steps}:"
    for name, code in _training_step(scenario, dataset, settles):
        yield name, textwrap.indent(code, " " * 12)
    if settles and scenario.max_batches and (None in scenario.files or scenario.damaged_record is not None):
        # A thread may meet the fault after the last batch. Without this wait it would race the program's end.
        yield "", "        settle(sess)"
    yield "except", "    except tf.errors.OutOfRangeError as error:"
    yield "", '        said = re.search(".* is closed .*", error.message)\n        print("OutOfRangeError:", said[0])'
    if coordinated:
        yield "", "    finally:"
        yield "stop", "        coord.request_stop()"
        yield "join", line(f"        coord.join({'threads' * scenario.start_queue_runners})", scenario.join)


def _training_step(scenario: QueueScenario, dataset: Records, settles: bool) -> Iterator[Part]:
    *inputs, labels = _fetched(scenario, dataset)
    together = f"batch = sess.run([{', '.join([*inputs, labels])}])"
    first, *second = {
        "together": [together],
        "separate": [f"batch = sess.run([{', '.join(inputs)}])", f"batch.append(sess.run({labels}))"],
        "extra": [f"shape = sess.run({labels}).shape", together],
    }[scenario.fetch]
    settle = [("", "settle(sess)")] * settles
    yield from settle
    if scenario.should_stop and scenario.coordinator:
        yield "should_stop", "if coord.should_stop():\n    break"
    yield "fetch", first
    for code in second:
        yield from settle
        yield "second fetch", code
    yield "", 'print("batch", step, batch[0].tolist(),\n      batch[-1].tolist(), flush=True)'

"""TensorFlow 1's queues. Building the graph gives the settings, and a tensor remembers which of these ops it needs."""

import ast
import math
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pipeline_sim.core.words import Text
from pipeline_sim.pasted.libraries import arrays, tf_data
from pipeline_sim.pasted.libraries.table import CallTable
from pipeline_sim.pasted.python import objects
from pipeline_sim.pasted.python.run import ProgramLoop, RankRun, Tone
from pipeline_sim.pasted.python.values import (
    Delivery,
    Imported,
    LibraryObject,
    Native,
    Unknown,
    guessed,
    likely,
    made_from,
)

CALLS = CallTable("tensorflow.", pure=False)
MAX_FETCHES = 400  # after these, a loop's length says how many more there are
INITIALIZER = "local_variables_initializer"
# The calls that add to a collection by themselves, and those that gather it.
_COLLECTIONS = {
    "losses": (r"^tensorflow\.(contrib\.slim\.)?losses\.", r"\.get_(total_loss|losses)$"),
    "summaries": (r"^tensorflow\.(summary\.[a-z]+|\w+_summary)$", r"\.merge_all(_summaries)?$"),
}


@dataclass(eq=False)
class GraphOp:
    """A producer, a read or a batching."""

    role: str
    call: ast.AST
    settings: dict[str, Any] = field(default_factory=dict)
    needs: frozenset[Any] = frozenset()
    reader: object = None


class Fetch(NamedTuple):
    call: ast.AST
    batching: GraphOp
    outputs: frozenset[int]
    turns: tuple[tuple[ProgramLoop, int], ...]


class Graph:
    def __init__(self, run: RankRun) -> None:
        self.ops: list[GraphOp] = []
        self.fetches: list[Fetch] = []
        self.calls: dict[str, ast.AST] = {}  # of the session's few calls, by the scenario's names for them
        self.started: list[GraphOp] = []  # those that were there when the runners started
        self.initialized: list[GraphOp] = []  # and when the local initializer was made
        self.batches: dict[Unknown, int] = {}  # the length of each batching's own outputs, where that is fixed
        self.controls: list[frozenset[Any]] = []  # what the open control_dependencies blocks need
        self.collected: dict[str, frozenset[Any]] = {}  # what each of the graph's collections needs
        self.last_step = math.inf  # a hook stops the session there


def _add(run: RankRun, role: str, settings: dict[str, Any], *inputs: Any) -> GraphOp:
    op = GraphOp(role, run.node, settings, made_from(*inputs).needs)
    run.state(Graph).ops.append(op)
    return op


def _did(run: RankRun, *names: str) -> None:
    run.effect()
    graph = run.state(Graph)
    graph.calls |= dict.fromkeys(names, run.node)
    if "start_queue_runners" in names:
        graph.started = list(graph.ops)


def _should_stop(run: RankRun) -> bool:
    _did(run, "should_stop")
    return len(run.state(Graph).fetches) >= run.state(Graph).last_step


def _producer(
    run: RankRun,
    kind: str,
    files: tuple[int, ...],
    num_epochs: Any = None,
    shuffle: Any = True,
    seed: Any = None,
    capacity: Any = 32,
    *_: Any,
    **__: Any,
) -> Unknown:
    settings = {
        "producer": kind,
        "files": files,
        "num_epochs": run.setting("num_epochs", num_epochs, 2),
        "shuffle": bool(run.setting("shuffle", shuffle, True)),
        "producer_seed": run.setting("seed", seed, None),
        "producer_capacity": run.setting("capacity", capacity, 32),
    }
    return Unknown(needs=frozenset([_add(run, "producer", settings)]))


@CALLS("train.string_input_producer")
def _strings(run: RankRun, string_tensor: Any, *rest: Any, **named: Any) -> Unknown:
    counts = run.given.counts
    names = tf_data.file_names(run, string_tensor)
    return _producer(
        run,
        "string_input_producer",
        tuple(counts[run.given.file_number(name) % len(counts)] for name in names),
        *rest,
        **named,
    )


@CALLS("train.range_input_producer")
def _range(run: RankRun, limit: Any, *rest: Any, **named: Any) -> Unknown:
    size = len(objects.stand_in_records(run)) if isinstance(limit, Unknown) else run.setting("limit", limit, 0)
    return _producer(run, "range_input_producer", (size,), *rest, **named)


@CALLS("train.slice_input_producer")
def _slices(run: RankRun, tensor_list: Any, *rest: Any, **named: Any) -> list[Unknown]:
    first = run.settle(run.settle(tensor_list)[0])
    size = (arrays.stand_in(run) if isinstance(first, Unknown) else arrays.as_rows(run, first)).length()
    queue = _producer(run, "slice_input_producer", (size,), *rest, **named)
    return [made_from(queue) for _ in likely(tensor_list)]


@CALLS("train.match_filenames_once io.match_filenames_once matching_files io.matching_files")
def _match(run: RankRun, pattern: Any, name: Any = None) -> list[str]:
    return objects.matching(run, pattern if isinstance(pattern, str) else "*")


class PastedReader(LibraryObject):
    def __init__(self, run: RankRun, *_: Any, **options: Any) -> None:
        self._run = run
        if options.get("skip_header_lines"):
            run.note(Tone.ASSUMED, Text("Header lines are not counted among a file's records."))

    def do_read(self, queue: Any, name: Any = None) -> tuple[Unknown, Unknown]:
        op = _add(self._run, "read", {}, queue)
        op.reader = self
        return Unknown(needs=op.needs | {op}), Unknown(needs=op.needs | {op})

    def do_read_up_to(self, queue: Any, num_records: Any) -> tuple[Unknown, Unknown]:
        self._run.not_modelled("read_up_to")
        return self.do_read(queue)


CALLS.add("TextLineReader TFRecordReader FixedLengthRecordReader", PastedReader)


@CALLS("WholeFileReader")
def _whole_files(run: RankRun) -> PastedReader:
    run.state(Graph).calls["whole files"] = run.node
    return PastedReader(run)


def _batching(kind: str) -> Any:
    """The four functions differ in their arguments, and in their order."""
    first = "tensors_list" if kind.endswith("join") else "tensors"
    order = {
        "batch": "batch_size num_threads capacity enqueue_many shapes dynamic_pad",
        "batch_join": "batch_size capacity enqueue_many shapes dynamic_pad",
        "shuffle_batch": "batch_size capacity min_after_dequeue num_threads seed enqueue_many shapes",
        "shuffle_batch_join": "batch_size capacity min_after_dequeue seed enqueue_many shapes",
    }[kind].split()
    defaults = {"batch_size": 32, "capacity": 32, "min_after_dequeue": 0, "num_threads": 1, "seed": None}

    def build(run: RankRun, *given: Any, **named: Any) -> Any:
        named |= dict(zip([first, *order, "allow_smaller_final_batch"], given, strict=False))
        tensors = run.settle(named[first])
        settings = {
            name: run.setting(name, named.get(name, usual), usual) for name, usual in defaults.items() if name in order
        }
        smaller = run.setting("allow_smaller_final_batch", named.get("allow_smaller_final_batch", False), False)
        settings |= {"batching": kind, "allow_smaller_final_batch": bool(smaller)}
        if run.setting("enqueue_many", named.get("enqueue_many", False), True):
            run.not_modelled("enqueue_many")
        run.given.at_least = max(run.given.at_least, settings.get("min_after_dequeue") or 0, settings["batch_size"])
        op = _add(run, "batching", settings, tensors)
        if kind.endswith("join"):
            settings["num_readers"] = len(tensors)
            readers = {each.reader for each in op.needs if isinstance(each, GraphOp) and each.reader}
            if 0 < len(readers) < len(tensors):
                run.note(Tone.UNREAD, Text("These threads share a reader. On the stage, each has its own."))
            tensors = run.settle(tensors[0])
        if isinstance(tensors, dict):
            return {key: Unknown(needs=frozenset([(op, place)])) for place, key in enumerate(tensors)}
        outputs = [Unknown(needs=frozenset([(op, place)])) for place in range(len(tensors))]
        if not smaller:
            run.state(Graph).batches |= dict.fromkeys(outputs, settings["batch_size"])
        return outputs if len(outputs) > 1 else outputs[0]

    return build


for _kind in "batch", "batch_join", "shuffle_batch", "shuffle_batch_join":
    CALLS.add(f"train.{_kind}", _batching(_kind))


def fetch(run: RankRun, fetches: Any = None, feed_dict: Any = None, *_: Any, **__: Any) -> Any:
    """sess.run, or a tensor's eval: it takes one batch from each queue that it needs."""
    fed = made_from(list(likely(feed_dict))).needs if isinstance(likely(feed_dict), dict) else frozenset()
    needs, graph = made_from(fetches).needs - fed, run.state(Graph)
    if INITIALIZER in needs:
        _did(run, INITIALIZER)
    outputs = [each for each in needs if isinstance(each, tuple)]
    outputs += [(each, 0) for each in needs if isinstance(each, GraphOp) and each.role == "producer"]
    for op in {op for op, _ in outputs}:
        run.effect()
        run.hurried |= len(graph.fetches) > MAX_FETCHES
        turns = tuple((loop, loop.turn) for loop in run.loops)
        graph.fetches.append(Fetch(run.node, op, frozenset(place for own, place in outputs if own is op), turns))

    def fetched(tensor: Any) -> Unknown:
        rows = graph.batches.get(tensor) if isinstance(tensor, Unknown) else None
        return Unknown() if rows is None else Delivery(rows=rows, tensor=True)

    return [*map(fetched, fetches)] if isinstance(fetches, list | tuple) else fetched(fetches)


class Session(LibraryObject):
    def __init__(self, run: RankRun, *_: Any, **__: Any) -> None:
        self._run = run
        run.state(Graph).calls.setdefault("session", run.node)

    def do_run(self, *given: Any, **named: Any) -> Any:
        return fetch(self._run, *given, **named)

    def do_should_stop(self) -> bool:
        return _should_stop(self._run)

    def do_as_default(self) -> "Session":
        return self

    do_close = do_as_default


class PastedCoordinator(LibraryObject):
    def __init__(self, run: RankRun, *_: Any, **__: Any) -> None:
        self._run = run
        run.state(Graph).calls["Coordinator"] = run.node
        self._stopped: Any = False

    def do_should_stop(self) -> Any:
        return _should_stop(self._run) or self._stopped

    def do_request_stop(self, ex: Any = None) -> None:
        self._run.state(Graph).calls["stop"] = self._run.node
        self._stopped = guessed(not self._run.unsure, self._run.unsure)

    def do_stop_on_exception(self) -> None:
        pass

    def do_join(self, *_: Any, **__: Any) -> None:
        _did(self._run, "join")


@CALLS("train.MonitoredTrainingSession train.MonitoredSession train.SingularMonitoredSession")
def _monitored(run: RankRun, *_: Any, **__: Any) -> Session:
    _initializer(run)
    _did(run, INITIALIZER, "start_queue_runners", "coordinator", "join")
    return Session(run)


@CALLS("train.start_queue_runners train.queue_runner.start_queue_runners")
def _start(run: RankRun, sess: Any = None, coord: Any = None, *_: Any, **__: Any) -> Unknown:
    _did(run, "start_queue_runners", *["coordinator"] * (coord is not None))
    return Unknown()


@CALLS("train.StopAtStepHook estimator.StopAtStepHook")
def _stop_at(run: RankRun, num_steps: Any = None, last_step: Any = None) -> Unknown:
    run.state(Graph).last_step = run.setting("last_step", last_step if num_steps is None else num_steps, 20)
    return Unknown()


class Runners(LibraryObject):
    """The graph's queue runners, which a program may start one by one."""

    def __init__(self, run: RankRun) -> None:
        self._run = run

    def do_create_threads(self, sess: Any, coord: Any = None, daemon: Any = False, start: Any = False) -> list[Unknown]:
        if start is not True:
            raise TypeError("they are started elsewhere")
        return [_start(self._run, sess, coord)]


class ControlBlock(LibraryObject):
    def __init__(self, run: RankRun, control_inputs: Any) -> None:
        self._controls = run.state(Graph).controls
        self._controls.append(made_from(control_inputs).needs)

    def leave(self) -> None:
        self._controls.pop()


def _collection(key: Any) -> str:
    """tf.GraphKeys.LOSSES is "losses"."""
    return key.path.rpartition(".")[2].lower() if isinstance(key, Imported) else key if isinstance(key, str) else ""


@CALLS("add_to_collection")
def _collect(run: RankRun, name: Any, value: Any) -> None:
    collected, key = run.state(Graph).collected, _collection(name)
    collected[key] = collected.get(key, frozenset()) | made_from(value).needs


@CALLS("get_collection")
def _collected(run: RankRun, key: Any, scope: Any = None) -> Any:
    name = _collection(key)
    if name == "queue_runners":
        return [Runners(run)]
    return (
        _initializer(run)
        if name == "local_variables"
        else Unknown(needs=run.state(Graph).collected.get(name, frozenset()))
    )


def watch(run: RankRun, path: str, result: Unknown) -> None:
    """An op may need a batch that it isn't given: through control_dependencies, or through a collection."""
    graph = run.state(Graph)
    result.needs = result.needs.union(*graph.controls)
    for key, (adds, gathers) in _COLLECTIONS.items():
        if re.search(gathers, path):
            result.needs |= graph.collected.get(key, frozenset())
        elif re.search(adds, path):
            _collect(run, key, result)


CALLS.add("control_dependencies", ControlBlock)
CALLS.add("Session InteractiveSession", Session)
CALLS.add("train.Coordinator", PastedCoordinator)


@CALLS("local_variables_initializer initialize_local_variables local_variables initializers.local_variables")
def _initializer(run: RankRun) -> Unknown:
    graph = run.state(Graph)
    graph.initialized = list(graph.ops)
    return Unknown(needs=frozenset([INITIALIZER]))


@CALLS("FIFOQueue RandomShuffleQueue queue.FIFOQueue queue.RandomShuffleQueue train.QueueRunner train.input_producer")
@CALLS("train.maybe_batch train.maybe_shuffle_batch train.limit_epochs")
def _by_hand(run: RankRun, *given: Any, **_: Any) -> Unknown:
    run.not_modelled(objects.called(run))
    return made_from(given)


def adopt(run: RankRun, owner: Any, method: str) -> Native | None:
    if not isinstance(owner, Unknown) or not run.state(Graph).ops:
        return None
    if method == "eval" or (method == "run" and owner.needs):
        return Native(lambda *given, **named: fetch(run, owner, *given, **named), pure=False)
    if method == "run":  # a session that the fragment doesn't make
        return Native(lambda *given, **named: fetch(run, *given, **named), pure=False)
    if method in ("managed_session", "prepare_or_wait_for_session"):
        return Native(lambda *_, **__: _monitored(run), pure=False)
    if method == "should_stop":  # of a Supervisor, or of a Coordinator that the fragment doesn't make
        return Native(lambda: _should_stop(run), pure=False)
    if method == "dequeue_many":
        run.not_modelled(method)
    return None

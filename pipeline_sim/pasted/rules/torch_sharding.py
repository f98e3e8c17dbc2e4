"""PyTorch: data that isn't shared out among workers and ranks, or is shared out twice."""

import ast
import re
from collections.abc import Iterator

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.words import Text
from pipeline_sim.pasted import edits
from pipeline_sim.pasted.loaders import Loader, is_torch
from pipeline_sim.pasted.reading.script import Method, Script, words_in
from pipeline_sim.pasted.reading.values import (
    OPEN,
    Call,
    Function,
    Name,
    Object,
    Unknown,
    Value,
    is_call,
    options,
    origins,
    whole,
)
from pipeline_sim.pasted.rules.rule import Fault, Program, Rule
from pipeline_sim.pasted.sizes import is_torchvision
from pipeline_sim.pasted.streams import is_random, plain_stream
from pipeline_sim.pasted.uses import imported_bases

_KNOWS_WORKERS = r"worker_info|worker_init|worker_id|by_worker|getpid|current_process|Queue|Manager|[Ss]ocket"
_KNOWS_RANKS = r"(?i:rank|world|replica|process_index|by_node)"
_SHARE = """\
def __iter__(self):
    from itertools import islice
    from torch.utils.data import get_worker_info

    info = get_worker_info()
    worker, workers = (info.id, info.num_workers) if info else (0, 1)
    return islice(self.all_records(), worker, None, workers)
"""


def workers_duplicate(program: Program) -> Iterator[Fault]:
    script = program.script
    for loader in program.loaders:
        workers, stream = whole(loader.arguments["num_workers"]) or 0, plain_stream(script, loader.arguments["dataset"])
        may_split = script.mentions(_KNOWS_WORKERS) or loader.arguments["worker_init_fn"] is not None
        if stream and workers > 1 and not may_split:
            words = {"name": loader.name, "count": workers}
            seen = Text("{name} delivers every record {count} times, once for each worker.", **words)
            yield Fault(Kind.DUPLICATES, loader.call, seen, _split_by_worker(script, loader, stream))


def _split_by_worker(script: Script, loader: Loader, stream: Method) -> list[edits.Edit]:
    """Keeping every n-th record is right only if all workers go through them in one order."""
    own = loader.arguments["dataset"].kind.fields.get("__iter__")
    if any(map(is_random, stream.calls)) or not isinstance(own, Function) or own.decorators:
        return []
    if script.mentions(r"all_records|__next__|\bset\b") or not isinstance(own.node, ast.FunctionDef):
        return []
    name = (own.node.lineno, own.node.col_offset + len("def "))
    renamed = edits.Edit(name, (name[0], name[1] + len("__iter__")), "all_records")
    return [edits.lines_before(script, own.node, _SHARE), renamed]


def stream_not_split_by_rank(program: Program) -> Iterator[Fault]:
    for loader in _on_every_rank(program):
        if plain_stream(program.script, loader.arguments["dataset"]):
            seen = Text("Every rank gets all the records of {name}.", name=loader.name)
            yield Fault(Kind.DUPLICATES, loader.call, seen)


def ranks_duplicate(program: Program) -> Iterator[Fault]:
    if any(call.name == "DistributedSampler" and call.place.dead for call in program.script.every_call):
        return  # other flags would bring it in
    for loader in _on_every_rank(program):
        has_no_sampler = loader.arguments["sampler"] is loader.arguments["batch_sampler"] is None
        if has_no_sampler and _holds_all_records(program.script, loader):
            yield Fault(
                Kind.DUPLICATES, loader.call, Text("Every rank gets all the records of {name}.", name=loader.name)
            )


def _holds_all_records(script: Script, loader: Loader) -> bool:
    """A dataset that is imported may pick its own share, unless the script has made a DistributedSampler for it."""
    dataset = loader.arguments["dataset"]
    if isinstance(dataset, Object) and dataset.kind and (method := script.methods.get((dataset, "__getitem__"))):
        ignores_the_index = any(map(is_random, method.calls)) and not loader.arguments["shuffle"]
        return all(map(is_torch, imported_bases(dataset.kind))) and not ignores_the_index
    unused = any(each.argument(0, "dataset") is dataset for each in script.calls("DistributedSampler"))
    return unused or is_call(dataset, "TensorDataset") or is_torchvision(dataset)


def _on_every_rank(program: Program) -> Iterator[Loader]:
    """Yield the loaders that each of several ranks trains on, where nothing about the data depends on the rank."""
    script = program.script
    # With a device mesh or a group, ranks may be meant to see the same batch.
    together = [] if script.mentions("device_mesh|new_group") else script.calls("DistributedDataParallel")
    for loader, use in program.training():
        sure = any(loader.call.place.holds_at(each.place) and use.site.place.holds_at(each.place) for each in together)
        blind = not any(map(_may_know_the_rank, origins(loader.arguments["dataset"])))
        untouched = loader.call not in program.handed_over and not program.may_be_changed(loader.arguments["dataset"])
        if sure and blind and untouched and not any(map(_may_take_a_share, ast.walk(use.site.node))):
            yield loader


def _may_take_a_share(node: ast.AST) -> bool:
    """The loop itself may skip batches or cut them, as in `x[rank::4]` or `step % 4 == rank`."""
    match node:
        case ast.Compare(comparators=[ast.Constant()], left=ast.Name() | ast.Attribute() | ast.Call()):
            return False  # such as `rank == 0`, for logging
        case ast.Subscript(slice=part) | (ast.Compare() as part):
            return "rank" in words_in(part).lower()
        case ast.Call(func=function):
            return bool(re.search("chunk|scatter|shard|split|slice", words_in(function)))
    return isinstance(node, ast.Continue)


def _may_know_the_rank(value: Value) -> bool:
    match value:
        case Object(kind=kind) if kind:
            methods = "".join(words_in(each.node) for each in kind.own_lineage())
            return bool(re.search(_KNOWS_RANKS, methods))
        case Object():
            return OPEN in value.fields
        case Call():  # each rank draws its own random numbers
            return bool(re.search(_KNOWS_RANKS, value.name)) or is_random(value)
        case str():  # such as os.environ's "RANK"
            return bool(re.search(_KNOWS_RANKS, value))
        case Unknown("parameter"):
            return True
    return isinstance(value, Name) and bool(re.search(_KNOWS_RANKS, value.path))


def sharded_twice(program: Program) -> Iterator[Fault]:
    for prepare in program.script.calls("prepare", "prepare_data_loader"):
        if not is_call(prepare.on, "Accelerator") or {"split_batches", "dataloader_config"} & {*prepare.on.keywords}:
            continue
        for loader in program.loaders:
            samplers = options(loader.arguments["sampler"])
            shards = all(is_call(each, "DistributedSampler") and is_torch(each.on) for each in samplers)
            if shards and loader.call in prepare.args and samplers[0].argument(1, "num_replicas") != 1:
                seen = Text("On several ranks, {name} leaves out a large part of the records.", name=loader.name)
                yield Fault(Kind.LOST, samplers[0], seen, about=loader.call)


RULES: dict[str, Rule] = {
    "workers_duplicate": workers_duplicate,
    "stream_not_split_by_rank": stream_not_split_by_rank,
    "ranks_duplicate": ranks_duplicate,
    "sharded_twice": sharded_twice,
}

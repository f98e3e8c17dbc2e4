"""The very batches that a short program gets. Anything that isn't on the lists here means "not sure"."""

import ast
import sys
from collections.abc import Iterator
from typing import Any

from pipeline_sim.core.errors import InputError
from pipeline_sim.libraries.tf_data.engine.simulation import simulate_chain
from pipeline_sim.libraries.tf_data.scenario import SPLITS, ChainScenario
from pipeline_sim.libraries.torch.engine.simulation import simulate_torch
from pipeline_sim.libraries.torch.scenario import TorchScenario
from pipeline_sim.pasted.chains import Chain, chains, is_op, is_tf_data, shared_start
from pipeline_sim.pasted.loaders import data_loader
from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.statements import read
from pipeline_sim.pasted.reading.values import Call, Function, Loop, Object, Value, is_call, is_known
from pipeline_sim.pasted.scenarios.description import Answers, Description
from pipeline_sim.pasted.scenarios.tf_data import Builder
from pipeline_sim.pasted.sizes import numbers_in
from pipeline_sim.pasted.uses import unwrapped, written

Batches = dict[str, list[Any]]  # by the name that each loop uses

MAX_WORK = 20_000  # requests that the runs of all ranks may make
MAX_CODE = 10_000  # characters, since it is read once for each rank
_MODULES = {*sys.stdlib_module_names, "torch", "tensorflow", "numpy", "tqdm"}
_SYNTAX = (
    ast.Module, ast.alias, ast.arguments, ast.arg, ast.Return, ast.If, ast.With, ast.withitem, ast.Assign,
    ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Pass, ast.Call, ast.keyword, ast.Name, ast.Slice, ast.Constant,
    ast.JoinedStr, ast.FormattedValue, ast.Tuple, ast.List, ast.Dict, ast.BinOp, ast.UnaryOp, ast.IfExp, ast.Compare,
    ast.operator, ast.unaryop, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Is, ast.IsNot, ast.Load,
    ast.Store,
)  # fmt: skip
# These draw no random number, and change nothing in place.
_HARMLESS = {
    "print", "range", "len", "int", "float", "str", "list", "dict", "min", "max", "sum", "round", "format", "arange",
    "zeros", "ones", "unique", "reduce_sum", "numpy", "tolist", "item", "mean", "no_grad", "getenv",
    "ArgumentParser", "add_argument", "parse_args", "getLogger", "debug", "info",
}  # fmt: skip
_OPS = {"shuffle", "batch", "unbatch", "repeat", "take", "skip", "shard", "cache", "prefetch"}


class NotSure(Exception):
    pass


def require(*conditions: object) -> None:
    if not all(conditions):
        raise NotSure


def exact_batches(code: str, tree: ast.Module, world_size: int | None) -> list[Batches] | None:
    """Return what each rank's loops get, or None if that isn't certain."""
    try:
        require(len(code) <= MAX_CODE and all(map(_is_simple, ast.walk(tree))) and _adds_only_to_counters(tree))
        if not world_size:
            return [_batches(read(code, tree, {}, uncalled=False), 0, 1)]
        return [
            _batches(read(code, tree, {"RANK": rank, "WORLD_SIZE": world_size}, uncalled=False), rank, world_size)
            for rank in range(world_size)
        ]
    except (NotSure, InputError):
        return None


def _is_simple(node: ast.AST) -> bool:
    match node:
        case ast.Import():
            return all(alias.name.partition(".")[0] in _MODULES for alias in node.names)
        case ast.ImportFrom():
            return not node.level and str(node.module).partition(".")[0] in _MODULES
        case ast.FunctionDef():
            return not node.decorator_list
        case ast.For():
            return not node.orelse and not any(isinstance(each, ast.Return) for each in ast.walk(node))
        case ast.Attribute() | ast.Subscript():
            return isinstance(node.ctx, ast.Load)
    return isinstance(node, _SYNTAX)


def _adds_only_to_counters(tree: ast.Module) -> bool:
    """`+=` changes an array in place, and every view of it. So its target may only ever be set to a constant."""
    nodes = list(ast.walk(tree))
    added_to = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    constants = [
        each for n in nodes if isinstance(n, ast.Assign) and isinstance(n.value, ast.Constant) for each in n.targets
    ]
    stores = {node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    others = {node.id for node in stores - {*added_to, *constants}} | {n.arg for n in nodes if isinstance(n, ast.arg)}
    return not others & {ast.unparse(target) for target in added_to}


def _batches(script: Script, rank: int, ranks: int) -> Batches:
    loops = {ast.unparse(written(loop)): loop for loop in script.loops if not isinstance(loop.over, range)}
    require(script.complete, not script.recurses, loops, not any(loop.place.conditions for loop in script.loops))
    require(len(loops) == sum(not isinstance(loop.over, range) for loop in script.loops))
    for call in script.live_calls:
        require(_is_understood(call, [*loops.values()]))
    for loop in loops.values():
        data, epochs = unwrapped(loop.over), loop.place.loops
        require(isinstance(data, Call), isinstance(written(loop), ast.Name), len(epochs) <= 1)
        require((0,) not in data.fields, all(isinstance(each.over, range) and each.over for each in epochs))
    if script.calls("DataLoader"):
        return {name: _from_loader(script, loop, len(loops) == 1, rank, ranks) for name, loop in loops.items()}
    by_source: dict[Call, dict[Loop, Chain]] = {}
    for loop in loops.values():
        way, *others = chains(unwrapped(loop.over))
        require(not others, is_tf_data(way))
        by_source.setdefault(way.source, {})[loop] = way
    got = dict(each for group in by_source.values() for each in _from_chains(script, group, ranks))
    return {name: got[loop] for name, loop in loops.items()}


def _is_understood(call: Call, loops: list[Loop]) -> bool:
    given = [*call.args, *call.keywords.values()]
    if "out" in call.keywords or any(isinstance(each, Function) for each in given):
        return False
    if call.name in ("enumerate", "tqdm"):
        return any(call.node in ast.walk(loop.head) for loop in loops)
    if _builds(call):
        return not call.place.conditions and (call.name == "set_epoch" or not call.place.loops)
    if call.name in ("update", "get"):
        return isinstance(call.on, Object) or call.module == "os.environ"
    goes_through_data = any(isinstance(each, Call) and _builds(each) for each in (call.on, *given))
    return call.name in _HARMLESS and (not goes_through_data or call.name in ("len", "print"))


def _builds(call: Call) -> bool:
    """Say whether a call is one of those that decide the order."""
    match call.name:
        case "DataLoader" | "TensorDataset" | "DistributedSampler":
            return call.on is None or call.module.startswith("torch.utils.data")
        case "Generator":
            return call.module == "torch" and not call.args and not call.keywords
        case "manual_seed":
            return call.module == "torch" or is_call(call.on, "Generator")
        case "set_epoch":
            return is_call(call.on, "DistributedSampler")
        case "from_tensor_slices" | "range":
            return call.module.endswith("data.Dataset")
        case "set_seed":
            return call.module in ("tf.random", "tensorflow.random")
    return call.name in _OPS and is_op(call) and isinstance(call.on, Call) and _builds(call.on)


def _epochs(loop: Loop) -> range:
    return loop.place.loops[0].over if loop.place.loops else range(1)


def _renumbered(places: Any, numbers: range) -> Any:
    return [_renumbered(each, numbers) for each in places] if isinstance(places, list) else numbers[places]


def _from_loader(script: Script, loop: Loop, alone: bool, rank: int, ranks: int) -> list[Any]:
    call = unwrapped(loop.over)
    require(call.name == "DataLoader")
    given = data_loader(call).arguments
    require(call.keywords.keys() <= given.keys())
    dataset, sampler, generator = given.pop("dataset"), given.pop("sampler"), given.pop("generator")
    numbers = numbers_in(dataset) or range(0)
    require(numbers, is_known((*given.values(),)))
    require(given["num_workers"] or not (given["persistent_workers"] or given["prefetch_factor"]))
    values = {name: given[name] for name in ("batch_size", "drop_last", "num_workers", "persistent_workers")}
    if sampler is not None:
        require(is_call(sampler, "DistributedSampler"), not given["shuffle"])
        values |= _distributed(script, sampler, dataset, loop, rank, ranks)
    elif given["shuffle"]:
        require(alone)  # any other loop would draw from the generator too
        values |= _seeded(script, generator, loop)
    scenario = TorchScenario(files=(len(numbers),), epochs=len(_epochs(loop)), **values)
    epochs = simulate_torch(scenario, MAX_WORK // ranks, events=False).ranks[rank if sampler else 0]
    return [_renumbered(batch, numbers) for epoch in epochs for batch in epoch]


def _seeded(script: Script, generator: Value, loop: Loop) -> dict[str, Any]:
    if is_call(generator, "manual_seed"):  # which returns its generator
        generator = generator.on
    require(generator is None or is_call(generator, "Generator"))
    seeds = [each for each in script.calls("manual_seed") if each.on is generator or (not generator and each.module)]
    require(seeds and seeds[-1].number < loop.number and seeds[-1].argument(0, "seed") is not None)
    seeded_by = "generator" if generator else "manual_seed"
    return {"sampler": "random", "seed": seeds[-1].argument(0, "seed"), "seeded_by": seeded_by}


def _distributed(script: Script, sampler: Call, dataset: Value, loop: Loop, rank: int, ranks: int) -> dict[str, Any]:
    require(sampler.argument(0, "dataset") is dataset, sampler.argument(4, "seed", 0) is not None)
    require(sampler.argument(1, "num_replicas") == ranks, sampler.argument(2, "rank") == rank)
    told = [call for call in script.calls("set_epoch") if call.on is sampler]
    for call in told:
        require(call.place == loop.place, call.number < loop.number, loop.place.loops)
        require(call.args == (loop.place.loops[0].item,), _epochs(loop) == range(len(_epochs(loop))))
    return {
        "sampler": "distributed",
        "world_size": ranks,
        "set_epoch": bool(told),
        "shuffle": sampler.argument(3, "shuffle", True),
        "seed": sampler.argument(4, "seed", 0),
        "sampler_drop_last": sampler.argument(5, "drop_last", False),
    }


def _from_chains(script: Script, group: dict[Loop, Chain], ranks: int) -> Iterator[tuple[Loop, list[Any]]]:
    """Yield what the loops over one source get. They share the count of each shuffle's orders."""
    first, *others = group
    source, epochs = group[first].source, len(_epochs(first))
    numbers = numbers_in(source) or range(0)
    require(numbers, len(others) <= 1, all(loop.place == first.place for loop in others))
    for way in group.values():
        for op in way.ops:
            require(op.name == "prefetch" or is_known((*op.args, *op.keywords.values())))
            require(op.name != "cache" or not (op.args or op.keywords))
            # What take abandons part-way may have used up an order, which shows in later passes.
            abandons = op.name == "take" and way.up_to(op).last("prefetch", "repeat")
            require(not abandons or (epochs == 1 and not others and op is way.last("take", "repeat")))
    shared, own = shared_start(*(way.ops for way in group.values())), Description(Answers())
    builder = Builder(own, own.data(len(numbers), in_files=False))
    values: dict[str, Any] = {"ops": builder.chain("ops", Chain(source, shared))}
    for name, way in zip(SPLITS, group.values(), strict=False):
        values[name] = builder.branch(name, way.ops[len(shared) :])
    for seed in script.calls("set_seed"):  # it gives each shuffle a seed, in the order in which they are made
        require(seed.number < source.number, script.calls("shuffle") == [op for op in shared if op.name == "shuffle"])
        values["global_seed"] = seed.argument(0, "seed")
    scenario = ChainScenario(files=(len(numbers),), epochs=epochs, **values)
    require(not own.assumed, not any(map(scenario.endless, scenario.branches)))
    trace = simulate_chain(scenario, MAX_WORK // ranks, events=False)
    require(not trace.doubts, not trace.failure)
    for name, loop in zip(SPLITS, group, strict=False):
        yield loop, [_renumbered(batch, numbers) for epoch in trace.epochs for batch in epoch[name]]

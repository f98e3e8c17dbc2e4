"""Every place where batches are formed, with its name and settings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pipeline_sim.core.mistakes.entry import QUEUES, TF_DATA, TORCH
from pipeline_sim.pasted.chains import BATCHING, HELPERS, Chain, chains, drop_remainder, is_op, may_be_tf_data
from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.values import Call, Name, Object, Table, Unknown, Value, is_call, options, origins
from pipeline_sim.pasted.uses import ROLE

PRODUCERS = ("string_input_producer", "range_input_producer", "slice_input_producer")
REQUIRED = Unknown()
# Each function's parameters in order, with their defaults.
_DATA_LOADER = {
    "dataset": REQUIRED, "batch_size": 1, "shuffle": False, "sampler": None, "batch_sampler": None, "num_workers": 0,
    "collate_fn": None, "pin_memory": False, "drop_last": False, "timeout": 0, "worker_init_fn": None,
    "multiprocessing_context": None, "generator": None, "prefetch_factor": None, "persistent_workers": False,
}  # fmt: skip
_PADDED = {"enqueue_many": False, "shapes": None, "dynamic_pad": False, "allow_smaller_final_batch": False}
_SHUFFLED = {"seed": None, "enqueue_many": False, "shapes": None, "allow_smaller_final_batch": False}
_LEVELS = {"batch_size": REQUIRED, "capacity": REQUIRED, "min_after_dequeue": REQUIRED}
_QUEUES: dict[str, Table] = {
    "batch": {"tensors": REQUIRED, "batch_size": REQUIRED, "num_threads": 1, "capacity": 32} | _PADDED,
    "batch_join": {"tensors_list": REQUIRED, "batch_size": REQUIRED, "capacity": 32} | _PADDED,
    "shuffle_batch": {"tensors": REQUIRED} | _LEVELS | {"num_threads": 1} | _SHUFFLED,
    "shuffle_batch_join": {"tensors_list": REQUIRED} | _LEVELS | _SHUFFLED,
}
_SHOWN = (
    "batch_size", "shuffle", "sampler", "batch_sampler", "num_workers", "drop_last", "drop_remainder", "buffer_size",
    "capacity", "min_after_dequeue", "num_threads", "allow_smaller_final_batch",
)  # fmt: skip


@dataclass(eq=False)
class Loader:
    """One call, as it is reached once. A function that is called twice gives two."""

    call: Call
    library: str  # empty for one of another library, whose rules may differ
    arguments: Table
    end: Call  # the last call of its chain

    @property
    def name(self) -> str:
        names = self.end.names or self.call.names
        return next((name for name in reversed(names) if re.search(ROLE, name)), names[-1] if names else self.call.name)

    @property
    def settings(self) -> Table:
        return {name: self.arguments[name] for name in _SHOWN if name in self.arguments}

    @property
    def chain(self) -> Chain:
        """Of the ways in which its dataset may be built, the longest."""
        ways = [each for each in chains(self.end) if self.call in each.calls]
        return max(ways, key=lambda each: len(each.ops), default=Chain(self.call.on, (self.call,)))


def loaders_in(script: Script) -> list[Loader]:
    """Return them in the order of their lines. A dead branch counts only for a line that is reached no other way."""
    reached = {call.node for call in script.live_calls}
    following: dict[int, list[Call]] = {}
    for call in filter(is_op, script.live_calls):
        for before in options(call.on):
            following.setdefault(id(before), []).append(call)
    found = [
        loader
        for call in script.every_call
        if not (call.place.dead and call.node in reached)
        for loader in _loader(script, call, following)
    ]
    for loader in found if not script.complete else ():
        loader.arguments = dict.fromkeys(loader.arguments, Unknown())
    return sorted(found, key=lambda loader: (loader.call.line, loader.call.node.col_offset))


def bound(call: Call, parameters: Table) -> Table:
    return {name: call.argument(place, name, default) for place, (name, default) in enumerate(parameters.items())}


def _loader(script: Script, call: Call, following: dict[int, list[Call]]) -> Iterator[Loader]:
    if call.name == "DataLoader":
        yield data_loader(call)
    elif call.name in _QUEUES and (call.module.endswith("train") or (call.on is None and call.name != "batch")):
        yield Loader(call, QUEUES, bound(call, _QUEUES[call.name]), call)
    elif call.name in HELPERS and (call.name != "flow" or script.mentions("ImageDataGenerator")):
        helper = HELPERS[call.name]
        size = call.argument(helper.batch_size_at, "batch_size", helper.batch_size)
        arguments = {"batch_size": size, "shuffle": call.argument(helper.shuffle_at, "shuffle", helper.shuffle)}
        if size is not None:
            yield Loader(call, TF_DATA, arguments, _end(call, following))
    elif call.name in BATCHING and is_op(call) and not isinstance(call.on, Object):
        loader = Loader(call, TF_DATA, {"batch_size": call.argument(0, "batch_size", REQUIRED)}, _end(call, following))
        if not may_be_tf_data(script, loader.chain):
            loader.library = ""
        else:
            loader.arguments["drop_remainder"] = drop_remainder(call)
            if shuffle := loader.chain.last("shuffle"):
                loader.arguments["buffer_size"] = shuffle.argument(0, "buffer_size", REQUIRED)
        yield loader


def is_torch(module: Value) -> bool:
    """A fragment's names are taken to be PyTorch's, unless they are imported from elsewhere."""
    return module is None or (isinstance(module, Name) and (not module.imported or module.path.startswith("torch.")))


def data_loader(call: Call) -> Loader:
    if not is_torch(call.on):
        return Loader(call, "", {"batch_size": call.argument(None, "batch_size", REQUIRED)} | call.keywords, call)
    arguments = bound(call, _DATA_LOADER)
    batches = arguments["batch_sampler"]
    if is_call(batches, "BatchSampler") and is_torch(batches.on):
        arguments |= bound(batches, dict.fromkeys(("sampler", "batch_size", "drop_last"), REQUIRED))
        arguments["batch_sampler"] = None
    elif batches is not None and ("batch_sampler" in call.keywords or len(call.args) > 4):
        arguments |= dict.fromkeys(("batch_size", "shuffle", "drop_last"), REQUIRED)
    return Loader(call, TORCH, arguments, call)


def _end(call: Call, following: dict[int, list[Call]]) -> Call:
    """Go down the chain for as long as it stays one dataset. A look at `take(1)` is not part of it."""
    while True:
        further = following.get(id(call), [])
        if call.names:
            further = [each for each in further if not each.discarded and (each.names or each.name != "take")]
        if len(further) != 1:
            return call
        call = further[0]


def producer_of(loader: Loader) -> Call | None:
    found = [each for each in origins(loader.call.args[:1], *loader.arguments.values()) if is_call(each, *PRODUCERS)]
    return found[0] if len(found) == 1 else None

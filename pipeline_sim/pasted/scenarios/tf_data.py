"""A tf.data chain as a scenario."""

from pipeline_sim.core.words import Text
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.pasted.chains import (
    BATCHING,
    HELPERS,
    READERS,
    Chain,
    chains,
    drop_remainder,
    is_class_by_class,
    reshuffles,
    seed_of,
    shared_start,
)
from pipeline_sim.pasted.loaders import Loader
from pipeline_sim.pasted.reading.values import Call, Unknown, Value, is_call, is_known, origins, whole
from pipeline_sim.pasted.rules.rule import Program
from pipeline_sim.pasted.scenarios.description import STAND_IN_BATCH, STAND_IN_RECORDS, Description
from pipeline_sim.pasted.sizes import size_of
from pipeline_sim.pasted.uses import is_held_out

_CHANGE_NOTHING = ("with_options", "enumerate")


def describe(program: Program, loader: Loader, found: set[str], own: Description) -> None:
    train, validation = _with_its_other_half(program, loader)
    source = train.chain.source
    opens_files = bool(train.chain.last("interleave", "flat_map", *READERS))
    in_files = opens_files or is_call(source, *READERS)
    cuts = [whole(op.argument(0, "count")) or 0 for op in train.chain.ops if op.name in ("take", "skip")]
    room = max(STAND_IN_RECORDS, max(cuts, default=0) * 5 // 4)  # so that a split leaves something on both sides
    total = own.data(None if in_files else size_of(source), in_files, is_class_by_class(source), room)
    branches = {"train": train.chain.ops} | ({"validation": validation.chain.ops} if validation else {})
    shared = shared_start(*branches.values())
    takes_most = any(op.name == "take" for op in branches["train"][len(shared) :][:1])
    builder = Builder(own, total, opens_files, takes_most)
    own.values["ops"] = builder.chain("ops", Chain(source, shared))
    for name, calls in branches.items():
        own.values[name] = builder.branch(name, calls[len(shared) :])
    if len(chains(train.end)) > 1:
        own.assumed.append(Text("Where a condition is left open, every op is applied."))
    uses = [use for use in program.uses if any(train.call in way.calls for way in chains(use.data))]
    use = next((each for each in uses if each.trains), next(iter(uses), None))
    own.epochs(use)
    if use:
        own.show("train", use.site)
        steps = use.site.argument(None, "steps_per_epoch") if isinstance(use.site, Call) else None
        batches = total // max(1, whole(train.arguments["batch_size"]) or STAND_IN_BATCH)
        own.values["steps_per_epoch"] = own.optional_number(
            "steps_per_epoch", steps, total if "ran_out" in found else max(1, batches)
        )
    for use in program.uses_of(validation.end)[:1] if validation else ():
        own.show("validation", use.site)
    for seed in program.script.calls("set_seed", "set_random_seed")[-1:]:
        own.values["global_seed"] = whole(seed.argument(0, "seed"))


def _with_its_other_half(program: Program, loader: Loader) -> tuple[Loader, Loader | None]:
    """Training and validation that are cut from one dataset are shown together."""
    source, held_out = loader.chain.source, is_held_out(loader.end)
    for other in program.loaders:
        if other.chain.source is source and is_held_out(other.end) != held_out:
            return (other, loader) if held_out else (loader, other)
    return loader, None


class Builder:
    """Turns calls into ops."""

    def __init__(self, own: Description, total: int, opens_files: bool = False, takes_most: bool = False) -> None:
        self.own, self.total = own, total
        self.cut = total * 4 // 5 if takes_most else max(1, total // 5)  # stands in for the count of take or skip
        self.batched = False
        self.names = opens_files  # whether the chain still gives the names of files

    def chain(self, name: str, chain: Chain) -> ops.Chain:
        return self._noted(name, [(op, chain.source) for op in self._source(chain.source)] + self._ops(chain.ops))

    def branch(self, name: str, calls: tuple[Call, ...]) -> ops.Chain:
        return self._noted(name, self._ops(calls))

    def _ops(self, calls: tuple[Call, ...]) -> list[tuple[ops.Op, Value]]:
        return [(op, call) for call in calls if (op := self._op(call))]

    def _noted(self, name: str, made: list[tuple[ops.Op, Value]]) -> ops.Chain:
        for place, (_, call) in enumerate(made):
            if isinstance(call, Call):
                self.own.show(f"{name}:{place}", call)
        return tuple(op for op, _ in made)

    def _source(self, source: Value) -> list[ops.Op]:
        own, in_memory = self.own, ops.FromTensorSlices()
        match source:
            case Call(name="list_files") if self.names:
                return [ops.ListFiles(self._shuffles(source), self._seed(source))]
            case Call(name="list_files"):  # each file is one record
                return (
                    [in_memory, ops.Shuffle(self.total, self._seed(source))] if self._shuffles(source) else [in_memory]
                )
            case _ if self.names:
                return [ops.ListFiles(False)]
            case Call() if source.name in READERS:
                readers = self._readers(source)
                return [ops.Files()] if readers == 1 else [ops.ListFiles(False), ops.Interleave(readers)]
            case Call() if source.name in HELPERS:
                return [in_memory, *self._helper(source)]
            case Call(name="zip" | "from_generator" | "sample_from_datasets" | "choose_from_datasets"):
                own.leave_out(source.name, source.line)
            case _ if not is_call(source, "from_tensor_slices", "range"):
                own.assumed.append(Text("The source gives its records one by one, in the same order each time."))
        return [in_memory]

    def _helper(self, call: Call) -> list[ops.Op]:
        """Keras shuffles its list once, and then again in each epoch within a small buffer."""
        helper = HELPERS[call.name]
        given = call.argument(helper.batch_size_at, "batch_size", helper.batch_size)
        size = self.own.optional_number("batch_size", given, helper.batch_size)
        self.batched = bool(size)
        mixing = [ops.Shuffle(self.total, None, False), ops.Shuffle(size * 8 if size else 1024)]
        if call.name.startswith("flow"):  # ImageDataGenerator shuffles its whole list each time
            mixing = [ops.Shuffle(self.total)]
        return [*(mixing if self._shuffles(call) else ()), *([ops.Batch(size)] if size else ())]

    def _shuffles(self, call: Call) -> bool:
        name = "reshuffle_each_iteration" if call.name == "shuffle" else "shuffle"
        return self.own.switch(name, Unknown() if reshuffles(call) is None else reshuffles(call), True)

    def _readers(self, call: Call) -> int:
        return self.own.number("num_parallel_reads", call.argument(None, "num_parallel_reads") or 1, 4)

    def _seed(self, call: Call) -> int | None:
        return self.own.optional_number("seed", seed_of(call), 0)

    def _buffer(self, size: Value) -> int:
        is_all = any(is_call(each, "len", "cardinality") or each in ("shape", "num_examples") for each in origins(size))
        self.own.departs |= not is_known(size) and not is_all
        return self.own.number("buffer_size", size, len(self.own.values["files"]) if self.names else self.total)

    def _op(self, call: Call) -> ops.Op | None:
        own, count = self.own, call.argument(0, "count")
        match call.name:
            case "shuffle":
                return ops.Shuffle(
                    self._buffer(call.argument(0, "buffer_size")), self._seed(call), self._shuffles(call)
                )
            case name if name in BATCHING:
                self.batched = True
                size = own.number("batch_size", call.argument(0, "batch_size"), STAND_IN_BATCH)
                return ops.Batch(size, own.switch("drop_remainder", drop_remainder(call), False))
            case "repeat":
                return ops.Repeat(None if count == -1 else own.optional_number("repeat", count, 2))
            case "take" | "skip" if count != -1:
                return ops.op_of(call.name, {"count": own.number(call.name, count, self.cut)})
            case "shard":
                shards = own.number("num_shards", call.argument(0, "num_shards"), own.answers.world_size or 2)
                return ops.Shard(shards, own.number("index", call.argument(1, "index"), 0))
            case "interleave" if self.names:
                self.names = False
                cycle = own.number("cycle_length", call.argument(1, "cycle_length"), 4)
                return ops.Interleave(cycle, own.number("block_length", call.argument(2, "block_length") or 1, 1))
            case name if name in (*READERS, "flat_map") and self.names:
                self.names = False
                return ops.Interleave(self._readers(call))
            case "unbatch" if not self.batched:
                own.leave_out("unbatch", call.line)
            case "map" | "cache" | "unbatch":
                return ops.op_of(call.name, {})
            case "prefetch":
                return ops.Prefetch(max(1, whole(call.argument(0, "buffer_size")) or 2))
            case name if name not in _CHANGE_NOTHING:
                own.leave_out(name, call.line)
        return None

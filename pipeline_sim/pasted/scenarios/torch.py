"""A DataLoader as a scenario."""

from pipeline_sim.core.words import Text
from pipeline_sim.pasted.loaders import Loader, is_torch
from pipeline_sim.pasted.reading.operators import length
from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.values import Call, Object, Value, is_call, options, whole
from pipeline_sim.pasted.rules.rule import Program
from pipeline_sim.pasted.scenarios.description import STAND_IN_BATCH, Description
from pipeline_sim.pasted.sizes import size_of
from pipeline_sim.pasted.streams import is_random, is_stream

_SAMPLERS = {
    "SequentialSampler": "sequential", "RandomSampler": "random_sampler", "SubsetRandomSampler": "subset",
    "DistributedSampler": "distributed", "WeightedRandomSampler": "weighted",
}  # fmt: skip
_ON_EVERY_RANK = {"ranks_duplicate", "stream_not_split_by_rank"}
_FRAMEWORKS = r"Accelerator|[lL]ightning|Fabric"


def describe(program: Program, loader: Loader, found: set[str], own: Description) -> None:
    """`found` names the mistakes that the rules found with this loader."""
    arguments, script = loader.arguments, program.script
    use = next(iter(program.uses_of(loader.call)), None)
    own.show("loader", loader.call)
    if use:
        own.show("train", use.site)
    own.epochs(use)
    workers = own.number("num_workers", arguments["num_workers"], 2)
    own.values |= {
        "batch_size": own.number(
            "batch_size", 1 if arguments["batch_size"] is None else arguments["batch_size"], STAND_IN_BATCH
        ),
        "drop_last": own.switch("drop_last", arguments["drop_last"], False),
        "num_workers": workers,
    }
    if workers:
        own.values["prefetch_factor"] = whole(arguments["prefetch_factor"]) or 2
        own.values["persistent_workers"] = own.switch("persistent_workers", arguments["persistent_workers"], False)
    if is_stream(arguments["dataset"]):
        _stream(script, loader, found, own)
    else:
        _indexed(script, loader, found, own)
    prepared = any(loader.call in call.args and is_call(call.on, "Accelerator") for call in script.calls("prepare"))
    if prepared and own.values.get("dataset") != "iterable":
        own.values["prepared"] = True
    elif script.mentions(_FRAMEWORKS):
        own.assumed.append(Text("This is the loader as it is written, before a framework shares it out among ranks."))
    for cycle in script.calls("cycle")[:1] if "cycled" in found else ():
        own.leave_out("cycle", cycle.line)
    on_ranks = prepared or own.values.get("sampler") == "distributed" or found & _ON_EVERY_RANK
    if on_ranks or own.answers.world_size:
        own.values["world_size"] = own.number("world_size", own.answers.world_size, 2)


def _stream(script: Script, loader: Loader, found: set[str], own: Description) -> None:
    dataset = loader.arguments["dataset"]
    method = script.methods.get((dataset, "__iter__")) if isinstance(dataset, Object) else None
    sizes = [length(each) for each in (*method.handed_on, *(loop.over for loop in method.loops))] if method else []
    own.data(sizes[0] if len(sizes) == 1 and method and len(method.calls) <= 1 else None, in_files=len(sizes) != 1)
    split = "none"
    if "workers_duplicate" not in found and own.values["num_workers"] > 1:
        by_rank = (own.answers.world_size or 1) > 1 and "stream_not_split_by_rank" not in found
        split, own.departs = "records_by_rank_and_worker" if by_rank else "records_by_worker", True
        own.assumed.append(Text("Each worker keeps every n-th record. The stream may share them out in another way."))
    own.values |= {"dataset": "iterable", "split": split}
    if not method:
        own.leave_out("__iter__", loader.call.line)
        return
    own.lines["fetch"] = method.node.lineno, method.node.end_lineno or method.node.lineno
    for draw in [call for call in method.calls if is_random(call)][:1]:
        own.leave_out(draw.name, draw.line)


def _indexed(script: Script, loader: Loader, found: set[str], own: Description) -> None:
    arguments, dataset = loader.arguments, loader.arguments["dataset"]
    samplers = [each for each in options(arguments["sampler"]) if each is not None]
    sampler = next((each for each in samplers if is_call(each, "DistributedSampler")), next(iter(samplers), None))
    is_subset = is_call(sampler, "SubsetRandomSampler")
    size = length(sampler.argument(0, "indices")) if sampler and is_subset else size_of(dataset)
    own.data(
        size,
        in_files=False,
        by_class=is_call(dataset, "ImageFolder", "DatasetFolder") and not is_subset,
    )
    own.values["crop"] = "numpy" if "copied_generator" in found else "none"
    generator = arguments["generator"]
    if isinstance(sampler, Call) and sampler.name in _SAMPLERS and is_torch(sampler.on):
        own.show("sampler", sampler)
        own.values["sampler"] = _SAMPLERS[sampler.name]
        if len(options(arguments["sampler"])) > 1:
            own.assumed.append(
                Text("The condition for {name} on line {line} holds.", name=sampler.name, line=sampler.line)
            )
        if sampler.name == "DistributedSampler":
            _distributed(script, sampler, found, own)
            return
        if sampler.name == "RandomSampler" and own.switch("replacement", sampler.argument(1, "replacement"), False):
            own.values["sampler"] = "replacement"
        if sampler.name == "WeightedRandomSampler":
            own.assumed.append(
                Text("The weights balance the classes, and an epoch draws as many records as there are.")
            )
            own.departs = True
        generator = sampler.argument(None, "generator")
    elif sampler is not None or arguments["batch_sampler"] is not None:
        own.leave_out(getattr(sampler, "name", "sampler"), loader.call.line)
        own.values["sampler"] = "random"
    else:
        own.values["sampler"] = "random" if own.switch("shuffle", arguments["shuffle"], True) else "sequential"
    seed = seeding(script, generator)
    if seed and own.values["sampler"] != "sequential":
        own.values["seed"] = whole(seed.argument(0, "seed"))
        own.values["seeded_by"] = "manual_seed" if generator is None else "generator"
        own.values["reseed"] = "reseeded" in found
        own.show("epoch", seed)


def seeding(script: Script, generator: Value) -> Call | None:
    """Return the last call that seeds a generator. None is the global one."""
    seeds = reversed(script.calls("manual_seed"))
    if generator is None:
        return next((seed for seed in seeds if seed.module == "torch"), None)
    return next((seed for seed in seeds if seed is generator or seed.on is generator), None)


def _distributed(script: Script, sampler: Call, found: set[str], own: Description) -> None:
    told = script.calls("set_epoch")
    if told:
        own.show("set_epoch", told[0])
    own.values |= {
        "shuffle": own.switch("shuffle", sampler.argument(3, "shuffle", True), True),
        "seed": own.number("seed", sampler.argument(4, "seed", 0), 0),
        "sampler_drop_last": own.switch("drop_last", sampler.argument(5, "drop_last"), False),
        "set_epoch": "no_set_epoch" not in found,
    }
    if own.values["shuffle"] and own.values["set_epoch"] and not told and own.values["epochs"] > 1:
        own.assumed.append(Text("Other code calls set_epoch."))

"""PyTorch: an order that isn't shuffled, or never changes."""

import ast
from collections.abc import Iterator
from itertools import permutations, product

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.words import Text
from pipeline_sim.pasted import edits
from pipeline_sim.pasted.loaders import Loader, is_torch
from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.values import (
    Call,
    Loop,
    Object,
    Unknown,
    is_call,
    is_known,
    made_from,
    options,
    origins,
    truth,
)
from pipeline_sim.pasted.rules.rule import Fault, Program, Rule
from pipeline_sim.pasted.uses import Use, is_held_out, written

_SEED_TORCH = ("torch", "transformers", "accelerate.utils", "lightning", "pytorch_lightning")
_GENERATORS = ("default_rng", "RandomState", "Random")


def no_set_epoch(program: Program) -> Iterator[Fault]:
    for loader in program.loaders:
        samplers = [each for each in options(loader.arguments["sampler"]) if is_call(each, "DistributedSampler")]
        loops = [use for use in program.uses_of(loader.call) if use.site.place.loops and use.may_train]
        for sampler, use in product(samplers, loops):
            shuffles = is_torch(sampler.on) and truth(sampler.argument(3, "shuffle", True))
            if not shuffles or not isinstance(use.site, Loop) or not use.repeats(sampler):
                continue
            if not _may_set_the_epoch(program.script, use.site) and not _sampler_escapes(program, loader, sampler):
                seen = Text("{name} gives the same order in every epoch.", name=loader.name)
                changes = _set_epoch(program.script, loader, use.site)
                yield Fault(Kind.FROZEN_ORDER, sampler, seen, changes, about=loader.call)


def _may_set_the_epoch(script: Script, loop: Loop) -> bool:
    """One call of set_epoch is in vain if its number is written out, or if it stands before the loop over epochs."""
    if not script.mentions("set_epoch"):
        return False
    nodes = list(ast.walk(script.tree))
    named = [node for node in nodes if isinstance(node, ast.Attribute) and node.attr == "set_epoch"]
    calls = script.calls("set_epoch")
    if len(named) != 1 or len(calls) != 1:
        return True
    if any(isinstance(each, Unknown) and each.operator == "parameter" for each in origins(calls[0].args)):
        return True  # the loop over epochs is in a caller that can't be seen
    call, epochs = calls[0].node, loop.place.loops[0].node
    blocks = (node.body for node in nodes if isinstance(node, ast.Module | ast.FunctionDef | ast.If | ast.With))
    block = next((each for each in blocks if epochs in each), [])
    stands_before = any(isinstance(each, ast.Expr) and each.value is call for each in block)
    return not stands_before and not (call.args and isinstance(call.args[0], ast.Constant))


def _sampler_escapes(program: Program, loader: Loader, sampler: Call) -> bool:
    ways_to_it = {
        loader.call,
        sampler,
        *(loader.call.fields.get(name, sampler) for name in ("sampler", "batch_sampler")),
    }
    changed = {each.target for each in program.script.assignments if isinstance(each.target, Unknown)}
    return bool(ways_to_it & (changed | program.handed_over))


def _set_epoch(script: Script, loader: Loader, loop: Loop) -> list[edits.Edit]:
    match loop.place.loops[-1].node:
        case ast.For(target=ast.Name(epoch), iter=ast.Call(func=ast.Name("range")), body=body) if loop.node in body:
            name = ast.unparse(written(loop))
            if name in loader.call.names and is_call(loader.call.argument(3, "sampler"), "DistributedSampler"):
                assert isinstance(loop.node, ast.For)
                return [edits.lines_before(script, loop.node, f"{name}.sampler.set_epoch({epoch})")]
    return []


def reseeded(program: Program) -> Iterator[Fault]:
    script = program.script
    for loader, use in program.training():
        if loader.arguments["shuffle"] is not True or loader.arguments["persistent_workers"] is not False:
            continue
        generator, epochs = loader.arguments["generator"], use.site.place.loops
        # Whole runs, unlike the epochs of one, are meant to be alike.
        is_one_run = any(each.trains and each.site in epochs[-1:] for each in program.uses)
        seeds = [
            seed
            for seed in script.calls("manual_seed", "set_seed", "seed_everything")
            if (seed.module in _SEED_TORCH if generator is None else seed.on is generator)
            and seed.place.loops == epochs
        ]
        if is_one_run and seeds and all(_reseeds(seed, use) for seed in seeds) and use.repeats(loader.call):
            seen = Text("{name} gives the same order in every epoch.", name=loader.name)
            yield Fault(Kind.FROZEN_ORDER, seeds[0], seen, about=loader.call)


def _reseeds(seed: Call, use: Use) -> bool:
    return is_known(seed.argument(0, "seed")) and seed.number < use.site.number and seed.place.holds_at(use.site.place)


def cycled(program: Program) -> Iterator[Fault]:
    for cycle in program.script.calls("cycle"):
        for loader in program.loaders:
            once = cycle.module == "itertools" and not cycle.place.loops and not is_held_out(loader.call)
            if once and cycle.args == (loader.call,) and loader.arguments["shuffle"] is True:
                seen = Text("cycle replays the first epoch of {name} for ever.", name=loader.name)
                yield Fault(Kind.FROZEN_ORDER, cycle, seen, about=loader.call)


def not_shuffled(program: Program) -> Iterator[Fault]:
    script = program.script
    for loader, _ in program.training():
        dataset, arguments = loader.arguments["dataset"], loader.arguments
        in_order = truth(arguments["shuffle"]) is False and arguments["sampler"] is arguments["batch_sampler"] is None
        in_folders = is_call(dataset, "ImageFolder", "DatasetFolder") and dataset.module.endswith("datasets")
        if in_folders:
            in_folders = _has_classes(script) and not {"samples", "imgs"} & dataset.fields.keys()
        indexed = is_call(dataset, "TensorDataset") or (
            isinstance(dataset, Object) and (dataset, "__getitem__") in script.methods
        )
        untouched = loader.call not in program.handed_over and not program.may_be_changed(dataset)
        if in_order and (in_folders or (program.by_class and indexed)) and untouched:
            seen = Text("{name} gives the records class by class, as they lie on disk.", name=loader.name)
            changes = [] if program.is_shared(loader) else edits.with_keyword(loader.call, 2, "shuffle", "True")
            yield Fault(Kind.WEAK_MIXING, loader.call, seen, changes)


def _has_classes(script: Script) -> bool:
    """A GAN's folder often holds one class, and nothing is then sorted."""
    return script.mentions("CrossEntropy|cross_entropy|NLLLoss|nll_loss")


def second_pass(program: Program) -> Iterator[Fault]:
    for loader in program.loaders:
        fields = getattr(loader.arguments["dataset"], "fields", {})
        on_disk = [fields[name] for name in ("targets", "labels") if isinstance(fields.get(name), Unknown)]
        batches = [
            use.site.item for use in program.uses_of(loader.call) if isinstance(use.site, Loop) and not use.trains
        ]
        for score in program.scores() if loader.arguments["shuffle"] is True else ():
            for labels, predictions in permutations(score.args[:2], 2):
                if any(labels is each for each in on_disk) and any(made_from(predictions, each) for each in batches):
                    seen = Text(
                        "Line {line} compares predictions with labels that come in another order.", line=score.line
                    )
                    yield Fault(Kind.MISLABELLED, loader.call, seen)


def copied_generator(program: Program) -> Iterator[Fault]:
    script = program.script
    if script.mentions("worker_info|worker_init|initial_seed|getpid|seed_everything|Trainer|bit_generator|set_?state"):
        return
    for loader in program.loaders:
        dataset, workers = loader.arguments["dataset"], loader.arguments["num_workers"]
        if not isinstance(dataset, Object) or not isinstance(workers, int) or workers < 2 or is_held_out(loader.call):
            continue
        if loader.arguments["worker_init_fn"] is not None:
            continue
        method = script.methods.get((dataset, "__getitem__"))
        for draw in method.calls if method else ():
            kept = [name for name, value in dataset.fields.items() if value is draw.on and is_call(value, *_GENERATORS)]
            set_once = sum(each.attribute in kept and each.target is dataset for each in script.assignments) == 1
            made_before = method and draw.on not in method.calls and not draw.place.dead
            if set_once and made_before and not any(call.on is draw.on for call in script.calls("seed")):
                seen = Text("Every worker of {name} draws the same random numbers.", name=loader.name)
                yield Fault(Kind.SAME_AUGMENTATION, draw.on, seen, about=loader.call)


RULES: dict[str, Rule] = {
    "second_pass": second_pass,
    "copied_generator": copied_generator,
    "no_set_epoch": no_set_epoch,
    "reseeded": reseeded,
    "cycled": cycled,
    "not_shuffled": not_shuffled,
}

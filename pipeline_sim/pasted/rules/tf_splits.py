"""tf.data: parts of a dataset that should be apart, and overlap."""

import ast
from collections.abc import Iterator
from itertools import product

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.words import Text
from pipeline_sim.pasted import edits
from pipeline_sim.pasted.chains import (
    BATCHING,
    HELPERS,
    Chain,
    are_plain,
    chains,
    is_op,
    is_tf_data,
    may_be_tf_data,
    reshuffles,
    seed_of,
    shared_start,
)
from pipeline_sim.pasted.reading.values import Call, Value, is_call, options, origins, same, whole
from pipeline_sim.pasted.rules.rule import Fault, Program, Rule
from pipeline_sim.pasted.uses import TRAINING, is_held_out, is_named


def leak(program: Program) -> Iterator[Fault]:
    script = program.script
    if script.mentions("make_one_shot_iterator|make_initializable_iterator|Estimator"):
        return  # in a graph, each iterator starts from the seed
    for take, skip in product(filter(is_op, script.calls("take")), filter(is_op, script.calls("skip"))):
        if take.on is not skip.on or take.place != skip.place:
            continue
        ways = chains(skip.on)
        shuffle = ways[0].reshuffler
        if not shuffle or not all(way.reshuffler and may_be_tf_data(script, way) for way in ways):
            continue
        if ways[0].last(*BATCHING) and _counts_records(skip.argument(0, "count")):
            continue  # that skips more batches than there are, which is another mistake
        halves = {cut: _built_on(program, cut) for cut in (take, skip)}
        held_out = [cut for cut, half in halves.items() if is_held_out(*half)]
        trained = [cut for cut, half in halves.items() if cut not in held_out and _is_trained_on(program, half)]
        seen = Text("The parts that take and skip cut from this shuffle overlap.")
        if held_out and trained:
            yield Fault(Kind.LEAK, shuffle, seen, _fixed_split(shuffle, trained[0], ways))
        elif len(held_out) == 2:
            yield Fault(Kind.SHARED_HELD_OUT, shuffle, seen)


def _counts_records(count: Value) -> bool:
    lengths = [
        each.args[0]
        for each in origins(count, but_not_behind=("len", "cardinality"))
        if is_call(each, "len") and each.args
    ]
    return any(not is_tf_data(chains(each)[0]) and not is_op(each) for each in lengths)


def _built_on(program: Program, dataset: Call) -> list[Call]:
    found = [dataset]
    for call in filter(is_op, program.script.live_calls):
        if any(each in found for each in options(call.on)):
            found.append(call)
    return found


def _is_trained_on(program: Program, datasets: list[Call]) -> bool:
    return is_named(TRAINING, *datasets) or any(use.trains and use.data in datasets for use in program.uses)


def _fixed_split(shuffle: Call, training: Call, ways: list[Chain]) -> list[edits.Edit]:
    """Fix the order before the split, and shuffle the training part again after it."""
    alone = all(way.ops[-1:] == (shuffle,) and not way.up_to(shuffle).reshuffler for way in ways)
    fixed = edits.with_keyword(shuffle, 2, "reshuffle_each_iteration", "False")
    buffer = whole(shuffle.argument(0, "buffer_size"))
    if not alone or not fixed or not (buffer or shuffle.node.args):
        return []
    # With no seed, each run of the script would hold out other records.
    seeded = edits.with_keyword(shuffle, 1, "seed", "0") if seed_of(shuffle) is None else []
    return [*seeded, *fixed, edits.appended(training.node, f".shuffle({buffer or ast.unparse(shuffle.node.args[0])})")]


def overlapping_split(program: Program) -> Iterator[Fault]:
    yield from _folders_split_apart(program)
    for fit in program.script.calls("fit"):
        ways = chains(fit.argument(0, "x")), chains(fit.argument(None, "validation_data"))
        if len(ways[0]) == len(ways[1]) == 1 and (take := _takes_from_training(ways[0][0], ways[1][0])):
            yield Fault(Kind.LEAK, take, Text("take holds out records that training doesn't skip."))


def _takes_from_training(train: Chain, held_out: Chain) -> Call | None:
    """Return the validation's take, if training goes through those records too."""
    if train.source is not held_out.source or not is_tf_data(train):
        return None
    start = len(shared_start(train.ops, held_out.ops))
    own, theirs = train.ops[start:], held_out.ops[start:]
    if not theirs or theirs[0].name != "take" or not are_plain((*own, *theirs), "shuffle", "cache", "repeat"):
        return None
    cuts = [op for op in (*own, *theirs[1:]) if op.name in ("take", "skip", "shard", "filter")]
    if cuts == [*own[:1]] and cuts and cuts[0].name == "skip":
        skipped, taken = (whole(cut.argument(0, "count")) for cut in (cuts[0], theirs[0]))
        return theirs[0] if skipped is not None and taken and skipped < taken else None
    return None if cuts else theirs[0]


def _folders_split_apart(program: Program) -> Iterator[Fault]:
    helpers = [call for call in program.script.calls(*HELPERS) if call.name.endswith("dataset_from_directory")]
    for train, held in product(helpers, helpers):
        if [call.keywords.get("subset") for call in (train, held)] != ["training", "validation"]:
            continue
        orders = ["sorted" if reshuffles(call) is False else whole(seed_of(call)) for call in (train, held)]
        one_folder = same(train.argument(0, "directory"), held.argument(0, "directory"))
        if one_folder and None not in (*orders, reshuffles(train), reshuffles(held)) and orders[0] != orders[1]:
            words = {"first": train.line, "second": held.line}
            seen = Text("Lines {first} and {second} split the files in two orders, so their parts overlap.", **words)
            yield Fault(Kind.LEAK, held, seen, fix="seed")


def shard_after_shuffle(program: Program) -> Iterator[Fault]:
    if program.script.mentions(r"set_seed|set_random_seed|seed_everything"):
        return
    for shard in filter(is_op, program.script.calls("shard")):
        shuffles = [way.reshuffler if is_tf_data(way) else None for way in chains(shard.on)]
        # Code that only builds the dataset may be part of a program that sets a global seed.
        is_used = any(shard in way.ops for use in program.uses for way in chains(use.data))
        if (
            is_used
            and all(each and seed_of(each) is None for each in shuffles)
            and shard.argument(0, "num_shards") != 1
        ):
            seen = Text("Each worker shuffles in its own way before shard, so their shares overlap and leave gaps.")
            yield Fault(Kind.DUPLICATES, shard, seen)


RULES: dict[str, Rule] = {
    "leak": leak,
    "overlapping_split": overlapping_split,
    "shard_after_shuffle": shard_after_shuffle,
}

"""tf.data: ops in an order that freezes the training data, and a fit that outlasts it."""

import ast
from collections.abc import Callable, Iterator

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.words import Text
from pipeline_sim.pasted import edits
from pipeline_sim.pasted.chains import (
    BATCHING,
    Chain,
    are_plain,
    chains,
    drop_remainder,
    is_class_by_class,
    may_be_tf_data,
    reshuffles,
)
from pipeline_sim.pasted.reading.values import Call, Name, Object, Unknown, Value, is_call, origins, whole
from pipeline_sim.pasted.rules.rule import Fault, Program, Rule
from pipeline_sim.pasted.sizes import size_of
from pipeline_sim.pasted.uses import Use

_CUTS = ("take", "skip", "shard")


def on_training(rule: Callable[[Program, Use, Chain], Fault | None]) -> Rule:
    """Apply a rule to each dataset that is trained on, or that may be and is gone through in epochs.

    It must hold however the open conditions turn out.
    """

    def applied(program: Program) -> Iterator[Fault]:
        for use in program.uses:
            if use.trains or (use.may_train and use.site.place.loops):
                ways = chains(use.data)
                if all(way.calls and may_be_tf_data(program.script, way) for way in ways):
                    faults = [rule(program, use, way) for way in ways]
                    if all(faults) and faults[0]:
                        yield faults[0]

    return applied


def _comes_again(use: Use, chain: Chain, call: Call) -> bool:
    return use.repeats(call) or any(op.name == "repeat" and op.argument(0, "count") != 1 for op in chain.after(call))


def _frozen(use: Use, call: Call, changes: list[edits.Edit], fix: str = "") -> Fault:
    seen = Text("{name} gives the same order in every epoch.", name=use.name)
    return Fault(Kind.FROZEN_ORDER, call, seen, changes, fix)


def _full_cache(use: Use, chain: Chain) -> Call | None:
    """Return a cache that is filled and then replayed. One that is left half full is thrown away."""
    cache = chain.last("cache")
    if not cache or chain.up_to(cache).last("repeat") or any(op.name == "take" for op in chain.after(cache)):
        return None
    return cache if _comes_again(use, chain, cache) else None


def cache_after_shuffle(program: Program, use: Use, chain: Chain) -> Fault | None:
    cache = _full_cache(use, chain)
    shuffle = chain.up_to(cache).reshuffler if cache else None
    if not cache or not shuffle or not are_plain(chain.after(cache), "repeat"):
        return None
    # Before a split, the cache would no longer hold each part still.
    if shuffle.name != "shuffle" or any(op.name in _CUTS for op in chain.after(shuffle)):
        return _frozen(use, cache, [], "again")
    on_disk = cache.args or cache.keywords
    return _frozen(use, cache, [] if on_disk else edits.moved(program.script, cache, shuffle))


def no_reshuffle(program: Program, use: Use, chain: Chain) -> Fault | None:
    shuffle = chain.last("shuffle")
    if not shuffle or shuffle.argument(2, "reshuffle_each_iteration") is not False:
        return None
    is_needed = any(shuffle in way.calls for cut in program.script.calls(*_CUTS) if cut.names for way in chains(cut))
    is_only = chain.up_to(shuffle).is_in_order and are_plain(chain.after(shuffle), "repeat")
    if is_needed or not is_only or not _comes_again(use, chain, shuffle):
        return None
    predicts = program.script.calls("predict")  # whose labels may count on the order
    return _frozen(use, shuffle, [] if predicts else edits.with_keyword(shuffle, 2, "reshuffle_each_iteration", "True"))


def discarded_shuffle(program: Program, use: Use, chain: Chain) -> Fault | None:
    lost = next((each for each in program.script.calls("shuffle") if each.discarded and each.on in chain.calls), None)
    if not lost or not chain.is_in_order:
        return None
    changes = []
    # Once it takes effect, it must not come after batch, or before a split.
    if not chain.last(*_CUTS, "cache") and chain.last(*BATCHING) in chain.after(lost.on):
        match lost.node.func:
            case ast.Attribute(ast.Name(name) as dataset):
                changes = [edits.replaced(dataset, f"{name} = {name}")]
    return Fault(Kind.FROZEN_ORDER, lost, Text("{name} is never shuffled.", name=use.name), changes)


def batch_before_shuffle(program: Program, use: Use, chain: Chain) -> Fault | None:
    batch, shuffle = chain.last(*BATCHING), chain.last("shuffle")
    if not batch or not shuffle or shuffle not in chain.after(batch) or batch.argument(0, "batch_size") == 1:
        return None
    stay_whole = are_plain(chain.after(batch), "shuffle", "repeat", "cache") and not chain.last("unbatch")
    before = chain.up_to(batch)
    if not stay_whole or not before.is_in_order or before.last("repeat") or not _comes_again(use, chain, batch):
        return None
    is_one_array = before.calls[-1].name == "from_tensor_slices" and not isinstance(
        chain.source.argument(0, "tensors"), tuple | Object
    )
    if is_one_array and drop_remainder(batch) is True:
        return None  # that is how a text is cut into sequences, whose words must stay together
    seen = Text("{name} puts the same records together in every epoch.", name=use.name)
    changes = [] if chain.last("cache", *_CUTS) else edits.moved(program.script, shuffle, batch)
    return Fault(Kind.FROZEN_BATCHES, shuffle, seen, changes)


def cached_augmentation(program: Program, use: Use, chain: Chain) -> Fault | None:
    cache = _full_cache(use, chain)
    augment = next(filter(_augments, chain.up_to(cache).ops), None) if cache else None
    if not cache or not augment:
        return None
    words = {"name": use.name, "line": augment.line}
    seen = Text("The random changes of line {line} are made once, and {name} replays them in every epoch.", **words)
    # Before a map that also reads the files, a cache would hold only their names.
    reads = any(call.name == "read_file" or call.name.startswith("decode") for call in augment.callbacks)
    stays = reads or cache.args or cache.keywords or any(map(reshuffles, chain.up_to(cache).calls))
    return Fault(Kind.FROZEN_AUGMENTATION, cache, seen, [] if stays else edits.moved(program.script, cache, augment))


def _augments(op: Call) -> bool:
    sure = [call for call in op.callbacks if not call.place.dead and call.place.holds_at(op.place)]
    return op.name == "map" and any(map(_changes_at_random, sure))


def _changes_at_random(call: Call) -> bool:
    if call.name == "__call__" and call.keywords.get("training") is True:
        return any(isinstance(layer, Call) and layer.name.startswith("Random") for layer in origins(call.on))
    return call.module.endswith(".image") and call.name.startswith("random_")


def not_shuffled(program: Program, use: Use, chain: Chain) -> Fault | None:
    if not use.trains or not chain.is_in_order or not (program.by_class or is_class_by_class(chain.source)):
        return None
    seen = Text("{name} gives the records class by class, as they lie on disk.", name=use.name)
    return Fault(Kind.WEAK_MIXING, chain.source, seen, fix="folder" if is_class_by_class(chain.source) else "")


def weak_mixing(program: Program, use: Use, chain: Chain) -> Fault | None:
    shuffle = chain.last("shuffle")
    if not (use.trains and program.by_class and len(program.files) > 1 and shuffle):
        return None
    buffer, before = whole(shuffle.argument(0, "buffer_size")), chain.up_to(shuffle)
    is_only = before.is_in_order and not before.last(*BATCHING, *_CUTS) and are_plain(chain.after(shuffle), "repeat")
    if not is_only or not buffer or buffer >= min(program.files):
        return None
    seen = Text("A buffer of {count:,} records is smaller than one class, so it can't mix the classes.", count=buffer)
    return Fault(Kind.WEAK_MIXING, shuffle, seen)


def ran_out(program: Program, use: Use, chain: Chain) -> Fault | None:
    fit, batch = use.site, chain.last(*BATCHING)
    if not isinstance(fit, Call) or not batch or not is_call(chain.source, "from_tensor_slices", "range"):
        return None
    steps, batch_size = fit.argument(None, "steps_per_epoch"), whole(batch.argument(0, "batch_size")) or 0
    if batch_size < 2 or not are_plain(chain.ops, "shuffle", "cache") or chain.last("unbatch"):
        return None
    tensors, size = chain.source.argument(0, "tensors"), size_of(chain.source)
    one_for_each_record = any(_counts(steps, each) for each in (tensors if isinstance(tensors, tuple) else [tensors]))
    if not one_for_each_record and not (size and (whole(steps) or 0) > -(-size // batch_size)):
        return None
    seen = Text("steps_per_epoch asks for more batches than {name} has.", name=use.name)
    return Fault(Kind.RAN_OUT, fit, seen, edits.with_keyword(fit, None, "steps_per_epoch", "None"), about=batch)


def _counts(number: Value, array: Value) -> bool:
    """Say whether a number is the length of an array, or of the table that the array is a column of."""
    match array:
        case Unknown(".", (table, "values")) | Unknown("comprehension", (table, _)) if _counts(number, table):
            return True
        case Unknown("[]", (table, str())) if is_call(table, "read_csv") and _counts(number, table):
            return True
    match number:
        case Call(name="len", args=(counted,)) | Unknown("[]", (Unknown(".", (counted, "shape")), 0)):
            return counted is array
        case Unknown("[]", (Name(path), 0)):
            return isinstance(array, Name) and path == f"{array.path}.shape"
    return False


RULES: dict[str, Rule] = {
    "ran_out": on_training(ran_out),
    "cache_after_shuffle": on_training(cache_after_shuffle),
    "no_reshuffle": on_training(no_reshuffle),
    "discarded_shuffle": on_training(discarded_shuffle),
    "cached_augmentation": on_training(cached_augmentation),
    "batch_before_shuffle": on_training(batch_before_shuffle),
    "weak_mixing": on_training(weak_mixing),
    "not_shuffled": on_training(not_shuffled),
}

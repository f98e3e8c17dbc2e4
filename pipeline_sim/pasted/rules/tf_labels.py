"""tf.data and Keras: labels that come in another order than their records."""

from collections.abc import Iterator

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.words import Text
from pipeline_sim.pasted.chains import READERS, Chain, are_plain, chains, reshuffles, seed_of
from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.values import Call, Unknown, Value, is_call, is_known, origins
from pipeline_sim.pasted.rules.rule import Fault, Program, Rule
from pipeline_sim.pasted.uses import is_named, unwrapped

_LABELS = r"(?i:label(?!l?ed)|target|mask|annot|(^|_)ys?(_|$))"
_ORDERLESS = ("len", "mean", "unique", "bincount", "sort", "sorted")


def shuffled_apart(program: Program) -> Iterator[Fault]:
    for zipped in program.script.calls("zip"):
        sides = zipped.args[0] if len(zipped.args) == 1 else zipped.args
        if not zipped.module.endswith("Dataset") or not isinstance(sides, tuple):
            continue
        match [chains(side) for side in sides]:
            # Two sets of pictures may be paired at random on purpose, so the second has to be called labels.
            case [[records], [labels]] if is_named(_LABELS, *labels.calls) and _differ(records, labels):
                if not is_named("(?i:source|src)", *records.calls):  # whose target is another domain
                    yield Fault(Kind.MISLABELLED, zipped, Text("zip pairs each record with the label of another."))


def _differ(*sides: Chain) -> bool:
    for side in sides:
        if not is_call(side.source, "from_tensor_slices", "range", "list_files", *READERS):
            return False
    ours, theirs = ([seed_of(call) for call in side.calls if reshuffles(call) is not False] for side in sides)
    decided = is_known((*ours, *theirs)) and all(are_plain(side.ops, "shuffle") for side in sides)
    return decided and any(side.reshuffler for side in sides) and (ours != theirs or None in ours)


def second_pass(program: Program) -> Iterator[Fault]:
    script = program.script
    for predict in script.calls("predict", "predict_generator"):
        data = predict.argument(0, "x")
        if not all(way.reshuffler for way in chains(data)) or {"shuffle", "index_array"} & _set_or_read(data):
            continue
        for score in program.scores():
            compared = (*score.args[:2], score.keywords.get("y_true"), score.keywords.get("y_pred"), score.on)
            in_order = {each for each in origins(compared, but_not_behind=_ORDERLESS) if isinstance(each, Unknown)}
            if predict in in_order and in_order.intersection(_labels(script, predict)):
                seen = Text("Line {line} compares predictions with labels that come in another order.", line=score.line)
                yield Fault(Kind.MISLABELLED, predict, seen, about=data)
                break


def _set_or_read(data: Value) -> set[str]:
    """An ImageDataGenerator's iterator can be told not to shuffle, or be asked for its order."""
    return {*data.fields} if data.name.startswith("flow") else set()


def _labels(script: Script, predict: Call) -> Iterator[Value]:
    """Yield what other passes over the same data give, and the labels in their order on disk."""
    data = predict.argument(0, "x")
    for loop in script.loops:
        over = unwrapped(loop.over)
        if loop not in predict.place.loops and (over is data or (is_call(over, "unbatch", "map") and over.on is data)):
            yield loop.item
    yield from (data.fields[name] for name in ("classes", "labels") if isinstance(data.fields.get(name), Unknown))


RULES: dict[str, Rule] = {"shuffled_apart": shuffled_apart, "second_pass": second_pass}

"""PyTorch: held-out data that is trained on, augmented or left out."""

import ast
import math
from collections.abc import Iterator
from typing import NamedTuple

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.words import Text
from pipeline_sim.pasted import edits
from pipeline_sim.pasted.loaders import Loader
from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.values import Call, Unknown, Value, is_call, whole
from pipeline_sim.pasted.rules.rule import Fault, Program, Rule
from pipeline_sim.pasted.sizes import is_torchvision, size_of
from pipeline_sim.pasted.uses import TRAINING, is_held_out, is_named

_AUGMENTS = ("Random", "ColorJitter", "RandAugment", "AutoAugment", "TrivialAugment")


class Part(NamedTuple):
    """The records that a loader draws on."""

    dataset: Value
    indices: Value = None  # None is all of them
    split: Call | None = None  # the random_split that made it
    number: int = 0  # which part of that split it is

    @property
    def is_whole(self) -> bool:
        return self.indices is None and self.split is None


def part_of(loader: Loader) -> Part | None:
    dataset, sampler = loader.arguments["dataset"], loader.arguments["sampler"]
    if is_call(sampler, "SubsetRandomSampler"):
        return Part(dataset, sampler.argument(0, "indices"))
    if loader.arguments["batch_sampler"] is not None:
        return None
    if sampler is not None and not is_call(sampler, "DistributedSampler", "RandomSampler", "SequentialSampler"):
        return None
    match dataset:
        case Call(name="Subset"):
            return Part(dataset.argument(0, "dataset"), dataset.argument(1, "indices"))
        case Call(name="TensorDataset", args=(Unknown("[]", (array, slice())) as rows, *_)):
            return Part(array, rows)
        case Unknown("[]", (Call(name="random_split") as split, int(number))):
            return Part(split.argument(0, "dataset"), split=split, number=number)
    return Part(dataset)


def _pairs(program: Program) -> Iterator[tuple[Loader, Part, Loader, Part]]:
    """Yield each training loader with each held-out one that exists beside it."""
    parts = [(loader, part) for loader in program.loaders if (part := part_of(loader))]
    named = [each for each, _ in parts if is_named(TRAINING, each.call) and not is_named("(?i:val|test)", each.call)]
    divided = [part.dataset for each, part in parts if each in named and not part.is_whole]
    for train, trained in parts:
        # Beside a loader of the training part, one of the whole set is for finding the mean, or for a last fit.
        if trained.is_whole and any(dataset is trained.dataset for dataset in divided):
            continue
        if train in named or any(use.trains for use in program.uses_of(train.call)):
            for held, kept in parts:
                if held.call.place == train.call.place and is_held_out(held.call):
                    yield train, trained, held, kept


def overlapping_split(program: Program) -> Iterator[Fault]:
    if any(each.attribute in ("dataset", "indices") for each in program.script.assignments):
        return
    for train, trained, held, kept in _pairs(program):
        if trained.is_whole:
            # Going through the training data again is no fault, unless the names say that other data was meant.
            differs = not kept.is_whole or _is_meant_to_differ(trained.dataset, kept.dataset)
            overlap = differs and is_named("(?i:test|valid|(?<!e)val)", held.call)
        else:
            overlap = kept.is_whole or _overlap(program.script, trained, kept)
        if overlap and _same_records(trained.dataset, kept.dataset):
            seen = Text("{held} holds records that {train} trains on.", held=held.name, train=train.name)
            yield Fault(Kind.LEAK, held.call, seen)


def _is_meant_to_differ(trained: Value, kept: Value) -> bool:
    return is_named(TRAINING, kept) if trained is kept else is_held_out(kept)


def _same_records(first: Value, second: Value) -> bool:
    """Two of torchvision's datasets that differ only in their transform hold the same records."""
    if first is second:
        return True
    for each in first, second:
        if not is_torchvision(each) or each.fields.keys() - {"classes"}:
            return False
    ours, theirs = ({**each.keywords, "transform": None, "download": None} for each in (first, second))
    end = 1 if first.name == "ImageFolder" else None  # its second argument is the transform
    return first.name == second.name and first.args[:end] == second.args[:end] and ours == theirs


def _overlap(script: Script, trained: Part, kept: Part) -> bool:
    if trained.split and kept.split:
        if trained.split is kept.split:
            return trained.number == kept.number
        first, last = sorted(part.split.number for part in (trained, kept) if part.split)
        reseeded = any("seed" in call.name and first < call.number < last for call in script.live_calls)
        return not reseeded and trained.split.argument(2, "generator") is kept.split.argument(2, "generator") is None
    match trained.indices, kept.indices:
        case Unknown("[]", (ours, slice() as one)), Unknown("[]", (theirs, slice() as other)) if ours is theirs:
            return _slices_overlap(one, other)
        case range(step=1) as one, range(step=1) as other:
            return max(one.start, other.start) < min(one.stop, other.stop)
    return trained.indices is not None and trained.indices is kept.indices


def _slices_overlap(one: slice, other: slice) -> bool:
    if one.step is not None or other.step is not None:
        return False
    if one.start in (None, 0) and other.start in (None, 0):
        return True
    if one.stop is None and other.stop is None:
        return True
    bounds = [(part.start or 0, math.inf if part.stop is None else part.stop) for part in (one, other)]
    if not all(isinstance(bound, int | float) and bound >= 0 for pair in bounds for bound in pair):
        return False
    return bool(max(start for start, _ in bounds) < min(stop for _, stop in bounds))


def shared_transform(program: Program) -> Iterator[Fault]:
    assignments = [each for each in program.script.assignments if not each.place.dead]
    changes = [each for each in assignments if "transform" in each.attribute and ast.unparse(each.node.value) != "self"]
    # A script may give one part a copy of the dataset, or switch the transform in each epoch.
    if any(each.attribute == "dataset" for each in assignments) or any(each.place.loops for each in changes):
        return
    for train, trained, held, kept in _pairs(program):
        if trained.dataset is not kept.dataset or kept.is_whole:
            continue
        beneath = [getattr(each.arguments["dataset"], "fields", {}).get("dataset") for each in (train, held)]
        words = {"train": train.name, "held": held.name}
        through_a_part = all(any(each.target is own for own in beneath) for each in changes)
        if changes and through_a_part and changes[-1].number <= _first_use(program, train):
            seen = Text("{train} and {held} share one dataset, so both get the transform that is set last.", **words)
            if _needs_two_datasets([_transform_of(kept.dataset), *(each.value for each in changes)]):
                yield Fault(Kind.SHARED_TRANSFORM, held.call, seen)
        elif not changes and is_torchvision(kept.dataset) and _augments(_transform_of(kept.dataset)):
            seen = Text("{held} shares its dataset with {train}, so its records are augmented at random too.", **words)
            yield Fault(Kind.SHARED_TRANSFORM, held.call, seen)


def _first_use(program: Program, loader: Loader) -> float:
    calls = [call for call in program.script.live_calls if loader.call in (*call.args, *call.keywords.values())]
    sites = [*calls, *(use.site for use in program.uses_of(loader.call))]
    return min((site.number for site in sites), default=math.inf)


def _transform_of(dataset: Value) -> Value:
    if isinstance(dataset, Call):
        return dataset.argument(1 if dataset.name == "ImageFolder" else None, "transform")
    return getattr(dataset, "fields", {}).get("transform")


def _needs_two_datasets(transforms: list[Value]) -> bool:
    """One plain transform for both parts is sound, however it is set."""
    given = [each for each in transforms if each is not None]
    spelled = {ast.unparse(each.node) if isinstance(each, Call) else id(each) for each in given}
    return len(spelled) > 1 or _augments(transforms[-1]) or is_named("(?i:train|aug)", transforms[-1])


def _augments(transform: Value) -> bool:
    steps = transform.argument(0, "transforms") if is_call(transform, "Compose") else ()
    return isinstance(steps, tuple) and any(
        isinstance(step, Call) and step.name.startswith(_AUGMENTS) for step in steps
    )


def last_batch(program: Program) -> Iterator[Fault]:
    for loader in program.loaders:
        arguments = loader.arguments
        size, batch_size = size_of(arguments["dataset"]), whole(arguments["batch_size"])
        whole_set = arguments["sampler"] is None and arguments["drop_last"] is True
        if whole_set and is_held_out(loader.call) and size and batch_size and size % batch_size:
            words = {"name": loader.name, "count": size % batch_size, "total": size}
            seen = Text("{name} never delivers {count:,} of its {total:,} records.", **words)
            changes = [] if program.is_shared(loader) else edits.with_keyword(loader.call, 8, "drop_last", "False")
            yield Fault(Kind.LOST, loader.call, seen, changes)


RULES: dict[str, Rule] = {
    "overlapping_split": overlapping_split,
    "shared_transform": shared_transform,
    "last_batch": last_batch,
}

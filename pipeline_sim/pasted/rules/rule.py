"""A rule looks for one entry of the catalogue, and speaks only if the text makes that mistake certain."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.words import Text
from pipeline_sim.pasted.edits import Edit
from pipeline_sim.pasted.loaders import Loader
from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.values import Call, Unknown, Value, options
from pipeline_sim.pasted.uses import Use

_SCORES = re.compile(r"confusion_matrix|classification_report|(accuracy|f1|precision|recall|auc)_score|^mean$")


@dataclass(frozen=True)
class Program:
    script: Script
    loaders: list[Loader]  # those that are reached, of the rule's library
    uses: list[Use]
    handed_over: set[Unknown]
    by_class: bool  # the user says that each file holds one class
    files: tuple[int, ...]  # and how many records, if they say that too

    def uses_of(self, made: Call) -> list[Use]:
        return [use for use in self.uses if any(each is made for each in options(use.data))]

    def is_shared(self, loader: Loader) -> bool:
        """Say whether its call makes other loaders too, which a change to that line would reach."""
        return sum(each.call.node is loader.call.node for each in self.loaders) > 1

    def may_be_changed(self, dataset: Value) -> bool:
        """Say whether the script replaces a part of a dataset, or gives it to a call that returns nothing."""
        assigned = (each for each in self.script.assignments if "transform" not in each.attribute)
        if isinstance(dataset, Unknown) and any(each.target is dataset for each in assigned):
            return True
        return any(call.discarded and call.name != "print" and dataset in call.args for call in self.script.live_calls)

    def scores(self) -> list[Call]:
        """Return the calls that may compare predictions with labels."""
        return [call for call in self.script.live_calls if _SCORES.search(call.name)]

    def training(self) -> Iterator[tuple[Loader, Use]]:
        return ((loader, use) for loader in self.loaders for use in self.uses_of(loader.call) if use.trains)


@dataclass(frozen=True)
class Fault:
    kind: Kind
    call: Call  # where it is
    seen: Text  # what happens in this script. The catalogue says why
    edits: Sequence[Edit] = ()
    fix: str = ""  # which of the entry's fixes applies
    about: Value = None  # the loader's call or one in its chain, if `call` is neither

    @property
    def line(self) -> int:
        return self.call.line

    def concerns(self, loader: Loader) -> bool:
        about = self.about or self.call
        return about is loader.call or any(about is call or self.call.on is call for call in loader.chain.calls)


Rule = Callable[[Program], Iterator[Fault]]

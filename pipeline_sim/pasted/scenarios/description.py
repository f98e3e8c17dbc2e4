"""A loader as a scenario at its real size, with all that had to be assumed."""

import ast
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pipeline_sim.core.scenario import MAX_RECORDS, even_files
from pipeline_sim.core.words import Text
from pipeline_sim.pasted.reading.operators import length
from pipeline_sim.pasted.reading.values import Call, Loop, Value
from pipeline_sim.pasted.uses import Use

STAND_IN_RECORDS, STAND_IN_FILES, STAND_IN_BATCH, STAND_IN_EPOCHS = 50_000, 10, 32, 2
MOST_EPOCHS = 1000


class Answers(NamedTuple):
    """What the user says about the things that code leaves open."""

    files: tuple[int, ...] = ()
    world_size: int | None = None
    by_class: bool = False


@dataclass
class Description:
    answers: Answers
    values: dict[str, Any] = field(default_factory=dict)  # the scenario's settings
    lines: dict[str, tuple[int, int]] = field(default_factory=dict)  # the user's own, for each part of the stage
    assumed: list[Text] = field(default_factory=list)
    unknown: set[str] = field(default_factory=set)  # the settings that are stand-ins
    departs: bool = False  # something that may change the order is left out, or guessed

    def number(self, name: str, value: Value, stand_in: int) -> int:
        if type(value) is int:
            return value
        self._stand_in(name, stand_in)
        return stand_in

    def optional_number(self, name: str, value: Value, stand_in: int) -> int | None:
        return None if value is None else self.number(name, value, stand_in)

    def switch(self, name: str, value: Value, stand_in: bool) -> bool:
        if isinstance(value, int | None):
            return bool(value)
        self._stand_in(name, stand_in)
        self.departs |= "shuffle" in name
        return stand_in

    def _stand_in(self, name: str, value: object) -> None:
        self.unknown.add(name)
        self.assumed.append(Text("The code doesn't decide {name}, so it is taken as {value}.", name=name, value=value))

    def leave_out(self, what: str, line: int) -> None:
        self.departs = True
        self.assumed.append(Text("{what} on line {line} is left out, and may change the order.", what=what, line=line))

    def data(self, size: int | None, in_files: bool, by_class: bool = False, stand_in: int = STAND_IN_RECORDS) -> int:
        """Set the records, and return how many there are."""
        by_class |= self.answers.by_class
        files = self.answers.files if size is None or sum(self.answers.files) == size else ()
        stand_in = min(stand_in, MAX_RECORDS)
        if not files and size is None:
            self.unknown.add("files")
            self.assumed.append(Text("There are {count:,} records.", count=stand_in))
        total = sum(files) or (stand_in if size is None else size)
        if not files or (by_class and len(files) == 1):
            count = 1 if not (in_files or by_class) else STAND_IN_FILES if total >= 1000 else 3
            files = even_files(total, count)
            if by_class:
                self.assumed.append(Text("They are stored class by class, in {count} equal classes.", count=count))
            elif in_files:
                self.assumed.append(Text("They are in {count} equal files.", count=count))
        self.values |= {"files": files, "data": "by_class" if by_class else "cifar10"}
        return total

    def epochs(self, use: Use | None) -> None:
        counts: list[Value] = [length(loop.over) for loop in use.site.place.loops] if use else [None]
        if use and isinstance(use.site, Call):
            counts.append(use.site.argument(3, "epochs", 1))
        count = self.number("epochs", counts[0] if len(counts) == 1 else None if counts else 1, STAND_IN_EPOCHS)
        self.values["epochs"] = max(1, min(count or 1, MOST_EPOCHS))

    def show(self, part: str, site: Call | Loop) -> None:
        if isinstance(site, Loop):
            self.lines[part] = site.line, site.head.end_lineno or site.line
        else:
            chained = isinstance(site.node.func, ast.Attribute) and isinstance(site.node.func.value, ast.Call)
            self.lines[part] = site.line if chained else site.node.lineno, site.node.end_lineno or site.line

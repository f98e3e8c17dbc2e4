"""One rank's way through a program: what it has consumed, what was assumed, and how much work is left."""

import ast
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import Text
from pipeline_sim.pasted.python.given import Given
from pipeline_sim.pasted.python.values import MAX_ITEMS, SCALARS, Delivery, Feed, Guess, Native, Unknown, parts, stacked

T = TypeVar("T")
MAX_STEPS = 70_000  # for one reading, over all its ranks
HURRY_FROM = 50_000  # after this many, each loop gets only two turns
MAX_TURNS = 2000
MAX_CALL_DEPTH = 24
MAX_FOLLOWED = 2000  # records. Of more, only the settings are read
MAX_MADE_UP = 48
_ITEMS_A_STEP = 25


class Tone(StrEnum):
    ASSUMED = "assumed"  # the order is exact if this holds
    CHANCE = "chance"  # real runs differ from each other, but have the same faults
    SIZE = "size"  # the data's size is made up
    LONG = "long"  # a loop was not followed to its end
    UNREAD = "unread"  # the line may change anything


class Caveat(NamedTuple):
    tone: Tone
    line: int
    text: Text


class TooLong(Exception):
    pass


@dataclass(eq=False)
class ProgramLoop:
    node: ast.AST
    total: int | None  # turns, if that is known beforehand
    turn: int = 0
    cut: bool = False
    statement: ast.stmt | None = None  # of its body, being followed
    patient: bool = False  # it builds a list, which is of no use unless it is whole


@dataclass(eq=False)
class Pass:
    """One iterator over a feed. A batch is a list of `Identity`, or just one."""

    feed: Feed
    name: str
    site: ast.AST
    statement: ast.AST
    loops: list[ProgramLoop]
    turns: list[int]
    batches: list[Any] = field(default_factory=list)
    ended: bool = False
    validates: bool = False
    facts: dict[str, Any] = field(default_factory=dict)  # for its library


class RankRun:
    def __init__(self, given: Given, rank: int, calls: Mapping[str, Any]) -> None:
        self.given = given
        self.rank = rank
        self.calls = calls
        self.library = ""  # "torch" if the code's words leave no doubt
        self.reads_rank = False  # from the environment
        self.module: dict[str, Any] = {}
        self.steps = 0
        self.node: ast.AST = ast.Module([], [])  # the call or statement that is being followed
        self.statement: ast.AST = self.node
        self.unsure = 0  # the line of a condition that decides whether the program gets here at all
        self.aside = False  # in the branch that is probably not taken
        self.hurried = False
        self.cuts = 0
        self.depth = 0
        self.loops: list[ProgramLoop] = []
        self.notes: dict[Caveat, None] = {}
        self.feeds: list[Feed] = []
        self.passes: list[Pass] = []
        self.watchers: list[Callable[[RankRun, str, Unknown], None]] = []  # told of each call that has no stand-in
        self.adopters: list[Callable[[RankRun, Any, str], Native | None]] = []  # may know a method of an unknown object
        self.changed: dict[int, Guess] = {}  # containers that something unknown may have altered, by id
        self.held: dict[int, Any] = {}  # containers that a library's object has read and keeps, by id
        self.inherited: set[int] = set()  # in a worker: the ids of what it should have had its own copy of
        self._origins: dict[int, tuple[Hashable, Any]] = {}
        self._states: dict[Any, Any] = {}
        self._chances: set[int] = set()

    @property
    def line(self) -> int:
        node = self.node.func if isinstance(self.node, ast.Call) else self.node
        return int(getattr(node, "end_lineno" if isinstance(node, ast.Attribute) else "lineno", 1))

    def state(self, kind: Callable[["RankRun"], T]) -> T:
        """Return a library's global state in this process."""
        if kind not in self._states:
            self._states[kind] = kind(self)
        found: T = self._states[kind]
        return found

    def origin(self, source: Any, same_as: Any = None) -> Hashable:
        """Return a number for some data. The data is kept too, so that its id is not used again."""
        if id(source) not in self._origins:
            self._origins[id(source)] = len(self._origins) if same_as is None else self.origin(same_as), source
        return self._origins[id(source)][0]

    def spend(self, items: int = 0) -> None:
        self.steps += (1 + items // _ITEMS_A_STEP) * self.given.world_size  # the ranks share one allowance
        pause()
        if self.steps > MAX_STEPS:
            raise TooLong

    def known(self, value: Any) -> Any:
        """Return a value that is known through and through, and small enough to compare or print."""
        if isinstance(value, SCALARS):
            return value
        found = parts(value, MAX_ITEMS)
        self.spend(len(found) + sum(len(part) for part in found if isinstance(part, str | bytes)))
        if len(found) > MAX_ITEMS + 1 or not all(isinstance(part, (*SCALARS, list, tuple, dict)) for part in found):
            raise TypeError("unknown")
        return value

    def note(self, tone: Tone, text: Text, line: int | None = None) -> None:
        self.notes[Caveat(tone, self.line if line is None else line, text)] = None

    def undecided(self, line: int) -> None:
        if line in self._chances:
            self.note(Tone.CHANCE, Text("The code doesn't fix this, so one possibility stands in."), line)
        elif line:
            self.note(Tone.UNREAD, Text("What happens here isn't known, and the pipeline depends on it."), line)

    def by_chance(self, value: Any, unordered: bool = False) -> Guess:
        """Return one possible result of a draw, or of the machine that the program runs on."""
        self._chances.add(self.line)
        return Guess(value, self.line, unordered)

    def off_stage(self, what: str) -> None:
        self.note(Tone.ASSUMED, Text("{what} is followed, but the stage can't draw it.", what=what))

    @contextmanager
    def forked(self, *kinds: Callable[["RankRun"], Any]) -> Iterator[None]:
        """Inside, some libraries' global states start afresh, as in another process."""
        kept = {kind: self._states.pop(kind) for kind in kinds if kind in self._states}
        try:
            yield
        finally:
            self._states = {kind: state for kind, state in self._states.items() if kind not in kinds} | kept

    def effect(self) -> None:
        """The program does something that decides an order, so it matters whether it really gets here."""
        self.undecided(self.unsure)

    def settle(self, value: Any) -> Any:
        """Return the likely value of something that decides an order."""
        value = self.changed.get(id(value), value)
        if isinstance(value, Guess):
            self.undecided(value.line)
            return value.value
        return value

    def setting(self, name: str, value: Any, fallback: Any) -> Any:
        """Return an argument that must be a whole number, a switch or None."""
        value = self.settle(value)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
            return int(value)
        text = Text("The code doesn't give {name}, so {value} stands in.", name=name, value=fallback)
        self.note(Tone.CHANCE if name == "seed" else Tone.UNREAD, text)
        return fallback

    def not_modelled(self, what: str) -> None:
        self.note(Tone.UNREAD, Text("{what} isn't modelled.", what=what))

    def unknown_records(self, line: int | None = None) -> None:
        self.note(Tone.UNREAD, Text("Which records this gives isn't known."), line)

    def begin(self, feed: Feed) -> Pass:
        self.effect()
        begun = Pass(feed, feed.name, self.node, self.statement, list(self.loops), [loop.turn for loop in self.loops])
        if not self.aside:
            self.passes.append(begun)
        return begun

    def consume(self, begun: Pass, batches: Iterator[Any]) -> Iterator[Any]:
        """Hand a feed's batches to the program, which can tell their length but can't look inside them."""
        while not self.aside:
            self.effect()
            for batch in batches:
                begun.batches.append(batch)
                example = begun.feed.example
                yield stacked(example, len(batch)) if isinstance(batch, list) and example is not None else Delivery()
                break
            else:
                begun.ended = True
                return

    def can_follow(self, records: int) -> bool:
        """A long order of made-up records would tell nothing."""
        return records <= (MAX_MADE_UP if self.given.asked_size and not self.given.files else MAX_FOLLOWED)

    def skim(self) -> Iterator[Unknown]:
        """Stand in for a feed that is too large to follow."""
        self.hurried = True
        self.note(Tone.LONG, Text("The run is too long to follow record by record, so only its settings are read."), 0)
        return iter(Unknown, None)

    def turns(self, items: Iterator[Any], loop: ProgramLoop | None = None) -> Iterator[Any]:
        """Go through a loop's items, and leave off if there are too many."""
        loop = loop or ProgramLoop(self.node, None)
        for turn, item in enumerate(items):
            self.spend()
            if turn >= MAX_TURNS or (turn >= 2 and (self.steps > HURRY_FROM or (self.hurried and _is_long(loop)))):
                loop.cut = self.hurried = True
                self.cuts += 1
                if not any(note.tone is Tone.LONG for note in self.notes):
                    text = Text("This loop is too long to follow to its end.")
                    self.note(Tone.LONG, text, getattr(loop.node, "lineno", 0))
                return
            loop.turn = turn
            yield item


def _is_long(loop: ProgramLoop) -> bool:
    """Short loops, as over a list of files, are followed even in a hurry."""
    return not loop.patient and (loop.total is None or loop.turn >= 11)

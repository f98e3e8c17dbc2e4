"""Writing a run down as steps: tokens that move between places, facts that change, and a sentence."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, Literal

from pipeline_sim.core.pausing import pause
from pipeline_sim.core.payload import END, GONE, Step, Token

Weight = Literal["dull", "notable"]
Tone = Literal["", "wait", "bad", "idle"]

BEATS: dict[Weight, float] = {"dull": 0.7, "notable": 2.4}  # a beat is 0.75 s
FIRST_BATCH_BEATS = 12.5


class Script:
    def __init__(self, opening: str, line: str = "") -> None:
        self.steps = [Step(opening, line=line)]
        self.tokens: list[Token] = []
        self.places: dict[str, str] = {}  # what a record's journey calls each
        self.most: dict[str, int] = defaultdict(int)  # the most that each place ever holds
        self._numbers: dict[Hashable, int] = {}
        self._held: dict[str, dict[int, None]] = defaultdict(dict)
        self._where: dict[int, str] = {}
        self._facts: dict[str, Any] = {}

    @property
    def now(self) -> int:
        return len(self.steps) - 1

    def step(self, say: str, actor: str = "", line: str = "", weight: Weight = "dull") -> None:
        pause()
        self.steps.append(Step(say, actor, line, BEATS[weight]))

    def token(self, identity: Hashable, token: Token) -> int:
        if identity not in self._numbers:
            self._numbers[identity] = len(self.tokens)
            self.tokens.append(token)
        return self._numbers[identity]

    def at(self, place: str) -> list[int]:
        return list(self._held[place])

    def count(self, place: str) -> int:
        return len(self._held[place])

    def move(self, token: int, place: str, index: int = END) -> None:
        """Move a token. A batch takes its members along, from wherever they lay."""
        for member in self.tokens[token].members:
            if self._where.get(member):
                self.move(member, GONE)
        self._held[self._where.get(token, GONE)].pop(token, None)
        self._where[token] = place
        if place:
            self._held[place][token] = None
            self.most[place] = max(self.most[place], len(self._held[place]))
        self.steps[-1].moves.append((token, place, index))

    def clear(self, place: str) -> None:
        for token in self.at(place):
            self.move(token, GONE)

    def fact(self, name: str, value: Any) -> None:
        if self._facts.get(name) != value:
            self._facts[name] = self.steps[-1].facts[name] = value

    def state(self, actor: str, words: str, tone: Tone = "") -> None:
        self.fact(f"state:{actor}", (tone, words))


def hurry(steps: Sequence[Step]) -> None:
    """Fit the steps before the first batch into ten seconds. The dull ones give up their time first."""
    notable = [step for step in steps if step.beats == BEATS["notable"]]
    dull = [step for step in steps if step.beats != BEATS["notable"]]
    kept = min(len(notable) * BEATS["notable"], FIRST_BATCH_BEATS - min(len(dull) * 0.2, FIRST_BATCH_BEATS / 2))
    for group, beats in (notable, kept), (dull, FIRST_BATCH_BEATS - kept):
        for step in group:
            step.beats = round(min(step.beats, beats / len(group)), 4)

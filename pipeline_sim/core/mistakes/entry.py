"""What an entry of the catalogue holds."""

from dataclasses import dataclass
from typing import NamedTuple

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.words import Text, t

# Libraries are only keys here, spelled as in links.
ANY, QUEUES, TF_DATA, TORCH = "any", "queues", "tf.data", "torch"


@dataclass(frozen=True)
class Fix:
    library: str
    action: Text  # a few words with no full stop, which fit on a button
    detail: Text | str = ""  # whole sentences: how to do it
    name: str = ""  # tells it from the entry's other fixes for that library
    cost: Text | str = ""  # what is lost by it. Where the stage can count the records, it says that instead

    def __str__(self) -> str:
        return t("{action}. {detail}", action=self.action, detail=f"{self.detail} {self.cost}".strip()).strip()


class Example(NamedTuple):
    """A link to a run of the very mistake, and not of one like it."""

    library: str
    page: str
    query: dict[str, str]


def on_stage(library: str, preset: str = "", **settings: str) -> Example:
    return Example(library, "pipeline", {"library": library} | ({"preset": preset} if preset else {}) | settings)


@dataclass(frozen=True)
class Mistake:
    name: str  # `explain --json` prints it, so it never changes
    question: Text  # as a student asks it
    title: Text  # short enough for a menu
    cause: Text  # two or three plain sentences
    fixes: tuple[Fix, ...]  # within a library, those that keep every record come first
    findings: tuple[Kind, ...] = ()  # what it does to the records that are delivered
    messages: tuple[str, ...] = ()  # errors and warnings, in the library's own words
    symptoms: tuple[str, ...] = ()  # keys of SYMPTOMS
    examples: tuple[Example, ...] = ()
    keywords: Text | str = ""  # other words that people search for
    harmless: bool = False  # a message that only looks like a fault

    def fixes_in(self, library: str) -> tuple[Fix, ...]:
        """Return the fixes that apply to one library, or all of them if none does, or if the library isn't known."""
        own = tuple(fix for fix in self.fixes if fix.library in (library, ANY))
        return own if own and library != ANY else self.fixes

    def fix(self, library: str, name: str = "") -> Fix:
        return next(fix for fix in self.fixes_in(library) if fix.name == name)

    def example_in(self, library: str) -> Example | None:
        """Return a run in one library, or in any if the library isn't known."""
        return next((each for each in self.examples if library == ANY or each.library in (library, ANY)), None)

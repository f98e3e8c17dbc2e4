"""A lesson's text: in one language or more, with `code`, **emphasis**, and {placeholders} that a run fills in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pipeline_sim.lessons.experiment import REFERENCE, Experiment, Reference
from pipeline_sim.words import language

PLACEHOLDER = re.compile(r"\{(" + REFERENCE.pattern + r")\}", re.ASCII)
# Chinese has no spaces between words, so a line break beside it must not become one.
_BREAK_IN_CHINESE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\s*\n\s*(?=[\u3000-\u9fff\uff00-\uffef])")

_STYLED = re.compile(r"(`[^`]*`|\*\*)")


class Span(NamedTuple):
    """The browser makes a text node of each, so lesson text is never markup."""

    text: str
    code: bool = False
    strong: bool = False


Paragraph = list[Span]


@dataclass(frozen=True)
class Prose:
    versions: Mapping[str, str]  # by language; there is always an English one

    def __str__(self) -> str:
        return self.versions.get(language.get(), self.versions["en"])

    def paragraphs(self, experiment: Experiment | None = None) -> list[Paragraph]:
        """Return the text in the viewer's language, with the experiment's figures in it."""
        return [_spans(block, experiment) for block in re.split(r"\n\s*\n", str(self).strip())]

    def line(self, experiment: Experiment | None = None) -> Paragraph:
        """Like `paragraphs`, for text that has to stay on one line."""
        return _spans(str(self).strip(), experiment)

    def bare(self) -> str:
        return "".join(span.text for span in self.line())


def _spans(block: str, experiment: Experiment | None) -> Paragraph:
    spans, strong = [], False
    for piece in _STYLED.split(re.sub(r"\s*\n\s*", " ", _BREAK_IN_CHINESE.sub("", block))):
        if piece == "**":
            strong = not strong
        elif piece:
            code, text = piece.startswith("`"), piece.strip("`")
            spans.append(Span(fill(text, experiment, code=code) if experiment else text, code, strong))
    return spans


def fill(text: str, experiment: Experiment, *, code: bool) -> str:
    """Replace each placeholder with its value, spelled as in Python or as in a sentence."""

    def figure(found: re.Match[str]) -> str:
        reference = Reference.parse(found[1])
        value = experiment.value(reference)
        return str(value) if code else experiment.spell(reference, value)

    return PLACEHOLDER.sub(figure, text)

"""A lesson's text: in one language or more, with `code`, **emphasis**, and {placeholders} that a run fills in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import language, t
from pipeline_sim.lessons.experiment import REFERENCE, Experiment, Reference

PLACEHOLDER = re.compile(r"\{\{(?P<literal>[^{}]*)\}\}|\{(?P<reference>" + REFERENCE.pattern + r")\}", re.ASCII)
# Chinese has no spaces between words, so a line break beside it must not become one.
_BREAK_IN_CHINESE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])")

_BLANK_LINE = re.compile(r"\n\s*\n")
_STYLED = re.compile(r"(`[^`]*`|\*\*)")


class Phrase(NamedTuple):
    """The browser makes a text node of each, so lesson text is never markup."""

    text: str
    code: bool = False
    strong: bool = False


Paragraph = list[Phrase]


@dataclass(frozen=True)
class Prose:
    versions: Mapping[str, str]  # by language; there is always an English one

    def __str__(self) -> str:
        return self.versions.get(language.get(), self.versions["en"])

    def paragraphs(self, experiment: Experiment | None = None) -> list[Paragraph]:
        """Return the text in the viewer's language, with the experiment's figures in it."""
        return [_spans(block, experiment) for block in _BLANK_LINE.split(str(self).strip())]

    def line(self, experiment: Experiment | None = None) -> Paragraph:
        """Like `paragraphs`, for text that has to stay on one line."""
        return _spans(str(self).strip(), experiment)

    def bare(self) -> str:
        return "".join(span.text for span in self.line())


def check(text: str, experiment: Experiment | None) -> None:
    """Refuse text that would be shown with a stray mark or an unfilled placeholder."""
    if not text.strip():
        raise InputError(t("The text is empty."))
    for block in _BLANK_LINE.split(text):
        if block.count("`") % 2:
            raise InputError(t("A backtick has no partner."))
        _spans(block, experiment)
        words = _STYLED.sub("", PLACEHOLDER.sub("", block) if experiment else block)
        if stray := re.search(r"\{[^}]*\}?|[^\s{}]{0,30}\}", words):
            raise InputError(t("{text} is not a placeholder that can be filled in.", text=quoted(stray[0])))


def file_problems(text: str, experiment: Experiment | None) -> Iterator[str]:
    """Say what would look wrong in text that can be shown."""
    if any(_STYLED.findall(block).count("**") % 2 for block in _BLANK_LINE.split(text)):
        yield t("A ** has no partner in its paragraph. To show one, put it between backticks.")
    if experiment:
        yield from unreached(text, experiment)


def unreached(text: str, experiment: Experiment) -> Iterator[str]:
    for name in dict.fromkeys(filter(None, (found["reference"] for found in PLACEHOLDER.finditer(text)))):
        reference = Reference.parse(name)
        if experiment.value(reference) is None and reference.name in experiment.bench.measures:
            yield t("{text} has no value. {reason}", text=f"{{{name}}}", reason=experiment.absence(reference))


def _spans(block: str, experiment: Experiment | None) -> Paragraph:
    spans, strong = [], False
    lines = "\n".join(filter(None, map(str.strip, block.split("\n"))))
    for piece in _STYLED.split(_BREAK_IN_CHINESE.sub("", lines).replace("\n", " ")):
        if piece == "**":
            strong = not strong
        elif piece:
            code, text = piece.startswith("`"), piece.strip("`")
            spans.append(Phrase(fill(text, experiment, code=code) if experiment else text, code, strong))
    return spans


def fill(text: str, experiment: Experiment, *, code: bool) -> str:
    """Replace each placeholder with its value, spelled as in Python or as in a sentence."""

    def figure(found: re.Match[str]) -> str:
        if found["reference"] is None:
            return "{" + found["literal"] + "}"
        reference = Reference.parse(found["reference"])
        value = experiment.value(reference)
        return str(value) if code else experiment.spell(reference, value)

    return PLACEHOLDER.sub(figure, text)

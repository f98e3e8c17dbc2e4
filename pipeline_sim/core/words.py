"""Translation. The English text is the key into the catalogues in `locale/`."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from pipeline_sim.core.paths import PACKAGE

LANGUAGES = {"en": "English", "zh": "中文"}
# Finds the literal in a JavaScript call of t("...").
SCRIPT_TEXT = re.compile(r'\bt\(\s*("(?:[^"\\]|\\.)*")')
_PLACEHOLDER = re.compile(r"(\{[^{}]*\})")
# Chinese leaves a space between its own characters and Latin letters or digits.
_CRAMPED = re.compile(r"[\u4e00-\u9fff][A-Za-z0-9]|[A-Za-z0-9][\u4e00-\u9fff]")

# Each viewer's script runs in a thread of its own, and so has its own value.
language: ContextVar[str] = ContextVar("language", default="en")


@cache
def catalogue(code: str) -> dict[str, str]:
    """Return every translation into one language."""
    paths = sorted((PACKAGE / "locale" / code).glob("*.json"))
    return {english: other for path in paths for english, other in json.loads(path.read_text("utf-8")).items()}


def t(english: str, /, **values: object) -> str:
    """Translate now, and fill in the `{placeholders}`. Pass a literal, so that the tests can find it."""
    template = catalogue(language.get()).get(english, english)
    if not values:
        return template
    if template == english:
        return template.format(**values)
    # A translator can't know which script a value will begin or end in.
    text = ""
    for part in _PLACEHOLDER.split(template):
        filled = part.format(**values)
        text += f" {filled}" if _CRAMPED.match(text[-1:] + filled[:1]) else filled
    return text


class Text:
    """Text that is translated when shown: for module-level tables, and for results that are cached."""

    def __init__(self, english: str, /, **values: object) -> None:
        self.english = english
        self.values = values

    def __str__(self) -> str:
        return t(self.english, **self.values)

    def format(self, **values: object) -> str:
        """Translate now, with values that weren't known when it was declared."""
        return t(self.english, **self.values | values)

    def filled(self, **values: object) -> "Text":
        """Like `format`, but translate later."""
        return Text(self.english, **self.values | values)

    def __repr__(self) -> str:
        return f"Text({self.english!r}, **{self.values!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and (self.english, self.values) == (other.english, other.values)

    def __hash__(self) -> int:
        return hash(self.english)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Use one language inside a `with` block."""
    token = language.set(code)
    try:
        yield
    finally:
        language.reset(token)

"""Kinds of setting. One description of a setting drives its widget, its link parameter and its validation."""

import math
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Any

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import Text, t

NOTHING = "none"
MISSING = "missing"


@dataclass(frozen=True)
class Field(ABC):
    """A setting. `name` is its link parameter, and its label too unless `label` is given."""

    name: str
    default: Any
    _: KW_ONLY
    label: Text | str = ""
    hint: Text | str = ""
    beyond: Text | str = ""  # said after a value is refused as too large

    @abstractmethod
    def expected(self) -> str:
        """Describe the values that are allowed, to end the sentence "it must be ..."."""

    @abstractmethod
    def accepts(self, value: Any) -> bool: ...

    def from_text(self, text: str) -> Any:
        """Convert text without judging the result. May raise ValueError."""
        return text

    def to_text(self, value: Any) -> str:
        return NOTHING if value is None else str(value)

    def check(self, value: Any, name: str = "") -> Any:
        """Return a value from JSON or from code, or refuse it."""
        value = tuple(value) if isinstance(value, list) else value
        if not self.accepts(value):
            raise self._refusal(list(value) if isinstance(value, tuple) else value, name)
        return value

    def parse(self, text: str) -> Any:
        """Return the value that a link or a text box spells, or refuse it."""
        try:
            value = self.from_text(text)
        except InputError:
            raise
        except ValueError:
            raise self._refusal(text) from None
        if not self.accepts(value):
            raise self._refusal(text)
        return value

    def _refusal(self, value: object, name: str = "") -> InputError:
        words = {"name": name or self.name, "value": quoted(value), "expected": self.expected()}
        message = t("{name} can't be {value}: it must be {expected}.", **words)
        return InputError(f"{message} {self.beyond}" if self.beyond and self._too_large(value) else message)

    def _too_large(self, value: object) -> bool:
        return False


def setting(described: Field) -> Any:
    """Declare an attribute of a dataclass. The field gives its default, its check, its widget and its name in links."""
    return field(default=described.default, metadata={"field": described})


def declared(kind: type) -> dict[str, Field]:
    """Return the settings of a dataclass, by attribute."""
    return {each.name: each.metadata["field"] for each in fields(kind)}


def check_settings(instance: object) -> None:
    """Check each declared setting of a frozen dataclass, from its `__post_init__`. Lists become tuples."""
    for name, described in declared(type(instance)).items():
        object.__setattr__(instance, name, described.check(getattr(instance, name)))


def _tidy(text: str) -> str:
    """Undo what keyboards add: full-width digits and commas, capitals, outer spaces."""
    return unicodedata.normalize("NFKC", text).strip().lower()


def _entries(text: str) -> list[str]:
    return re.findall(r"[^\s,;、]+", _tidy(text).strip("[]()"))


@dataclass(frozen=True)
class Whole(Field):
    """A whole number. With `if_none`, which says what that means, it may also be None."""

    low: int
    high: int
    if_none: Text | None = None

    def expected(self) -> str:
        if self.if_none:
            return t("a whole number from {low:,} to {high:,}, or none", low=self.low, high=self.high)
        return t("a whole number from {low:,} to {high:,}", low=self.low, high=self.high)

    def accepts(self, value: Any) -> bool:
        if value is None:
            return self.if_none is not None
        return type(value) is int and self.low <= value <= self.high

    def from_text(self, text: str) -> int | None:
        return None if _tidy(text) in (NOTHING, "null", "") else int(_tidy(text))

    def _too_large(self, value: object) -> bool:
        return str(value).strip().isdecimal() and float(str(value)) > self.high


@dataclass(frozen=True)
class Number(Field):
    """A number that may have a fraction."""

    low: float
    high: float
    step: float = 0.1

    def expected(self) -> str:
        return t("a number from {low:g} to {high:g}", low=self.low, high=self.high)

    def accepts(self, value: Any) -> bool:
        return type(value) in (int, float) and self.low <= value <= self.high and math.isfinite(value)

    def from_text(self, text: str) -> float:
        return float(_tidy(text))

    def to_text(self, value: float) -> str:
        return f"{value:.12g}"


@dataclass(frozen=True)
class Switch(Field):
    """On or off."""

    def expected(self) -> str:
        return t("true or false")

    def accepts(self, value: Any) -> bool:
        return isinstance(value, bool)

    def from_text(self, text: str) -> bool | None:
        return {"true": True, "1": True, "false": False, "0": False}.get(_tidy(text))

    def to_text(self, value: bool) -> str:
        return str(value).lower()


@dataclass(frozen=True)
class Choice(Field):
    """One of a few named options, each with its label."""

    options: Mapping[str, Text | str]

    def expected(self) -> str:
        return t("one of {options}", options=", ".join(self.options))

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and value in self.options


@dataclass(frozen=True)
class Words(Field):
    """Free text."""

    longest: int

    def expected(self) -> str:
        return t("text of at most {longest:,} characters", longest=self.longest)

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and len(value) <= self.longest


@dataclass(frozen=True)
class Counts(Field):
    """Up to `longest` whole numbers. With `gaps`, an entry may be None, spelled "missing"."""

    high: int
    longest: int
    gaps: bool = False

    def expected(self) -> str:
        return t("a list of at most {longest:,} whole numbers from 0 to {high:,}", longest=self.longest, high=self.high)

    def accepts(self, value: Any) -> bool:
        if not isinstance(value, tuple) or len(value) > self.longest:
            return False
        return all(self.gaps if count is None else type(count) is int and 0 <= count <= self.high for count in value)

    def from_text(self, text: str) -> tuple[int | None, ...]:
        return tuple(None if entry in (MISSING, NOTHING, "null") else int(entry) for entry in _entries(text))

    def _too_large(self, value: object) -> bool:
        return str(value).count(",") >= self.longest

    def to_text(self, value: tuple[int | None, ...]) -> str:
        return ",".join(MISSING if count is None else str(count) for count in value)


@dataclass(frozen=True)
class Weights(Field):
    """Up to `longest` numbers above 0."""

    longest: int

    def expected(self) -> str:
        return t("a list of at most {longest:,} numbers above 0", longest=self.longest)

    def accepts(self, value: Any) -> bool:
        if not isinstance(value, tuple) or len(value) > self.longest:
            return False
        return all(type(weight) in (int, float) and 1e-100 < weight < 1e100 for weight in value)

    def from_text(self, text: str) -> tuple[float, ...]:
        return tuple(map(float, _entries(text)))

    def to_text(self, value: tuple[float, ...]) -> str:
        return ",".join(repr(weight).removesuffix(".0") for weight in value)

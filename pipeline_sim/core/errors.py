"""The errors that mean "the input is at fault"."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pipeline_sim.core.words import t


class InputError(ValueError):
    """Input that can't be used. The message names the cause, and is shown to the user as it is."""


class ImpossibleSettings(InputError):
    """Settings that can't work together. `way_out` holds changes that make them work."""

    def __init__(self, message: str, way_out: dict[str, Any]) -> None:
        super().__init__(message)
        self.way_out = way_out


@contextmanager
def reading_from(name: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(t("{name} can't be read: {reason}.", name=name, reason=error.strerror)) from None


@contextmanager
def writing_to(name: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(t("{name} can't be written: {reason}.", name=name, reason=error.strerror)) from None


def quoted(value: object, longest: int = 40) -> str:
    """Show a user's value inside a message: short, and with invisible characters spelled out."""
    text = repr(value)
    return text if len(text) <= longest else text[:longest] + "…"

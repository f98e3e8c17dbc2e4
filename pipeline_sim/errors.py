"""The errors that mean "the input is at fault"."""

from typing import Any


class InputError(ValueError):
    """Input that can't be used. The message names the cause, and is shown to the user as it is."""


class ImpossibleSettings(InputError):
    """Settings that can't work together. `way_out` holds changes that make them work."""

    def __init__(self, message: str, way_out: dict[str, Any]) -> None:
        super().__init__(message)
        self.way_out = way_out


def quoted(value: object, longest: int = 40) -> str:
    """Show a user's value inside a message: short, and with invisible characters spelled out."""
    text = repr(value)
    return text if len(text) <= longest else text[:longest] + "…"

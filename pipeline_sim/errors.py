"""The one error that means "the input is at fault"."""


class InputError(ValueError):
    """Input that can't be used. The message names the cause, and is shown to the user as it is."""


def quoted(value: object, longest: int = 40) -> str:
    """Show a user's value inside a message: short, and with invisible characters spelled out."""
    text = repr(value)
    return text if len(text) <= longest else text[:longest] + "…"

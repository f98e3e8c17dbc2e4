"""Settings as controls: how a library lays them out, and how the player sees one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pipeline_sim.core.fields import Choice, Field, Number, Switch, Whole
from pipeline_sim.core.payload import Control


class Shortcut(NamedTuple):
    """A button that changes some settings."""

    label: str
    changes: dict[str, Any]


class Menu(NamedTuple):
    """A choice between shortcuts, of which one describes the settings as they are."""

    label: str
    options: dict[str, Shortcut]
    chosen: str


class Caption(NamedTuple):
    text: str


class Group(NamedTuple):
    """Controls that stand together. Those with no title are always at hand, and the rest are a click away."""

    title: str
    items: Sequence[str | Shortcut | Menu | Caption]  # a string names a setting
    needs: str = ""  # a setting that the group is hidden with


def control(field: Field, value: Any) -> Control:
    words = field.name, str(field.label or field.name), str(field.hint), field.to_text(value)
    match field:
        case Choice():
            return Control(*words, "choice", options={name: str(text) for name, text in field.options.items()})
        case Switch():
            return Control(*words, "switch", options={"true": "True", "false": "False"})
        case Whole():
            return Control(*words, "whole", lowest=max(field.low, -(2**53)), if_empty=str(field.if_none or ""))
        case Number():
            return Control(*words, "number")
    return Control(*words, "text")

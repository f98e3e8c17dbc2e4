"""A setting as the player sees it."""

from typing import Any

from pipeline_sim.fields import Choice, Field, Switch, Whole
from pipeline_sim.story.payload import Control


def control(field: Field, value: Any) -> Control:
    words = field.name, str(field.label or field.name), str(field.hint), field.to_text(value)
    match field:
        case Choice():
            return Control(*words, options={name: str(text) for name, text in field.options.items()})
        case Switch():
            return Control(*words, options={"true": "True", "false": "False"})
        case Whole():
            return Control(*words, lowest=max(field.low, -(2**53)), if_empty=str(field.if_none or ""))
    return Control(*words)

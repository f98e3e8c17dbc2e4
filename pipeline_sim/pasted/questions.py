"""What is asked of the user, because code seldom says it."""

import re

from pipeline_sim.core import scenario as data
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Counts, Switch, Whole
from pipeline_sim.core.words import Text, t

_GROUPED = re.compile(r"(?<![\d,，])[1-9]\d{0,2}(?:[,，]\d{3})+(?![,，]?\d)|\d+(?:[,，]0\d+)+")


FILES = Counts(
    "files", (), data.FILES.high, data.FILES.longest,
    label=data.FILES.label, hint=Text("Such as 5000, 5000. For data in memory, give one number."),
)  # fmt: skip
WORLD_SIZE = Whole(
    "world_size", None, 1, 64, Text("as the code suggests"),
    label=Text("Ranks"), hint=Text("Ranks: processes that train together, usually one for each GPU."),
)  # fmt: skip
BY_CLASS = Switch("by_class", False, label=Text("Each file holds one class"))


def typed_sizes(text: str) -> tuple[int, ...]:
    """Read what a person typed, where 1,281 may be one size or two. In a link, a comma always parts two files."""
    if grouped := _GROUPED.search(text):
        digits = re.split(r"[,，]", grouped[0])
        words = {"text": grouped[0], "one": "".join(digits), "several": ", ".join(digits)}
        raise InputError(
            t("Is {text} one number, or one for each file? Write {one}, or write {several} with spaces.", **words)
        )
    sizes: tuple[int, ...] = FILES.parse(text)
    if sizes and not sum(sizes):
        raise InputError(t("files must hold at least one record."))
    return sizes

"""What is asked of the user, because code seldom says it."""

import re

from pipeline_sim.core import scenario as data
from pipeline_sim.core.fields import Counts, Switch, Whole
from pipeline_sim.core.words import Text, t


class Sizes(Counts):
    """Real sizes are large, and people write them as 50,000. That must not be read as 50 and 0."""

    def expected(self) -> str:
        return t("{numbers}, with no comma inside a number", numbers=super().expected())

    def from_text(self, text: str) -> tuple[int | None, ...]:
        if re.search(r"\d[,，]0\d", text):
            raise ValueError(text)
        return super().from_text(text)


FILES = Sizes(
    "files", (), data.FILES.high, data.FILES.longest,
    label=data.FILES.label, hint=Text("Such as 5000, 5000. For data in memory, give one number."),
)  # fmt: skip
WORLD_SIZE = Whole(
    "world_size", None, 1, 64, Text("as the code suggests"),
    label=Text("Ranks"), hint=Text("Ranks: processes that train together, usually one for each GPU."),
)  # fmt: skip
BY_CLASS = Switch("by_class", False, label=Text("Each file holds one class"))

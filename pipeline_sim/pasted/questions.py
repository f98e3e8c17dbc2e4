"""What is asked of the user, because code seldom says it."""

from dataclasses import replace

from pipeline_sim.fields import Switch, Whole
from pipeline_sim.scenario import data
from pipeline_sim.words import Text

FILES = replace(data.FILES, default=(), hint=Text("Such as 5000, 5000. For data in memory, give one number."))
WORLD_SIZE = Whole(
    "world_size", None, 1, 64, Text("as the code suggests"),
    label=Text("Ranks"), hint=Text("Ranks: processes that train together, usually one for each GPU."),
)  # fmt: skip
BY_CLASS = Switch("by_class", False, label=Text("Each file holds one class"))

"""The page's settings. What was pasted is not among them, unless its owner puts it in a link."""

from pipeline_sim.core.fields import Choice, Whole, Words
from pipeline_sim.core.link import Settings
from pipeline_sim.core.mistakes import SYMPTOMS
from pipeline_sim.core.words import Text
from pipeline_sim.pasted.examples import EXAMPLES
from pipeline_sim.pasted.questions import BY_CLASS, FILES, WORLD_SIZE

LONGEST_IN_LINK = 2500  # characters. Spelled for a link, they still fit what servers usually accept

SETTINGS = Settings((
    Choice("example", "none", {"none": ""} | {name: title for name, (title, _) in EXAMPLES.items()}),
    Choice(
        "symptom", "none", {"none": "—"} | {name: symptom.title for name, symptom in SYMPTOMS.items()},
    ),
    Words("text", "", LONGEST_IN_LINK),
    FILES,
    WORLD_SIZE,
    BY_CLASS,
    Whole("loader", None, 1, 10**6, Text("none")),  # which of the listed loaders is on the stage
))  # fmt: skip

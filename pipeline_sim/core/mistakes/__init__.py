"""The catalogue of mistakes. The stage's presets and fixes, the diagnosis of errors and the audit are views of it.

To add one, write a `Mistake` in the file of its topic, and translate its texts.
"""

from pipeline_sim.core.mistakes.catalogue import MISTAKES, TOPICS, leading_to, shown_by, with_symptom
from pipeline_sim.core.mistakes.entry import ANY, Example, Fix, Mistake
from pipeline_sim.core.mistakes.searching import search
from pipeline_sim.core.mistakes.symptoms import SYMPTOMS

__all__ = [
    "ANY",
    "MISTAKES",
    "SYMPTOMS",
    "TOPICS",
    "Example",
    "Fix",
    "Mistake",
    "leading_to",
    "search",
    "shown_by",
    "with_symptom",
]

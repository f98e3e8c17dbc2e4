"""The built-in course, and the example lesson that the docs give to teachers."""

import re

from pipeline_sim.lessons.course import BUILT_IN, load_course
from tests.support import ROOT

COURSE = load_course()
FILES = sorted(BUILT_IN.glob("*.toml"))
GUIDE = (ROOT / "docs/writing-lessons.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1]


def words(paragraphs):
    return "\n".join("".join(span[0] for span in paragraph) for paragraph in paragraphs)


def right_answer(prediction):
    """Return the number of the right option, from 1."""
    [number] = [number for number, option in enumerate(prediction.options, 1) if prediction.is_right(option)]
    return number

import json
import re

import pytest

from pipeline_sim.scenario.file import from_json
from pipeline_sim.scenario.queues import FIELDS
from pipeline_sim.story.queues.presets import SETTINGS
from tests.support import ROOT

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FORMATS = (ROOT / "docs/formats.md").read_text("utf-8")


@pytest.mark.parametrize("doc", DOCS, ids=lambda path: path.name)
def test_links_between_docs_lead_somewhere(doc):
    targets = re.findall(r"\]\((?!https?:|/|#)([^)#]+)", doc.read_text("utf-8"))
    assert [target for target in targets if not (doc.parent / target).exists()] == []


def test_the_python_example_prints_what_it_says(capsys):
    [code] = re.findall(r"```python\n(.*?)```", FORMATS, re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out == code.split("# ")[-1]


def test_the_scenario_example_loads():
    [document] = re.findall(r"```json\n(.*?)```", FORMATS, re.DOTALL)
    assert from_json(json.loads(document)).min_after_dequeue == 2


def test_every_setting_and_preset_is_documented():
    named = set(re.findall(r"(\w+)`", FORMATS + (ROOT / "docs/pipeline.md").read_text("utf-8")))
    assert {*(field.name for field in FIELDS), *SETTINGS.presets} - named == set()

import json
import re

import pytest

from pipeline_sim.cli import COMMANDS
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.scenario.file import from_json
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


def test_every_command_is_listed():
    assert set(COMMANDS) <= set(re.findall(r"^\| `([a-z-]+) ", FORMATS, re.MULTILINE))


def test_the_scenario_example_loads():
    document = re.findall(r"```json\n(.*?)```", FORMATS, re.DOTALL)[0]
    assert from_json(json.loads(document)).min_after_dequeue == 2


@pytest.mark.parametrize(("library", "doc"), [("queues", "queues"), ("tf.data", "tf-data"), ("torch", "pytorch")])
def test_every_setting_and_preset_is_documented(library, doc):
    text, settings = (ROOT / f"docs/{doc}.md").read_text("utf-8"), LIBRARIES[library].settings
    named = set(re.findall(r"(\w+)`", FORMATS + text))
    assert {*(field.name for field in settings.fields), *settings.presets} - named == set()
    for document in re.findall(r"```json\n(.*?)```", text, re.DOTALL):
        assert from_json(json.loads(document)).library == library

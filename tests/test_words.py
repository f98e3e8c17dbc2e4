import json
from collections import defaultdict
from string import Formatter

import pytest

from pipeline_sim.core.paths import PACKAGE
from pipeline_sim.core.words import LANGUAGES, Text, catalogue, speaking, t
from scripts.strings import in_source

pytestmark = pytest.mark.parametrize("code", [code for code in LANGUAGES if code != "en"])


def placeholders(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name}


def test_every_text_is_translated_and_every_translation_is_used(code):
    used = {text for texts in in_source().values() for text in texts}
    assert used - catalogue(code).keys() == set()
    assert catalogue(code).keys() - used == set()


def test_translations_keep_their_placeholders(code):
    assert [english for english, other in catalogue(code).items() if placeholders(english) != placeholders(other)] == []


def test_no_text_is_in_two_catalogues(code):
    places = defaultdict(list)
    for path in (PACKAGE / "locale" / code).glob("*.json"):
        for english in json.loads(path.read_text("utf-8")):
            places[english].append(path.name)
    assert {english: names for english, names in places.items() if len(names) > 1} == {}


def test_lazy_text_follows_the_language(code):
    text = Text("{count} records", count=3)
    with speaking(code):
        assert str(text) == t("{count} records", count=3) != "3 records"
    assert str(text) == "3 records"


@pytest.mark.parametrize(
    ("who", "record", "sentence"),
    [
        ("worker 3", "A1", "worker 3 读取 A1。"),
        ("主进程", "猫1号", "主进程读取猫1号。"),
        ("主进程", "{who}", "主进程读取{who}。"),
    ],
)
def test_a_value_is_spaced_from_its_sentence_and_kept_as_it_is(code, who, record, sentence):
    with speaking(code):
        assert t("{who} fetches {record}.", who=who, record=record) == sentence

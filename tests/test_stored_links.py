"""Links that people have shared must keep opening the same run. Add to the file; never change a line of it.

To record a link: python -m tests.test_stored_links '/?v=1&capacity=9' >> tests/recorded/links.jsonl
"""

import json
import sys
from urllib.parse import parse_qsl, urlsplit

import pytest

from pipeline_sim import feeding, shuffle
from pipeline_sim.engine import simulate
from pipeline_sim.layout import settings as layout_settings
from pipeline_sim.lessons.course import load_course
from pipeline_sim.libraries.registry import LIBRARIES, library_in
from pipeline_sim.shuffle import settings as shuffle_settings
from pipeline_sim.stage.staging import stage
from pipeline_sim.ui.check import settings as check_settings
from pipeline_sim.ui.shuffle import sources
from pipeline_sim.web.feeding import settings as feeding_settings
from pipeline_sim.web.lessons.place import locate
from pipeline_sim.web.pages import layout, lessons, pipeline
from tests.pages import open_page
from tests.support import only_like, recorded


def parts(link):
    address = urlsplit(link)
    return address.path.strip("/") or "pipeline", dict(parse_qsl(address.query))


def pipeline_run(values, step):
    scenario = library_in(values).scenario(values)
    trace, run = simulate(scenario), stage(scenario)
    tokens = (
        [(kind.replace("index", "name"), number, int(mark or 1) - 1) for kind, number, mark, _, _ in run["tokens"]]
        if scenario.library == "queues"
        else [token[:2] for token in run["tokens"]]
    )
    moved = [[*tokens[token], place] for token, place, _ in run["steps"][step]["moves"]]
    if scenario.library == "queues":
        output = {"batches": [batch.records for batch in trace.batches], "end": trace.end}
    else:
        output = {"batches": trace.epochs if scenario.library == "tf.data" else trace.ranks}
    return output | {"steps": len(run["steps"]), "moved_at_step": moved}


def shuffle_run(values, _step):
    data = sources.dataset(values)
    return {side: shuffle.run(data, shuffle_settings.loader_of(values, side)).order[:10].tolist() for side in "ab"}


def feeding_run(values, _step):
    return {way: round(result.total_ms) for way, result in feeding.compare(feeding_settings.setup_of(values)).items()}


def opened(link):
    """Return every setting that a link gives, defaults included, and a fingerprint of its run."""
    page, query = parts(link)
    settings, fingerprint = {
        "pipeline": (library_in(query).settings, pipeline_run),
        "shuffle": (shuffle_settings.SETTINGS, shuffle_run),
        "feeding": (feeding_settings.SETTINGS, feeding_run),
        "layout": (layout_settings.SETTINGS, None),
        "check": (check_settings.SETTINGS, None),
        "lessons": (locate(load_course(), query).settings, None),
    }[page]
    values, problems = settings.read(query)
    assert not problems
    run = fingerprint(values, int(query.get("step", 0))) if fingerprint else None
    return json.loads(json.dumps({"link": link, "settings": values, "run": run}, default=str))


@pytest.mark.parametrize("case", recorded("links"), ids=lambda case: case["link"])
def test_a_stored_link_opens_the_same_run(case):
    assert only_like(opened(case["link"]), case) == case
    page, query = parts(case["link"])
    if hosted := {"pipeline": pipeline, "lessons": lessons, "layout": layout}.get(page):
        assert hosted.payload(query)["problems"] == []
    else:
        assert [error.value for error in open_page(page, **query).error] == []


def test_every_preset_has_a_stored_link():
    stored = [(*parts(case["link"]), case["settings"].get("preset")) for case in recorded("links")]
    pages = [("pipeline", name, library.settings) for name, library in LIBRARIES.items()]
    for page, library, settings in (
        *pages,
        ("shuffle", None, shuffle_settings.SETTINGS),
        ("feeding", None, feeding_settings.SETTINGS),
    ):
        named = {name for at, query, name in stored if at == page and library in (None, query.get("library", "queues"))}
        assert set(settings.presets) <= named


if __name__ == "__main__":
    for each in sys.argv[1:]:
        print(json.dumps(opened(each), separators=(",", ":"), default=str))

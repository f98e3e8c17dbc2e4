"""Links that people have shared must keep opening the same run. Add to the file; never change a line of it.

To record a link: python -m tests.test_stored_links '/?v=1&capacity=9' >> tests/recorded/links.jsonl
"""

import json
import sys
from urllib.parse import parse_qsl, urlsplit

import pytest

from pipeline_sim import feeding, shuffle
from pipeline_sim.engine import simulate
from pipeline_sim.lessons import load_course
from pipeline_sim.story.queues import presets
from pipeline_sim.story.stage import scenario_of, stage
from pipeline_sim.ui.feeding import settings as feeding_settings
from pipeline_sim.ui.layout import settings as layout_settings
from pipeline_sim.ui.lessons.place import locate
from pipeline_sim.ui.shuffle import settings as shuffle_settings
from pipeline_sim.ui.shuffle import sources
from tests.pages import open_page
from tests.support import only_like, recorded


def parts(link):
    address = urlsplit(link)
    return address.path.strip("/") or "pipeline", dict(parse_qsl(address.query))


def pipeline_run(values, step):
    trace, run = simulate(scenario_of(values)), stage(scenario_of(values))
    moved = [[*run["tokens"][token], place] for token, place, _ in run["steps"][step]["moves"]]
    batches = [batch.records for batch in trace.batches]
    return {"batches": batches, "end": trace.end, "steps": len(run["steps"]), "moved_at_step": moved}


def shuffle_run(values, _step):
    data = sources.dataset(values)
    return {side: shuffle.run(data, shuffle_settings.loader_of(values, side)).order[:10].tolist() for side in "ab"}


def feeding_run(values, _step):
    return {way: round(result.total_ms) for way, result in feeding.compare(feeding_settings.setup_of(values)).items()}


def opened(link):
    """Return every setting that a link gives, defaults included, and a fingerprint of its run."""
    page, query = parts(link)
    settings, fingerprint = {
        "pipeline": (presets.SETTINGS, pipeline_run),
        "shuffle": (shuffle_settings.SETTINGS, shuffle_run),
        "feeding": (feeding_settings.SETTINGS, feeding_run),
        "layout": (layout_settings.SETTINGS, None),
        "lessons": (locate(load_course(), query).settings, None),
    }[page]
    values, problems = settings.read(query)
    assert not problems
    run = fingerprint(values, int(query.get("step", 0))) if fingerprint else None
    return json.loads(json.dumps({"link": link, "settings": values, "run": run}))


@pytest.mark.parametrize("case", recorded("links"), ids=lambda case: case["link"])
def test_a_stored_link_opens_the_same_run(case):
    assert only_like(opened(case["link"]), case) == case
    page, query = parts(case["link"])
    assert [error.value for error in open_page(page, **query).error] == []


def test_every_preset_has_a_stored_link():
    stored = {(parts(case["link"])[0], case["settings"].get("preset")) for case in recorded("links")}
    for page, module in ("pipeline", presets), ("shuffle", shuffle_settings), ("feeding", feeding_settings):
        assert {(page, name) for name in module.SETTINGS.presets} <= stored


if __name__ == "__main__":
    for each in sys.argv[1:]:
        print(json.dumps(opened(each), separators=(",", ":")))

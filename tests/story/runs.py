"""Helpers for the stories of all three libraries."""

from collections import defaultdict
from dataclasses import replace

from pipeline_sim.libraries.registry import LIBRARIES, library_in
from pipeline_sim.stage.staging import stage


def scenario_of(values):
    return library_in(values).scenario(values)


def preset_of(library, name, **changes):
    return scenario_of(LIBRARIES[library].settings.defaults(name) | changes)


def fixed(scenario):
    """Return the scenario after a click on its first Fix."""
    fixes = stage(scenario)["trouble"]["faults"][0]["fixes"]
    return after(scenario, next(fix for fix in fixes if fix["changes"]))


def after(scenario, fix):
    settings = LIBRARIES[scenario.library].settings
    return replace(scenario, **{name: settings[name].parse(text) for name, text in fix["changes"].items()})


def replay(run):
    """Yield the tokens in every place, after each step."""
    places, where = defaultdict(list), {}
    for step in run["steps"]:
        for token, place, index in step["moves"]:
            if where.get(token):
                places[where[token]].remove(token)
            where[token] = place
            if place:
                places[place].insert(len(places[place]) if index < 0 else index, token)
        yield places


def final_places(run):
    return list(replay(run))[-1]

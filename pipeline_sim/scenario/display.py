"""Lets a notebook show a scenario as the offline player."""

from typing import Any


def as_player(scenario: Any) -> str:
    from pipeline_sim.ui.notebook import player_html  # only a notebook pays for this import

    return player_html(scenario)

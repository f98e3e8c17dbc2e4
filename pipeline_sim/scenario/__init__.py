"""Scenarios for users' programs and notebooks: `Scenario` for the queues, and `file.from_json` for any library."""

from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.libraries.queues.scenario import QueueScenario as Scenario

__all__ = ["Scenario"]


def _as_player(scenario: BaseScenario) -> str:
    from pipeline_sim.web.notebook import player_html  # only a notebook pays for this import

    return player_html(scenario)


# Added here, above the player, so that the libraries needn't import what draws them.
BaseScenario._repr_html_ = _as_player  # type: ignore[attr-defined]

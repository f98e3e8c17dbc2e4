"""What a scenario shows in Jupyter and Colab."""

from html import escape

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import t
from pipeline_sim.web import offline
from pipeline_sim.web.stage import VIEW, staged

PLAYER_HEIGHT = 760


def player_html(scenario: BaseScenario) -> str:
    """A frame keeps the player's styles and keys apart from the notebook's."""
    title = t("From files to batches")
    try:
        page = offline.page(VIEW, staged(scenario), title)
    except InputError as error:
        return f"<p>{escape(str(error))}</p><pre>{escape(repr(scenario))}</pre>"
    return framed(page, title)


def framed(page: str, title: str) -> str:
    size = f"width: 100%; height: {PLAYER_HEIGHT}px; border: 0"
    return f'<iframe title="{escape(title)}" srcdoc="{escape(page)}" style="{size}" allowfullscreen></iframe>'

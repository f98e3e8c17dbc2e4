"""What a report or a scenario shows in Jupyter and Colab. Nothing here needs Streamlit."""

from html import escape

from pipeline_sim.auditing.report import APP, Report
from pipeline_sim.errors import InputError
from pipeline_sim.findings import describe
from pipeline_sim.link import address
from pipeline_sim.scenario import AnyScenario
from pipeline_sim.story.stage import stage
from pipeline_sim.ui import offline
from pipeline_sim.ui.pipeline.view import VIEW, dressed
from pipeline_sim.ui.shuffle import poster
from pipeline_sim.ui.shuffle.log_pictures import pictures_of
from pipeline_sim.words import t

PLAYER_HEIGHT = 760


def player_html(scenario: AnyScenario) -> str:
    """A frame keeps the player's styles and keys apart from the notebook's."""
    title = t("From files to batches")
    try:
        page = offline.page(VIEW, dressed(stage(scenario)), title)
    except InputError as error:
        return f"<p>{escape(str(error))}</p><pre>{escape(repr(scenario))}</pre>"
    size = f"width: 100%; height: {PLAYER_HEIGHT}px; border: 0"
    return f'<iframe title="{escape(title)}" srcdoc="{escape(page)}" style="{size}" allowfullscreen></iframe>'


def report_html(report: Report) -> str:
    items = []
    for finding, causes in report.findings:
        tag = "span" if finding.slight else "b"
        lines = [f"<{tag}>{escape(describe(finding))}</{tag}>"]
        for cause in causes:
            link = f'<a href="{escape(address(APP, cause.query))}" target="_blank">{t("Watch this mistake")}</a>'
            lines.append(f"{escape(t('Likely cause: {cause}', cause=cause.because))} {link}")
        items.append(f"<li>{'<br>'.join(lines)}</li>")
    small_print = " ".join([f"{report.extent}.", *map(str, report.notes)])
    pictures = "".join(poster.svg(picture, t("Is my data really shuffled?")) for picture in pictures_of(report)[:1])
    return (
        f"<div><h4>{escape(report.headline)}</h4><ul>{''.join(items)}</ul><p>{escape(report.verdict_on_mixing)}</p>"
        f"{pictures}<p><small>{escape(small_print)}</small></p></div>"
    )

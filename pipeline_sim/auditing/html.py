"""A report as a notebook shows it."""

from html import escape

from pipeline_sim.auditing.pictures import pictures_of
from pipeline_sim.auditing.report import APP, Report
from pipeline_sim.core.findings import describe
from pipeline_sim.core.link import address
from pipeline_sim.core.words import t
from pipeline_sim.web.shuffle import poster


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

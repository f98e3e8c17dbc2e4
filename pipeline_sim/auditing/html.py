"""A report as HTML, for a notebook or as a file. The runs that it points to are inside it, so it needs no server."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from pipeline_sim.auditing.wording import Cause, Said
from pipeline_sim.core.mistakes import Example
from pipeline_sim.core.words import language, t
from pipeline_sim.feeding.setup import Way
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.libraries.registry import library_in
from pipeline_sim.web.feeding import settings as feeding
from pipeline_sim.web.feeding.comparison import comparison_file
from pipeline_sim.web.notebook import framed, player_html
from pipeline_sim.web.shuffle import poster
from pipeline_sim.web.shuffle.picture import Figure

_STYLE = Path(__file__).with_name("report.css").read_text("utf-8")


def page(content: str) -> str:
    return (
        f'<!doctype html>\n<html lang="{language.get()}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">\n'
        f"<title>{escape(t('Is my data really shuffled?'))}</title>\n</head>\n"
        f"<body><main>{content}</main></body>\n</html>\n"
    )


def fragment(report: Said, pictures: Sequence[Figure]) -> str:
    parts = [_tag("h1", report.headline, report.verdict), *(_tag("p", each, "quiet") for each in report.loaders)]
    told: set[str] = set()
    for item in report.items:
        parts += [
            f'<section class="{"slight" if item.slight else "faulty"}">',
            _tag("p" if item.slight else "h2", item.says),
        ]
        parts += [_tag("p", t("Training: {loader}", loader=item.loader), "quiet")] * item.is_elsewhere
        for cause in item.causes:
            parts += _cause(cause, cause.mistake in told)
            told.add(cause.mistake)
        parts.append("</section>")
    parts += [f'<section class="unknown">{_tag("p", doubt)}</section>' for doubt in report.doubts]
    parts += [_tag("p", report.mixing)] * bool(report.mixing)
    titles = {"positions": t("Where each record comes from")}
    parts += [poster.svg(each, titles.get(each.kind, t("The classes in each batch"))) for each in pictures]
    if report.waiting:
        parts += [_tag("p", report.waiting), _folded(t("See these costs as a timeline"), _timeline(report.feeding))]
    parts += [_tag("p", each, "quiet") for each in report.small_print]
    return f'<div class="pipeline-sim-report"><style>{_STYLE}</style>{"".join(parts)}</div>'


def _cause(cause: Cause, is_told: bool) -> Iterator[str]:
    title = _tag("b", t("Likely cause: {cause}.", cause=cause.title))
    yield f"<p>{title} {'' if is_told else escape(cause.because)}</p>"
    if not is_told:
        yield _tag("p", t("Fix: {fix}", fix=cause.fix))
        if cause.example and cause.example.page == "pipeline":
            yield _folded(t("Watch this mistake"), _player(cause.example))


def _player(example: Example) -> str:
    library = library_in(example.query)
    return player_html(library.scenario(library.settings.read(example.query)[0]))


def _timeline(query: dict[str, str]) -> str:
    values, title = feeding.SETTINGS.read(query)[0], t("See these costs as a timeline")
    return framed(comparison_file(feeding.setup_of(values), Way(values["way"]), Moment.MID_RUN, title), title)


def _folded(label: str, content: str) -> str:
    return f"<details>{_tag('summary', label)}{content}</details>"


def _tag(name: str, text: str, style: str = "") -> str:
    return f'<{name} class="{style}">{escape(text)}</{name}>' if style else f"<{name}>{escape(text)}</{name}>"

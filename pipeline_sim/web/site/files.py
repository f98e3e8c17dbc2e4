"""The static site's files. They lie in one folder and link to each other by name, so any path can serve them."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from pipeline_sim.core import link
from pipeline_sim.core.words import LANGUAGES, language, t
from pipeline_sim.lessons.course import Course
from pipeline_sim.web.site.contents import Section, SitePage, sections

INDEX = "index"
MARK = '<nav class="site">'  # on every page, so `site` knows which it may replace
_STYLE = Path(__file__).with_name("site.css").read_text("utf-8")


def files(course: Course, app: str = "") -> Iterator[tuple[str, str]]:
    """Yield each file's name and text, in the current language. `app` is the live app's address, if there is one."""
    listed = list(sections(course))
    yield file_name(INDEX), _index(listed, app)
    for page in (page for section in listed for pages in section.lists.values() for page in pages):
        yield file_name(page.name), _framed(page, app)


def file_name(name: str, code: str = "") -> str:
    code = code or language.get()
    return f"{name}.html" if code == "en" else f"{name}.{code}.html"


def _framed(page: SitePage, app: str) -> str:
    if app:
        address = link.address(f"{app}/{page.route}", page.query | {"lang": language.get()})
        more = _anchor(address, t("Open this with every control"))
    else:
        more = escape(t("Changing the settings needs the live app."))
    bar = _bar(page.name, _anchor(file_name(INDEX), f"← {t('All pages')}"), f"<span>{more}</span>")
    return page.html().replace("<body>", f"<body><style>{_STYLE}</style>{bar}", 1)


def _index(listed: Sequence[Section], app: str) -> str:
    purpose = t("Watch training data travel from files into batches, in the real library's order.")
    lacking = t(
        "These pages play without a server. The live app is needed to change settings, do the challenges, "
        "be the scheduler, use your own files, or check your code."
    )
    way_in = _anchor(f"{app}/", t("Open the live app")) if app else ""
    return f"""<!doctype html>
<html lang="{language.get()}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="pipeline-sim">
<link rel="icon" href="data:,">
<title>pipeline-sim</title>
<style>{_STYLE}</style>
</head>
<body class="index">
{_bar(INDEX)}
<main>
<h1>pipeline-sim</h1>
<p class="purpose">{escape(purpose)}</p>
<p>{escape(lacking)} {way_in}</p>
{"".join(map(_section, listed))}
</main>
</body>
</html>
"""


def _section(section: Section) -> str:
    def listing(title: str, pages: list[SitePage]) -> str:
        items = "".join(f"<li>{_anchor(quote(file_name(page.name)), page.title)}</li>" for page in pages)
        return f"<div><h3>{escape(title)}</h3><ul>{items}</ul></div>"

    lists = "".join(listing(title, pages) for title, pages in section.lists.items())
    return f"<h2>{escape(section.title)}</h2><section>{lists}</section>\n"


def _bar(name: str, *parts: str) -> str:
    others = [_anchor(quote(file_name(name, code)), own) for code, own in LANGUAGES.items() if code != language.get()]
    return f"{MARK}{''.join([*parts, *others])}</nav>"


def _anchor(address: str, text: str) -> str:
    return f'<a href="{escape(address)}">{escape(text)}</a>'

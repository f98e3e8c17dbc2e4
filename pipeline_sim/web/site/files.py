"""The static site's files. They lie in one folder and link to each other by name, so any path can serve them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from pipeline_sim.core import link
from pipeline_sim.core.words import LANGUAGES, language, t
from pipeline_sim.lessons.course import Course
from pipeline_sim.web.site.contents import Section, SitePage, pages_in, sections
from pipeline_sim.web.site.host import HOME, PAGES

INDEX = "index"
LIST = "all"  # the index of a live site's static pages
MARK = '<nav class="site">'  # on every page, so `site` knows which it may replace
_STYLE = Path(__file__).with_name("site.css").read_text("utf-8")
_KEEP_PLACE = Path(__file__).with_name("place.js").read_text("utf-8")


@dataclass(frozen=True)
class Site:
    app: str  # the Streamlit app's address, or nothing
    live: bool

    @property
    def index(self) -> str:
        return LIST if self.live else INDEX

    def with_controls(self, route: str) -> str:
        """Return the address at which a page's settings can be changed, if there is one."""
        if self.live and not PAGES[route or HOME].needs_server:
            return f"./{route and route + '/'}"
        return self.app and f"{self.app}/{route}"


def files(course: Course, site: Site) -> Iterator[tuple[str, str]]:
    """Yield each file's name and text, in the current language."""
    listed = list(sections(course))
    yield file_name(site.index), _index(listed, site)
    for page in pages_in(listed):
        yield file_name(page.name), _framed(page, site)


def file_name(name: str, code: str = "") -> str:
    code = code or language.get()
    return f"{name}.html" if code == "en" else f"{name}.{code}.html"


def _framed(page: SitePage, site: Site) -> str:
    if there := site.with_controls(page.route):
        address = link.address(there, page.query | {"lang": language.get()})
        more = _anchor(address, t("Open this with every control"))
    else:
        more = escape(t("Changing the settings needs the live app."))
    bar = _bar(page.name, _anchor(file_name(site.index), f"← {t('All pages')}"), f"<span>{more}</span>")
    return page.html().replace("<body>", f"<body><style>{_STYLE}</style>{bar}<script>{_KEEP_PLACE}</script>", 1)


def _index(listed: Sequence[Section], site: Site) -> str:
    purpose = t("Watch training data travel from files into batches, in the real library's order.")
    lacking = t(
        "These pages play without a server. The live app is needed to change settings, do the challenges, "
        "be the scheduler, use your own files, or check your code."
    )
    way_in = _anchor(f"{site.app}/", t("Open the live app")) if site.app else ""
    if site.live:
        lacking = t("Each of these pages is one file, which plays without Python and can be saved.")
        way_in = _anchor(f"./?lang={language.get()}", t("Open the site with every control"))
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
{_bar(site.index)}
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

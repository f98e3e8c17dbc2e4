"""What a live site adds to the static one: a page that hosts the app's views, their first pictures, and Python."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pipeline_sim.core import link
from pipeline_sim.core.words import LANGUAGES, language, speaking
from pipeline_sim.lessons.course import FOLDER_VARIABLE, Course
from pipeline_sim.libraries.registry import LIBRARY
from pipeline_sim.web.bundle import PLAYER, Bundle, bundle
from pipeline_sim.web.offline import as_json
from pipeline_sim.web.site.contents import SitePage, pages_in, sections
from pipeline_sim.web.site.files import LIST, MARK, file_name
from pipeline_sim.web.site.host import HOME, PAGES, SERVER_VIEW, Json, Query, answer
from pipeline_sim.web.site.python_files import python_files

ASSETS = "live"  # the folder, which the scripts in player/site/ name too
_SHELL = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<base href="{root}">
<link rel="icon" href="data:,">
<title>pipeline-sim</title>
<style>{style}</style>
</head>
<body class="view">
<header>{mark}</nav><h1></h1></header>
<main><noscript>pipeline-sim needs JavaScript.</noscript></main>
<script type="module">
{script}
mount({site}, (address) => import(address));
</script>
</body>
</html>
"""
_FORWARD = '<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0; url={address}">{mark}</nav>'


def live_files(course: Course, own_lessons: Path | None, app: str) -> dict[str, bytes]:
    """Return each file's path in the site, and its content."""
    own_lessons = own_lessons or (Path(named) if (named := os.environ.get(FOLDER_VARIABLE)) else None)
    assets = python_files(own_lessons) | {"worker.js": (PLAYER / "site/worker.js").read_bytes()}
    links = list(_prepared_links(pages_in(sections(course))))
    views, languages = {SERVER_VIEW}, {}
    for code in LANGUAGES:
        with speaking(code), _teaching(own_lessons):
            languages[code] = _in_one_language(course)
            for number, (page, query) in enumerate(links):
                found = answer(page, query)
                views.add(found["view"])
                assets[f"answers/{number}.{code}.json"] = as_json(found).encode()
    assets |= {f"views/{entry}": _module(bundle(entry)).encode() for entry in sorted(views)}
    site = {
        "app": app,
        "build": hashlib.sha256(b"".join(assets.values())).hexdigest()[:8],
        "languages": languages,
        "prepared": links,
        "trackers": link.TRACKERS,
        "needServer": [name for name, page in PAGES.items() if page.needs_server],
    }
    pages = {name: text.encode() for name, text in _pages(site)}
    return pages | {f"{ASSETS}/{name}": content for name, content in assets.items()}


@contextmanager
def _teaching(folder: Path | None) -> Iterator[None]:
    """The lessons' page finds a teacher's folder as it does on a server."""
    before = os.environ.get(FOLDER_VARIABLE, "")
    os.environ[FOLDER_VARIABLE] = str(folder or "")
    try:
        yield
    finally:
        os.environ[FOLDER_VARIABLE] = before


def _prepared_links(examples: Sequence[SitePage]) -> Iterator[tuple[str, Query]]:
    """The links that play before Python has started: each page as it opens, and each example and lesson."""
    version = {"v": link.VERSION}
    yield HOME, {}
    yield from ((name, version) for name in PAGES)
    for example in examples:
        name = example.route or HOME
        if not PAGES[name].needs_server:
            yield name, version | example.query
        if name == HOME and example.query[LIBRARY.name] == LIBRARY.default and link.PRESET in example.query:
            yield name, version | {link.PRESET: example.query[link.PRESET]}


def _in_one_language(course: Course) -> Json:
    examples: dict[str, dict[str, str]] = {name: {} for name, page in PAGES.items() if page.needs_server}
    for page in pages_in(sections(course)):
        examples.get(page.route, {})[file_name(page.name)] = page.title
    return {
        "name": LANGUAGES[language.get()],
        "pages": {name: str(page.label) for name, page in PAGES.items()},
        "examples": examples,
        "list": file_name(LIST),
        "words": bundle("site/main.js").words(),
    }


def _module(view: Bundle) -> str:
    words = {}
    for code in LANGUAGES:
        with speaking(code):
            words[code] = view.words()
    more = f"const style = {json.dumps(view.style)};\nconst words = {json.dumps(words, ensure_ascii=False)};\n"
    return f"{view.script}{more}export {{ show, mount, style, words }};\n"


def _pages(site: Json) -> Iterator[tuple[str, str]]:
    """Each page has a folder, so that a static host serves it at the same path as the app does."""
    host = bundle("site/main.js")
    for name in PAGES:
        folder, root = ("", "./") if name == HOME else (f"{name}/", "../")
        shell = _SHELL.format(root=root, style=host.style, mark=MARK, script=host.script, site=as_json(site))
        yield f"{folder}index.html", shell
    for code in LANGUAGES.keys() - {"en"}:
        yield file_name("index", code), _FORWARD.format(address=f"./?lang={code}", mark=MARK)

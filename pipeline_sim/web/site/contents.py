"""What the static site holds, in the current language. Each page is one of the app's own offline pages."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from pipeline_sim.core.library import Library
from pipeline_sim.core.link import PRESET, Values
from pipeline_sim.core.words import t
from pipeline_sim.feeding import Way
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.layout import settings as layout
from pipeline_sim.lessons.course import Course
from pipeline_sim.lessons.tracks import TRACKS
from pipeline_sim.libraries.registry import LIBRARIES, LIBRARY
from pipeline_sim.shuffle import settings as shuffle
from pipeline_sim.shuffle.lab_data import DESCRIPTION, Dataset
from pipeline_sim.web import offline
from pipeline_sim.web.feeding import settings as feeding
from pipeline_sim.web.feeding.comparison import comparison_file
from pipeline_sim.web.lessons import offline as lessons
from pipeline_sim.web.pages.layout import payload as layout_payload
from pipeline_sim.web.shuffle.lab import lab_of
from pipeline_sim.web.shuffle.offline import pictures_page
from pipeline_sim.web.stage import VIEW, staged


@dataclass(frozen=True)
class SitePage:
    name: str  # of its file, without the ending
    title: str
    html: Callable[[], str]
    route: str  # with `query`, the same view in the live app
    query: dict[str, str]


@dataclass(frozen=True)
class Section:
    title: str
    lists: dict[str, list[SitePage]]  # by their headings


def sections(course: Course) -> Iterator[Section]:
    yield Section(t("Lessons"), _lessons(course))
    for name, library in LIBRARIES.items():
        yield Section(str(LIBRARY.options[name]), _runs(name, library))
    others = {t("Bytes to picture"): _layouts(), t("Shuffle lab"): _labs(), t("Feeding"): _feedings()}
    yield Section(t("Bytes, shuffling and speed"), {title: list(pages) for title, pages in others.items()})


def pages_in(listed: Iterable[Section]) -> list[SitePage]:
    return [page for section in listed for pages in section.lists.values() for page in pages]


def _lessons(course: Course) -> dict[str, list[SitePage]]:
    lists: dict[str, list[SitePage]] = {str(track.title): [] for track in TRACKS.values()}
    for name, lesson in course.lessons.items():
        title, html = f"{course.number(lesson)}. {lesson.title.bare()}", partial(lessons.page, course, lesson)
        lists[str(TRACKS[lesson.track].title)].append(
            SitePage(f"lesson-{name}", title, html, "lessons", {"lesson": name})
        )
    return {title: pages for title, pages in lists.items() if pages}


def _runs(name: str, library: Library) -> dict[str, list[SitePage]]:
    def html(values: Values, title: str) -> str:
        return offline.page(VIEW, staged(library.scenario(values)), f"{LIBRARY.options[name]} · {title}")

    examples, mistakes = t("Examples"), t("Common mistakes")
    lists: dict[str, list[SitePage]] = {examples: [], mistakes: []}
    for preset, title in vars(library.settings[PRESET])["options"].items():
        values = library.settings.defaults(preset)
        if values.get("schedule") != "manual":  # each of the learner's choices needs the server
            make, query = partial(html, values, str(title)), library.settings.write(values)
            page = SitePage(f"{name.replace('.', '-')}-{preset}", str(title), make, "", query)
            lists[mistakes if preset in library.mistakes else examples].append(page)
    return lists


def _layouts() -> Iterator[SitePage]:
    def html(view: str) -> str:
        shown = layout_payload({"view": view})["view"]
        return offline.page(shown["entry"], shown["data"], t("From bytes to picture"))

    for view, title in layout.VIEWS.items():
        yield SitePage(f"layout-{view}", str(title), partial(html, view), "layout", {"view": view})


def _labs() -> Iterator[SitePage]:
    def html(values: Values) -> str:
        return pictures_page(values, lab_of(values, Dataset.described(*(values[field.name] for field in DESCRIPTION))))

    for preset, (title, _) in shuffle.PRESETS.items():
        make = partial(html, shuffle.SETTINGS.defaults(preset))
        yield SitePage(f"shuffle-{preset}", str(title), make, "shuffle", {PRESET: preset})


def _feedings() -> Iterator[SitePage]:
    for name, preset in feeding.PRESETS.items():
        values, title = feeding.SETTINGS.defaults(name), str(preset.label)
        make = partial(comparison_file, feeding.setup_of(values), Way(values["way"]), Moment(values["moment"]), title)
        yield SitePage(f"feeding-{name}", title, make, "feeding", {PRESET: name})

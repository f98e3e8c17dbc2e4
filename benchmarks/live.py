"""The live site beside the Streamlit app: the first picture, a changed setting, and what is downloaded.

usage: python -m benchmarks.live [cold | change]
"""

import itertools
import sys
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from playwright.sync_api import Browser, Page, Response

from benchmarks.pages import LAPTOP, TIME_A_CHANGE, time_loading
from benchmarks.timing import report, run_parts
from pipeline_sim.cli import main
from scripts.browsing import chromium, serving, settle
from scripts.static_host import hosting

STAGE = "?library=queues"
_TEMPORARY = tempfile.TemporaryDirectory()


@cache
def built() -> Path:
    folder = Path(_TEMPORARY.name, "class", "site")
    if status := main(["site", str(folder), "--live"]):
        sys.exit(status)
    return folder


def changer(page: Page, rest: Callable[[], object]) -> Callable[[], float]:
    capacities = itertools.count(9)

    def timer() -> float:
        page.bring_to_front()
        box = page.get_by_role("spinbutton", name="capacity", exact=True)
        box.fill(str(next(capacities)))
        elapsed = page.evaluate(TIME_A_CHANGE, [box.element_handle(), page.locator(".stage").element_handle()])
        rest()
        return float(elapsed)

    return timer


def started(browser: Browser, site: str) -> Page:
    """Open the site, wait for Python, and print what that took."""
    page = browser.new_page(viewport=LAPTOP)
    responses: list[Response] = []
    page.context.on("response", lambda response: responses.append(response))
    page.goto(site + STAGE)
    page.locator("body[data-python=ready]").wait_for(timeout=60_000)
    print(f"Python is ready after {page.evaluate('performance.now()') / 1000:.1f} s")
    sizes = {each.url: int(each.headers["content-length"]) for each in responses if each.url.startswith(site)}
    first = sum(size for url, size in sizes.items() if "/live/" not in url or "/views/" in url or "/answers/" in url)
    print(f"The first picture takes {first / 1e3:.0f} kB, and Python {(sum(sizes.values()) - first) / 1e6:.1f} MB")
    return page


def cold(browser: Browser, app: str, site: str) -> None:
    for link, ready in ("", ".door .tile"), (STAGE, ".stage"):
        homes = {"Streamlit": app, "the live site": site}
        timers = {name: partial(time_loading, browser, home + link, ready) for name, home in homes.items()}
        report(f"With an empty cache, until /{link} is painted", timers, 3)


def change(browser: Browser, app: str, site: str) -> None:
    served, live = browser.new_page(viewport=LAPTOP), started(browser, site)
    served.goto(app + STAGE)
    settle(served)
    timers = {
        "Streamlit": changer(served, lambda: settle(served)),
        "the live site": changer(live, lambda: live.wait_for_timeout(400)),
    }
    report("From a changed setting to its painted result", timers)


def measure(part: Callable[[Browser, str, str], None]) -> None:
    with hosting(built()) as site, serving() as server, chromium() as browser:
        part(browser, f"{server.url}/", site)


if __name__ == "__main__":
    run_parts({"cold": partial(measure, cold), "change": partial(measure, change)}, __doc__)

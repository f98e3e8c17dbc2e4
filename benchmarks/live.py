"""The live site beside the Streamlit app: the first picture, a changed setting, and what is downloaded.

usage: python -m benchmarks.live [FOLDER]

FOLDER holds a site that `pipeline-sim site --live` has built. Without it, one is built first.
"""

import itertools
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page, Response

from benchmarks.pages import LAPTOP, TIME_A_CHANGE, time_loading
from benchmarks.timing import report
from pipeline_sim.cli import main
from scripts.browsing import chromium, serving, settle
from scripts.static_host import hosting

STAGE = "?library=queues"


def changer(page: Page, rest: Callable[[], object]) -> Callable[[], float]:
    capacities = itertools.count(9)

    def change() -> float:
        page.bring_to_front()
        box = page.get_by_role("spinbutton", name="capacity", exact=True)
        box.fill(str(next(capacities)))
        elapsed = page.evaluate(TIME_A_CHANGE, [box.element_handle(), page.locator(".stage").element_handle()])
        rest()
        return float(elapsed)

    return change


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


def compare(folder: Path) -> None:
    with hosting(folder) as site, serving() as server, chromium() as browser:
        hosts = {"Streamlit": f"{server.url}/", "the live site": site}
        for link, ready in ("", ".door .tile"), (STAGE, ".stage"):
            timers = {name: partial(time_loading, browser, home + link, ready) for name, home in hosts.items()}
            report(f"With an empty cache, until /{link} is painted", timers, 3)
        app, live = browser.new_page(viewport=LAPTOP), started(browser, site)
        app.goto(f"{server.url}/{STAGE}")
        settle(app)
        changes = {
            "Streamlit": changer(app, lambda: settle(app)),
            "the live site": changer(live, lambda: live.wait_for_timeout(400)),
        }
        report("From a changed setting to its painted result", changes)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        built = Path(sys.argv[1]).resolve() if sys.argv[1:] else Path(temporary, "class", "site")
        if sys.argv[1:] or main(["site", str(built), "--live"]) == 0:
            compare(built)

"""How soon a page opens and a change repaints, beside a bare Streamlit page.

usage: python -m benchmarks.pages [change | cold]
"""

import itertools
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, ViewportSize

from benchmarks.bare_page import bare_page, time_the_baseline
from benchmarks.timing import report, run_parts
from scripts.browsing import STREAMLIT, chromium, serving, settle

LAPTOP: ViewportSize = {"width": 1366, "height": 768}
EMPTY = 'import streamlit as st\nst.container(key="header").title("Empty")\n'
# What is drawn last on each page, as a selector in the page or in a view's shadow root.
READY = {
    "/": ".stage",
    "/?library=queues": ".stage",
    "/?library=tf.data": ".stage",
    "/?library=torch": ".stage",
    "/layout": ".board",
    "/shuffle": ".plot path",
    "/feeding": ".charts",
    "/check": "textarea",
    "/questions": ".topics",
    "/lessons": ".track",
}
# Notes when that is first painted.
_WATCH_LOADING = """
const SEEN = { opacityProperty: true };
(function look() {
  const places = document.querySelectorAll("[data-testid=stBidiComponentIsolated], main > div");
  const views = [...places].map((view) => view.shadowRoot);
  const found = [document, ...views].flatMap((root) => [...(root?.querySelectorAll("READY") ?? [])]);
  if (found.some((each) => each.checkVisibility(SEEN))) setTimeout(() => (window.ready = performance.now()));
  else requestAnimationFrame(look);
})();
"""
# Milliseconds from Enter in a box to the end of the first frame that shows another stage.
TIME_A_CHANGE = """async ([box, stage]) => {
  const start = performance.now();
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (stage.isConnected);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}"""


def change() -> None:
    capacities = itertools.count(9)

    def change_capacity() -> float:
        page.bring_to_front()
        box = page.get_by_role("spinbutton", name="capacity", exact=True)
        box.fill(str(next(capacities)))
        elapsed = page.evaluate(TIME_A_CHANGE, [box.element_handle(), page.locator(".stage").element_handle()])
        settle(page)
        return float(elapsed)

    with serving() as server, chromium() as browser, bare_page(browser) as bare:
        page = browser.new_page(viewport=LAPTOP)
        page.goto(server.url + "/?library=queues")
        settle(page)
        timers = {"a bare rerun": lambda: time_the_baseline(bare), "the stage": change_capacity}
        report("From a changed setting to its painted result", timers)


def time_loading(browser: Browser, link: str, ready: str) -> float:
    with browser.new_context(viewport=LAPTOP) as context:
        page = context.new_page()
        page.add_init_script(_WATCH_LOADING.replace("READY", ready))
        page.goto(link)
        page.wait_for_function("window.ready")
        return float(page.evaluate("window.ready"))


def cold() -> None:
    with tempfile.TemporaryDirectory() as folder, serving() as server, chromium() as browser:
        Path(folder, "empty.py").write_text(EMPTY)
        with serving((*STREAMLIT, "empty.py"), folder=Path(folder)) as empty:
            timers = {"an empty Streamlit page": partial(time_loading, browser, empty.url, "h1")}
            timers |= {link: partial(time_loading, browser, server.url + link, ready) for link, ready in READY.items()}
            report("With an empty browser cache, until the main picture is painted", timers, 3)


if __name__ == "__main__":
    run_parts({"change": change, "cold": cold}, __doc__)

"""How soon a page opens, a change repaints and a step shows, beside the first release.

usage: python -m benchmarks.pages [served | change | step | cold]
"""

import asyncio
import itertools
import statistics
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, ViewportSize

from benchmarks.baseline import first_release, report, run_parts, time_a_click
from benchmarks.player import CROWDED
from scripts.browsing import STREAMLIT, Server, chromium, serving, settle
from scripts.viewer import viewer

LAPTOP: ViewportSize = {"width": 1366, "height": 768}
EMPTY = 'import streamlit as st\nst.container(key="header").title("Empty")\n'
# What is drawn last on each page, as a selector in the page or in a view's shadow root.
READY = {
    "/": ".stage",
    "/?library=tf.data": ".stage",
    "/?library=torch": ".stage",
    "/layout": ".board",
    "/shuffle": ".role-mark path, .plot path",
    "/feeding": ".charts",
    "/check": "textarea",
    "/lessons": ".track",
}
# Notes when that is first painted, and adds up the jumps of the layout as the browser scores them.
_WATCH_LOADING = """
const SEEN = { opacityProperty: true };
window.shift = 0;
new PerformanceObserver((list) => list.getEntries().forEach((entry) => (window.shift += entry.value)))
  .observe({ type: "layout-shift", buffered: true });
(function look() {
  const views = [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")].map((view) => view.shadowRoot);
  const found = [document, ...views].flatMap((root) => [...(root?.querySelectorAll("READY") ?? [])]);
  if (found.some((each) => each.checkVisibility(SEEN))) setTimeout(() => (window.ready = performance.now()));
  else requestAnimationFrame(look);
})();
"""
# Milliseconds from Enter in a box to the end of the first frame that shows another stage.
_TIME_A_CHANGE = """async ([box, stage]) => {
  const start = performance.now();
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (stage.isConnected);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}"""


@contextmanager
def both() -> Iterator[dict[str, Server]]:
    with first_release() as folder, serving(folder=folder) as old, serving() as new:
        yield {"the first release": old, "now": new}


def opened(browser: Browser, link: str, throttle: int = 1) -> Page:
    page = browser.new_page(viewport=LAPTOP)
    page.goto(link)
    settle(page)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": throttle})
    return page


def served() -> None:
    seeds = itertools.count(1000)

    async def changes(server: Server, count: int = 40) -> float:
        async with viewer(server, "/") as person:
            await person.run()
            process = psutil.Process(server.pid)
            before = sum(process.cpu_times()[:2])
            for _ in range(count):
                await person.change("seed", double_value=next(seeds))
            sizes[server.port] = sum(element.ByteSize() for element in person.elements)
            return 1000 * (sum(process.cpu_times()[:2]) - before) / count

    def timer(server: Server) -> float:
        return asyncio.run(changes(server))

    sizes: dict[int, int] = {}
    with both() as servers:
        timers = {name: partial(timer, server) for name, server in servers.items()}
        report("The server's processor time for a new run (target 0.5 times)", timers, 7)
        print("Sent for it:", ", ".join(f"{name} {sizes[each.port] / 1000:.0f} kB" for name, each in servers.items()))


def change() -> None:
    def changer(page: Page) -> Callable[[], float]:
        capacities = itertools.count(9)

        def timer() -> float:
            page.bring_to_front()
            box = page.get_by_role("spinbutton", name="capacity", exact=True)
            box.fill(str(next(capacities)))
            elapsed = page.evaluate(_TIME_A_CHANGE, [box.element_handle(), page.locator(".stage").element_handle()])
            settle(page)
            return float(elapsed)

        return timer

    with both() as servers, chromium() as browser:
        timers = {name: changer(opened(browser, server.url)) for name, server in servers.items()}
        report("From a changed setting to its painted stage (target 0.5 times)", timers)


def step() -> None:
    with both() as servers, chromium() as browser:
        for title, link in ("A step", "/"), ("A step on a crowded stage", CROWDED):
            pages = {name: opened(browser, server.url + link, throttle=4) for name, server in servers.items()}
            timers = {
                name: partial(time_a_click, page.get_by_role("button", name="Step forward"), page.locator(".position"))
                for name, page in pages.items()
            }
            report(f"{title}, with the processor throttled 4 times (target 0.5 times)", timers, 30)
            for page in pages.values():
                page.close()


def cold() -> None:
    def load(name: str, link: str, ready: str) -> float:
        with browser.new_context(viewport=LAPTOP) as context:
            page = context.new_page()
            page.add_init_script(_WATCH_LOADING.replace("READY", ready))
            page.goto(link)
            page.wait_for_function("window.ready")
            settle(page)
            shifts.setdefault(name, []).append(page.evaluate("window.shift"))
            return float(page.evaluate("window.ready"))

    shifts: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder, both() as servers, chromium() as browser:
        Path(folder, "empty.py").write_text(EMPTY)
        with serving((*STREAMLIT, "empty.py"), folder=Path(folder)) as empty:
            loads = {"an empty Streamlit page": (empty.url, "h1")}
            old = servers["the first release"].url
            loads |= {f"{link} in the first release": (old + link, READY[link]) for link in ("/", "/shuffle")}
            loads |= {link: (servers["now"].url + link, ready) for link, ready in READY.items()}
            timers = {name: partial(load, name, *how) for name, how in loads.items()}
            report("With an empty browser cache, until the main picture is painted (target 1.7 times)", timers, 3)
    print("Cumulative layout shift (browsers call under 0.1 good)")
    for name, scores in shifts.items():
        print(f"  {name:42}{statistics.median(scores):6.3f}")


if __name__ == "__main__":
    run_parts({"served": served, "change": change, "step": step, "cold": cold}, __doc__)

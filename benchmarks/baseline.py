"""What the pages are measured against: a page with only a button and an Altair chart, which reruns on each press."""

import argparse
import io
import statistics
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page

from scripts.browsing import ROOT, STREAMLIT, serving, settle

BARE_ALTAIR = """
import altair as alt, pandas as pd, streamlit as st
st.container(key="header").title("Bare")
st.button("Next")
st.session_state["runs"] = runs = st.session_state.get("runs", 0) + 1
bars = pd.DataFrame({"x": range(60), "y": [(x + runs) % 7 for x in range(60)]})
st.altair_chart(alt.Chart(bars, title=f"Run {runs}").mark_bar().encode(x="x", y="y"))
"""
# Milliseconds from a click to the end of the first frame in which the text or the chart under `watched` is new.
_TIME_A_CLICK = """async ([button, watched, chart]) => {
  const paths = () => [...watched.querySelectorAll(".role-mark path, .plot path")];
  const marks = () => paths().map((path) => path.getAttribute("d")).join();
  const look = chart ? marks : () => watched.textContent;
  const before = look(), start = performance.now();
  button.click();
  do await new Promise(requestAnimationFrame);
  while (!look() || look() === before);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}"""


@contextmanager
def first_release() -> Iterator[Path]:
    """Unpack the first released commit, to measure beside it. This needs a clone with its history."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", "--format=zip", "de5e44b"], cwd=ROOT)
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        yield Path(folder)


@contextmanager
def bare_page(browser: Browser, tuned: bool = False) -> Iterator[Page]:
    """Serve it with Streamlit's default settings or, if `tuned`, with this app's."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "bare.py")
        script.write_text(BARE_ALTAIR)
        with (
            serving((*STREAMLIT, str(script)), folder=ROOT if tuned else Path(folder)) as server,
            browser.new_page() as page,
        ):
            page.goto(server.url)
            settle(page)
            yield page


def time_a_click(button: Locator, watched: Locator, chart: bool = False) -> float:
    button.page.bring_to_front()
    elapsed = button.page.evaluate(_TIME_A_CLICK, [button.element_handle(), watched.element_handle(), chart])
    settle(button.page)
    return float(elapsed)


def time_the_baseline(bare: Page) -> float:
    return time_a_click(bare.get_by_role("button", name="Next"), bare.get_by_test_id("stMain"), chart=True)


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def medians(timers: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """Time each in turn, so that all meet the same load. A first round warms up."""
    times = [[timer() for timer in timers.values()] for _ in range(rounds + 1)]
    return {name: statistics.median(row[column] for row in times[1:]) for column, name in enumerate(timers)}


def report(title: str, timers: Mapping[str, Callable[[], float]], rounds: int = 15) -> None:
    """Print each timer's median beside that of the first."""
    found = medians(timers, rounds)
    print(f"{title}, median of {rounds}")
    for name, median in found.items():
        print(f"  {name:42}{median:6.0f} ms{median / next(iter(found.values())):6.2f} times")


def run_parts(parts: Mapping[str, Callable[[], None]], description: str | None) -> None:
    """Run the part of a benchmark that the command line names, or all of them."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="?", choices=parts)
    chosen = parser.parse_args().part
    for name, run in parts.items():
        if chosen in (None, name):
            run()

"""What the pages are measured against: a page with only a button and an Altair chart, which reruns on each press."""

import tempfile
from collections.abc import Iterator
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

"""Is stepping instant? Run: python -m benchmarks.player

The player beside a plain stepper that reruns on the server for each press, in the same Chromium.
"""

import statistics
from collections.abc import Callable
from functools import partial

from playwright.sync_api import Page

from benchmarks.bare_page import bare_page, time_a_click, time_the_baseline
from benchmarks.timing import report
from scripts.browsing import chromium, serving, settle

PRESSES = 40
CROWDED = "/?capacity=100&min_after_dequeue=60&batch_size=10&num_epochs=none&step=400"
LONG = "/?capacity=100&min_after_dequeue=60&batch_size=10&num_epochs=none&max_batches=300"

_FRAME_GAPS = """async (seconds) => {
  const gaps = [], start = await new Promise(requestAnimationFrame);
  for (let last = start; last - start < 1000 * seconds; last += gaps.at(-1)) {
    gaps.push((await new Promise(requestAnimationFrame)) - last);
  }
  return gaps;
}"""
_SEEK = """async (scrub, steps) => {
  const times = [];
  for (const step of steps) {
    await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    const start = performance.now();
    scrub.value = step;
    scrub.dispatchEvent(new Event("input"));
    times.push(performance.now() - start);
  }
  return times;
}"""


def frame_rate(page: Page) -> float:
    return 1000 / statistics.mean(map(float, page.evaluate(_FRAME_GAPS, 5)))


def a_step(page: Page) -> Callable[[], float]:
    return partial(time_a_click, page.get_by_role("button", name="Step forward"), page.locator(".position"))


def stepping(page: Page, bare: Page, tuned: Page, url: str) -> None:
    sent: list[object] = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(url + "/?library=queues")
    settle(page)
    page.on("request", lambda request: sent.append(request) if request.url.startswith("http") else None)
    sent.clear()
    timers: dict[str, Callable[[], float]] = {"the player": a_step(page), "a rerun": partial(time_the_baseline, bare)}
    timers["a rerun with this app's server settings"] = partial(time_the_baseline, tuned)
    report("From a press to its painted step (target: a rerun takes 10 times as long)", timers, PRESSES)
    print(f"Messages to the server while stepping: {len(sent)} (target 0)")


def playback(page: Page, url: str) -> float:
    """Return the length of the display's frame."""
    page.goto(url + CROWDED)
    settle(page)
    display = frame_rate(page)
    for speed in "1", "4", "16":
        page.get_by_label("Speed").select_option(speed)
        records = page.locator(".stage .tile").count()
        page.get_by_role("button", name="Play").click()
        rate = frame_rate(page)
        page.get_by_role("button", name="Pause").click()
        print(f"Playing at {speed}x with {records} records: {rate:.1f} frames a second, {rate / display:.2f} of idle")
    return 1000 / display


def seeking(page: Page, url: str, frame: float) -> None:
    page.goto(url + LONG)
    settle(page)
    scrub = page.get_by_role("slider", name="Step")
    last = int(scrub.get_attribute("max") or 0)
    # Far jumps both ways, and single steps back from the end, which replay the most.
    steps = [7919 * count % last for count in range(1, 100)] + list(range(last, last - 20, -1))
    times = scrub.evaluate(_SEEK, steps)
    median, high, worst = statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times)
    print(f"A seek among {last:,} steps, in ms and in frames (target: under 1)")
    for name, time in ("median", median), ("95th percentile", high), ("worst", worst):
        print(f"  {name:16}{time:6.1f}{time / frame:6.2f}")


def main() -> None:
    with serving() as app, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        with bare_page(browser) as bare, bare_page(browser, tuned=True) as tuned:
            stepping(page, bare, tuned, app.url)
        seeking(page, app.url, playback(page, app.url))


if __name__ == "__main__":
    main()

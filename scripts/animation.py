"""Film the stage for the README: python -m scripts.animation"""

import io
from collections.abc import Iterator

from PIL import Image
from playwright.sync_api import Page

from scripts.browsing import ROOT, chromium, serving, settle

OUTPUT = ROOT / "docs/stage.gif"
# Each scene's link, and how many steps it plays. Each ends as a batch is delivered.
SCENES = (
    ("/?library=queues&step=23", 13),
    ("/?library=tf.data&step=9", 10),
    ("/?library=torch&preset=unsplit&step=3", 9),
)
MOMENTS = (0.2, 0.35, 0.5, 0.7)  # of a flight
FRAME_MS, REST_MS, LAST_REST_MS = 60, 420, 1600

# Frames are taken with the flights held still, so the film is the same on a slow machine.
_STEP = """async (button) => {
  button.click();
  await null;
  window.flights = button.getRootNode().getAnimations();
  for (const flight of flights) flight.pause();
}"""
_SEEK = "(share) => flights.forEach((flight) => (flight.currentTime = share * flight.effect.getTiming().duration))"


def film(page: Page, steps: int) -> Iterator[tuple[Image.Image, int]]:
    def frame() -> Image.Image:
        return Image.open(io.BytesIO(page.screenshot(clip={"x": 16, "y": 128, "width": 1248, "height": 600})))

    yield frame(), REST_MS
    for step in range(1, steps + 1):
        page.get_by_role("button", name="Step forward").evaluate(_STEP)
        for share in MOMENTS if page.evaluate("flights.length") else ():
            page.evaluate(_SEEK, share)
            yield frame(), FRAME_MS
        page.evaluate("flights.forEach((flight) => flight.finish())")
        yield frame(), LAST_REST_MS if step == steps else REST_MS


def main() -> None:
    frames: list[Image.Image] = []
    durations = []
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 760})
        for link, steps in SCENES:
            page.goto(server.url + link)
            settle(page)
            scene = list(film(page, steps))
            # With one palette for a scene, a frame stores only what has moved.
            palette = scene[len(scene) // 2][0].convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
            frames += [image.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE) for image, _ in scene]
            durations += [duration for _, duration in scene]
    frames[0].save(OUTPUT, save_all=True, append_images=frames[1:], duration=durations, loop=0, optimize=True)
    print(f"{OUTPUT}: {sum(durations) / 1000:.0f} s, {OUTPUT.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()

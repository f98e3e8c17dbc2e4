"""Take screenshots: python -m scripts.screenshot FOLDER '/?step=40' '/shuffle?lang=zh' --size 390x844 --dark"""

import argparse
from pathlib import Path

from scripts.browsing import chromium, serving, settle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("links", nargs="+")
    parser.add_argument("--size", default="1366x768", help="a tall size shows the whole page")
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    width, height = map(int, options.size.split("x"))
    with serving() as server, chromium() as browser:
        page = browser.new_page(
            viewport={"width": width, "height": height}, color_scheme="dark" if options.dark else "light"
        )
        page.on("pageerror", lambda error: print("error in the page:", error))
        for number, link in enumerate(options.links):
            page.goto(server.url + link)
            settle(page)
            path = options.folder / f"{options.size}{'-dark' * options.dark}-{number}.png"
            page.screenshot(path=path)
            print(path)


if __name__ == "__main__":
    main()

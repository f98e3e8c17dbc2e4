"""A lecture hall on one server, beside the first release. Every case has a new server, and a bound on its time.

usage: python -m benchmarks.classroom [CASE ...] [--only-now]
"""

import argparse
import asyncio
import resource
from collections.abc import Awaitable, Callable
from pathlib import Path

from benchmarks import crowds
from benchmarks.baseline import first_release
from scripts.browsing import ROOT, STREAMLIT, Server, serving

Case = Callable[[Server], Awaitable[crowds.Figures]]

CASES: dict[str, Case] = {
    case.__name__: case
    for case in (
        crowds.lecture,
        crowds.few_open_files,
        crowds.largest_run,
        crowds.every_page,
        crowds.imagenet,
        crowds.uploads,
        crowds.odd_requests,
    )
}
TIME_LIMIT = 120  # seconds for each


def play(case: Case, checkout: Path) -> crowds.Figures:
    open_files = 256 if case is crowds.few_open_files else 4096
    # A viewer who has left is given up after a second, and not after two minutes, so that there is no need to wait.
    command = (*STREAMLIT, "app.py", "--server.disconnectedSessionTTL=1")
    with serving(
        ("sh", "-c", f'ulimit -Sn {open_files}; exec "$@" 2>/dev/null', "sh", *command), folder=checkout
    ) as server:
        return asyncio.run(asyncio.wait_for(case(server), TIME_LIMIT))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--only-now", action="store_true", help="leave out the first release")
    options = parser.parse_args()
    if unknown := set(options.cases) - CASES.keys():
        parser.error(f"no such case: {', '.join(unknown)}")
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    print("| | Now | First release |\n|---|---|---|")
    with first_release() as released:
        for name in options.cases or CASES:
            now = play(CASES[name], ROOT)
            then = {} if options.only_now else play(CASES[name], released)
            for place, (what, figure) in enumerate(now.items()):
                print(f"| {what if place else f'**{what}**'} | {figure} | {then.get(what, '')} |", flush=True)


if __name__ == "__main__":
    main()

"""A lecture hall on one server. Every case has a new server, and a bound on its time.

usage: python -m benchmarks.classroom [lecture | largest_run | every_page | uploads]
"""

import asyncio
import resource
from collections.abc import Awaitable, Callable
from functools import partial

from benchmarks import crowds
from benchmarks.timing import run_parts
from scripts.browsing import STREAMLIT, Server, serving

CASES = (crowds.lecture, crowds.largest_run, crowds.every_page, crowds.uploads)
TIME_LIMIT = 120  # seconds for each


def play(case: Callable[[Server], Awaitable[crowds.Figures]]) -> None:
    # A viewer who has left is given up after a second, and not after two minutes, so that there is no need to wait.
    with serving((*STREAMLIT, "app.py", "--server.disconnectedSessionTTL=1")) as server:
        for what, figure in asyncio.run(asyncio.wait_for(case(server), TIME_LIMIT)).items():
            print(f"{what}: {figure}", flush=True)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    run_parts({case.__name__: partial(play, case) for case in CASES}, __doc__)

"""Times things in turn, so that a figure is a ratio within one run."""

import argparse
import statistics
import time
from collections.abc import Callable, Mapping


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

"""The lab's jobs, whose results all viewers share."""

from collections.abc import Callable
from typing import TypeVar

from pipeline_sim.core.loader import Loader
from pipeline_sim.core.pausing import pause
from pipeline_sim.shuffle import Dataset
from pipeline_sim.shuffle.sweeps import Progress
from pipeline_sim.web import results

T = TypeVar("T")

LARGE = 300_000  # records delivered
_RECORDS_FOR_A_FILE = 20  # opening one takes about as long as moving these


def is_large(data: Dataset, loader: Loader) -> bool:
    return (data.records + _RECORDS_FOR_A_FILE * len(data.files)) * loader.epochs > LARGE


def shared(job: Callable[..., T], data: Dataset, loader: Loader, *arguments: object, progress: Progress) -> T:
    """Return `job(data, loader, *arguments, progress=...)`: a small table, since orders are not kept."""

    def work() -> T:
        pause(heavy=is_large(data, loader))
        return job(data, loader, *arguments, progress=progress)

    return results.kept((job, repr((data, loader, arguments))), work)

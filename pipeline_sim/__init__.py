"""See how a training input pipeline works, in TensorFlow's exact order."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipeline_sim.auditing.watching import audit

__all__ = ["audit"]


def __getattr__(name: str) -> Any:
    """Import `audit` when it is first used, so that the other commands don't wait for pandas."""
    if name != "audit":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from pipeline_sim.auditing.watching import audit

    return audit

"""Figures as a person would say them: about three digits, in a unit that suits."""

from pipeline_sim.core.words import t


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def percent(share: float) -> str:
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def time_unit(ms: float) -> tuple[int, str]:
    """Return the milliseconds in the unit that suits this time, and the unit's name."""
    if ms < 1000:
        return 1, t("ms")
    if ms < 600_000:
        return 1000, t("s")
    return (60_000, t("min")) if ms < 36_000_000 else (3_600_000, t("h"))


def duration(ms: float) -> str:
    size, name = time_unit(ms)
    return f"{number(ms / size)}\u00a0{name}"


def memory(size: float) -> str:
    units = ("B", "kB", "MB", "GB", "TB")
    power = sum(size >= 1000**power for power in range(1, len(units)))
    return f"{number(size / 1000**power)}\u00a0{units[power]}"

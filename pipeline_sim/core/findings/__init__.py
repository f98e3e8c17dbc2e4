"""What went wrong, measured on what was delivered. It knows no library, so a simulation and a real log fare alike."""

from pipeline_sim.core.findings.checks import Finding, Kind, find
from pipeline_sim.core.findings.deliveries import Delivered, Deliveries
from pipeline_sim.core.findings.wording import all_clear, describe

__all__ = ["Delivered", "Deliveries", "Finding", "Kind", "all_clear", "describe", "find"]

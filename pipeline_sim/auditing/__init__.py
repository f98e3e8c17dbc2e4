"""The findings and the grade, for a real loader or its log. It imports neither Streamlit nor any framework."""

from pipeline_sim.auditing.log_file import read_logs
from pipeline_sim.auditing.report import Report
from pipeline_sim.auditing.watching import audit

__all__ = ["Report", "audit", "read_logs"]

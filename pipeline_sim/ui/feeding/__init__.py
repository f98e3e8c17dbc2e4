"""The feeding page. Other pages can draw its comparison for a set-up of their own."""

from pipeline_sim.ui.feeding.comparison import show_comparison, show_margins

__all__ = ["show_comparison", "show_margins"]

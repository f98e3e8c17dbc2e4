"""TensorFlow's queue pipeline in plain Python. Read `threads`, `queues`, `readers`, `runners`, then `simulation`."""

from pipeline_sim.engine.simulation import simulate
from pipeline_sim.engine.trace import Batch, Counters, Trace

__all__ = ["Batch", "Counters", "Trace", "simulate"]

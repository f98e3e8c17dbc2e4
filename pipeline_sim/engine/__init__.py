"""TensorFlow's queue pipeline in plain Python. Read `threads`, `queues`, `readers`, `runners`, then `simulation`."""

from pipeline_sim.engine.queues.simulation import simulate
from pipeline_sim.engine.queues.trace import Batch, Counters, Trace

__all__ = ["Batch", "Counters", "Trace", "simulate"]

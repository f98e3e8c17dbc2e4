"""What a lesson can run: one bench for each of the app's other pages."""

from pipeline_sim.lessons.benches.base import Bench
from pipeline_sim.lessons.benches.feeding import FEEDING
from pipeline_sim.lessons.benches.layout import LAYOUT
from pipeline_sim.lessons.benches.pipeline import PIPELINE
from pipeline_sim.lessons.benches.shuffle import SHUFFLE

BENCHES: dict[str, Bench] = {bench.name: bench for bench in (PIPELINE, SHUFFLE, LAYOUT, FEEDING)}

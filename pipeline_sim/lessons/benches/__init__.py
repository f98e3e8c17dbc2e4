"""What a lesson can run: a bench for each of the app's stages and other pages."""

from pipeline_sim.lessons.benches.base import Bench
from pipeline_sim.lessons.benches.feeding import FEEDING
from pipeline_sim.lessons.benches.layout import LAYOUT
from pipeline_sim.lessons.benches.pipeline import PIPELINE
from pipeline_sim.lessons.benches.shuffle import SHUFFLE
from pipeline_sim.lessons.benches.tf_data import TF_DATA
from pipeline_sim.lessons.benches.torch import TORCH

BENCHES: dict[str, Bench] = {bench.name: bench for bench in (PIPELINE, TF_DATA, TORCH, SHUFFLE, LAYOUT, FEEDING)}
STAGES = (PIPELINE, TF_DATA, TORCH)  # their results have a `scenario`

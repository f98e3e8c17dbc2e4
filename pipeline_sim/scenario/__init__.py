"""What to simulate: a frozen, validated description for each library."""

from pipeline_sim.errors import ImpossibleSettings
from pipeline_sim.fields import Choice
from pipeline_sim.scenario.queues import QueueScenario
from pipeline_sim.scenario.tf_data import ChainScenario
from pipeline_sim.scenario.torch import TorchScenario
from pipeline_sim.words import Text

AnyScenario = QueueScenario | ChainScenario | TorchScenario
Scenario = QueueScenario  # its name in the first release

LIBRARY = Choice(
    "library",
    "queues",
    {"queues": Text("Queues (TensorFlow 1)"), "tf.data": "tf.data", "torch": "PyTorch"},
    label=Text("Library"),
)

__all__ = [
    "LIBRARY",
    "AnyScenario",
    "ChainScenario",
    "ImpossibleSettings",
    "QueueScenario",
    "Scenario",
    "TorchScenario",
]

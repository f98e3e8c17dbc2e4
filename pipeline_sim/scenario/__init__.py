"""What to simulate: a frozen, validated description for each library."""

from pipeline_sim.scenario.queues import QueueScenario

Scenario = QueueScenario  # its name in the first release

__all__ = ["QueueScenario", "Scenario"]

"""Each loader as the scenario that the stage and the lab run."""

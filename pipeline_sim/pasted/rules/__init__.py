"""Each library's rules, by the name of their entry in the catalogue of mistakes."""

from pipeline_sim.core.mistakes.entry import QUEUES, TF_DATA, TORCH
from pipeline_sim.pasted.rules import queues, tf_labels, tf_order, tf_splits, torch_order, torch_sharding, torch_splits

RULES = {
    QUEUES: queues.RULES,
    TF_DATA: tf_labels.RULES | tf_splits.RULES | tf_order.RULES,
    TORCH: torch_splits.RULES | torch_sharding.RULES | torch_order.RULES,
}

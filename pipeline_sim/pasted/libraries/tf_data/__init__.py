"""tf.data's table."""

from pipeline_sim.pasted.libraries.tf_data.dataset import PastedDataset, TensorFlowState, WrittenOp
from pipeline_sim.pasted.libraries.tf_data.keras import adopt, watch
from pipeline_sim.pasted.libraries.tf_data.sources import CALLS, file_names

__all__ = ["CALLS", "PastedDataset", "TensorFlowState", "WrittenOp", "adopt", "file_names", "watch"]

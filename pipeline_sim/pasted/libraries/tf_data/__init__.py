"""tf.data's table."""

from pipeline_sim.pasted.libraries.tf_data import keras, sources
from pipeline_sim.pasted.libraries.tf_data.dataset import PastedDataset, TensorFlowState, WrittenOp
from pipeline_sim.pasted.libraries.tf_data.keras import adopt, watch
from pipeline_sim.pasted.libraries.tf_data.sources import file_names

CALLS = {**sources.CALLS, **keras.CALLS}

__all__ = ["CALLS", "PastedDataset", "TensorFlowState", "WrittenOp", "adopt", "file_names", "watch"]

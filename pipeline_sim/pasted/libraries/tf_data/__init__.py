"""tf.data's table."""

from pipeline_sim.pasted.libraries.tf_data.dataset import Dataset, Link, Process
from pipeline_sim.pasted.libraries.tf_data.keras import adopt, watch
from pipeline_sim.pasted.libraries.tf_data.sources import CALLS, file_names

__all__ = ["CALLS", "Dataset", "Link", "Process", "adopt", "file_names", "watch"]

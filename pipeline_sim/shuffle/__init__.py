"""The order in which loaders deliver records, at real size, and how well it is mixed.

>>> data = Dataset.described(records=5000, files=10, classes=10, arrangement="sorted")
>>> run(data, TfData(buffer_size=100, batch_size=50)).measures.grade
'poorly'
>>> advise(data, TfData(batch_size=50), budget=5_000_000).more_readers.loader.cycle_length
10
"""

from pipeline_sim.libraries.hugging_face import HuggingFace
from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.libraries.tf_data.chain_loader import TfChain
from pipeline_sim.libraries.tf_data.loader import TfData
from pipeline_sim.libraries.torch.loader import Torch
from pipeline_sim.libraries.webdataset import WebDataset
from pipeline_sim.shuffle.advisor import advise
from pipeline_sim.shuffle.lab_data import Dataset
from pipeline_sim.shuffle.measures import run

__all__ = ["Dataset", "HuggingFace", "Queue", "TfChain", "TfData", "Torch", "WebDataset", "advise", "run"]

"""The short sequences into which the contents are grouped, in the order shown."""

from typing import NamedTuple

from pipeline_sim.core.words import Text


class Track(NamedTuple):
    title: Text | str
    about: Text


OTHER = "more"
TRACKS = {
    "torch": Track("PyTorch", Text("DataLoader and tensors. You need only Python.")),
    "tf.data": Track("tf.data", Text("TensorFlow today. You need only Python.")),
    "queues": Track(
        Text("Queues: the parts"), Text("TensorFlow 1, where every part is in view. You need only Python.")
    ),
    "mixing": Track(Text("Queues: mixing"), Text("Shuffling, threads and epochs. Do the parts first.")),
    "practice": Track(Text("Queues: in practice"), Text("Bytes, speed, failures, and what came next.")),
    "torch-practice": Track(
        Text("PyTorch: in practice"), Text("Rare classes, checkpoints and colours. Do the PyTorch track first.")
    ),
    OTHER: Track(Text("More lessons"), Text("Added by your teacher.")),
}

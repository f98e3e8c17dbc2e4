"""A few things to paste. Links name them."""

from pipeline_sim.core.words import Text

_TORCH = """\
import torch
from torch.utils.data import DataLoader, IterableDataset

class Numbers(IterableDataset):
    def __iter__(self):
        yield from range(8)

loader = DataLoader(Numbers(), batch_size=2, num_workers=2)
for batch in loader:
    print(batch)
"""
_TF_DATA = """\
import tensorflow as tf

data = tf.data.Dataset.range(12).shuffle(12, seed=1)
val_ds = data.take(4).batch(4)
train_ds = data.skip(4).batch(4)

for epoch in range(2):
    for batch in train_ds:
        print(batch)
    for batch in val_ds:
        print(batch)
"""
_QUEUES = """\
import tensorflow.compat.v1 as tf
tf.disable_v2_behavior()

image, label = tf.train.slice_input_producer(
    [tf.range(12), tf.range(12)], shuffle=False, capacity=4)
images, labels = tf.train.batch([image, label], 3, capacity=4)

with tf.Session() as sess:
    coord = tf.train.Coordinator()
    threads = tf.train.start_queue_runners(sess, coord)
    for step in range(2):
        x = sess.run(images)
        y = sess.run(labels)
        print(x, y)
    coord.request_stop()
    coord.join(threads)
"""
_ERROR = """\
Traceback (most recent call last):
  File "train.py", line 12, in <module>
    image = torch.tensor(record).view(3, 32, 32)
RuntimeError: shape '[3, 32, 32]' is invalid for input of size 3073
"""

EXAMPLES: dict[str, tuple[Text | str, str]] = {
    "torch": ("PyTorch", _TORCH),
    "tf_data": ("tf.data", _TF_DATA),
    "queues": (Text("Queues (TensorFlow 1)"), _QUEUES),
    "error": (Text("An error"), _ERROR),
}

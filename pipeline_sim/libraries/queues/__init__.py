"""TensorFlow 1: the filename queue, readers and the example queue."""

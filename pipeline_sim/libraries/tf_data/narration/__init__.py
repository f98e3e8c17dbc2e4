"""A tf.data chain's story."""

"""tf.data: a chain of ops."""

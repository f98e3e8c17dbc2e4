"""tf.data. Read `generators`, which has one for each op, then `datasets` and `simulation`."""

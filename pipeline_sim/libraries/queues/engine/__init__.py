"""TensorFlow 1's queue pipeline. Read `blocking`, `readers`, `runners`, then `simulation`."""

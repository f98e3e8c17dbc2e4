"""The queue pipeline's story."""

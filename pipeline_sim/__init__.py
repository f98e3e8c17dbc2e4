"""See how a training input pipeline works, in TensorFlow's exact order."""

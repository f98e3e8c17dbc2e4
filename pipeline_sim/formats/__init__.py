"""File formats, read as TensorFlow's readers read them."""

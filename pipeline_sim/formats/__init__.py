"""Users' files. Those that TensorFlow has a reader for are read as it reads them."""

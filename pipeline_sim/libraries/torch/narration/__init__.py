"""A PyTorch DataLoader's story."""

"""PyTorch: a dataset, a sampler and a DataLoader, on one rank or several."""

"""PyTorch's DataLoader. Read `samplers` and `datasets`, then `loader` and `simulation`."""

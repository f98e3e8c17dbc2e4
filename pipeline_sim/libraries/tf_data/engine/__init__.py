"""Runs a chain. Each op's own rule is in `ops/`; here is what they share, and the loops over them."""

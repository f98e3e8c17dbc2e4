"""Pasted code and pasted errors: what they mean for the input pipeline. Nothing here ever runs a paste."""

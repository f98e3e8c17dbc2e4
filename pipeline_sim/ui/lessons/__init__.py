"""The page /lessons."""

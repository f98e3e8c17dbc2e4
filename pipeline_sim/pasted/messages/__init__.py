"""From a pasted error, log or complaint to its cause."""

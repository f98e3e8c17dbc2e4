"""The page that checks pasted code, a pasted error or a log."""

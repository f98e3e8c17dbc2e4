"""A log: a CSV with a row for each record delivered, in order."""

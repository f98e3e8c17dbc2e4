"""Finds the calls and loops in a script, and the values that reach them."""

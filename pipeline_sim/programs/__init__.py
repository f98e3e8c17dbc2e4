"""A description as the code that someone would write. The stage, its download and the lab all show this code."""

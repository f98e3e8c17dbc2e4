"""What each library's calls mean: one table a library, from a call's full name to its stand-in."""

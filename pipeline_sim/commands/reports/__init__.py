"""What `run` prints for each library: `result` for --json, and `table` for people. Long lists come as iterators."""

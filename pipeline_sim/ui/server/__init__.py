"""What lets many viewers share one process: turns at heavy work, and one budget for memory."""

"""What every library is built from. It needs NumPy alone, and names no library."""

"""What went wrong, measured on what was delivered. It knows no library, so a simulation and a real log fare alike."""

"""A run of any library, with its records filled in, as the player is sent it."""

"""One package for each library that the stage shows, listed in `registry`. They need NumPy alone."""

"""Every example and lesson as a static site."""

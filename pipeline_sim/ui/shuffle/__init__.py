"""The shuffle lab's page."""

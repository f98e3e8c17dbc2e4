"""What the browser gets for a lesson."""

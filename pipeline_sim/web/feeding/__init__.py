"""What the browser gets for the feeding page."""

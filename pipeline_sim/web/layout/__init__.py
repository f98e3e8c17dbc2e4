"""What the browser gets for the layout page."""

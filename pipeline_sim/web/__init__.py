"""What the browser gets: the player, offline pages and the static site. Nothing here needs Streamlit."""

"""Widgets, charts and the player. Only this package, `app.py` and `pages/` use Streamlit."""

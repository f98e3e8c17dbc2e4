"""The findings and the grade, for a real loader or its log. It imports neither Streamlit nor any framework."""

"""What every Altair chart shares."""

from typing import Any

import streamlit as st


def show(chart: Any) -> None:
    """Draw a chart as wide as its container."""
    # Vega's menu leads to an outside editor, and the app makes no outside request.
    st.altair_chart(chart.properties(usermeta={"embedOptions": {"actions": False}}), width="stretch")

"""A run's table, settings and fit. Nothing here needs Streamlit, so the command line shares it."""

"""Interactive explorers for Jupyter, built on ipywidgets."""

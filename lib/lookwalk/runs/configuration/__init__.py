"""What is to be run: the notebooks, their parameters, and the study that sets them."""

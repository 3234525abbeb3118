"""Run a grid of parameter values, and gather its results into tidy tables."""

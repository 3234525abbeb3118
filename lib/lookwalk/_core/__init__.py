"""Numerical tools that know nothing of people: rotations, signals, least squares and seeds."""

"""A building's dimensions and entrances."""

"""Pictures and films of planned motion."""

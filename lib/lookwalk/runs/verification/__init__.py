"""Run a stored run again, from its own files and trusted code, and say what differs."""

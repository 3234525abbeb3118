"""Readers of motion-capture files."""

__all__: list[str] = []

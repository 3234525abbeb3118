"""From markers to a motion of the skeleton."""

__all__: list[str] = []

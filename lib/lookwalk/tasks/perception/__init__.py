"""Where a planned person looks."""

from lookwalk.tasks.perception.habits import Looking
from lookwalk.tasks.perception.looking import look_around, watch_signs

__all__ = ["Looking", "look_around", "watch_signs"]

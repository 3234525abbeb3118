"""From head trackers' exports to recordings."""

from lookwalk.head.io.describe import describe_export
from lookwalk.head.io.hints import SECONDS_PER, Hints
from lookwalk.head.io.recordings import read_recordings

__all__ = ["SECONDS_PER", "Hints", "describe_export", "read_recordings"]

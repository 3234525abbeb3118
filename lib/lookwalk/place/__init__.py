"""Scenes and buildings, where a body can walk in them, and routes."""

from lookwalk.place.additions import add_to_scene
from lookwalk.place.describe import describe_scene
from lookwalk.place.entrances import find_entrances
from lookwalk.place.files import build_scene, load_scene
from lookwalk.place.rules import check_dimensions
from lookwalk.place.scene import Scene

__all__ = [
    "Scene",
    "add_to_scene",
    "build_scene",
    "check_dimensions",
    "describe_scene",
    "find_entrances",
    "load_scene",
]

"""Scenes, where a body can walk in them, and routes."""

from lookwalk.place.files import build_scene, load_scene
from lookwalk.place.routes import Route, find_route
from lookwalk.place.scene import Scene
from lookwalk.place.walkable import Clearance, Walkable, find_walkable

__all__ = [
    "Clearance",
    "Route",
    "Scene",
    "Walkable",
    "build_scene",
    "find_route",
    "find_walkable",
    "load_scene",
]

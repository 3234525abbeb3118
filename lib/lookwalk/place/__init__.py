"""Scenes and buildings, where a body can walk in them, and routes."""

from lookwalk.place.audit.describe import describe_scene
from lookwalk.place.audit.entrances import find_entrances
from lookwalk.place.audit.rules import check_dimensions
from lookwalk.place.doors import DEFAULT_HANDLE_HEIGHT_M, Door, doors_crossed
from lookwalk.place.io.additions import add_to_scene
from lookwalk.place.io.files import SCENE_SUFFIXES, build_scene, load_scene
from lookwalk.place.scene import Bystander, Place, Scene, Sign, describe_place, guid_of, short_name
from lookwalk.place.sight import (
    SHORT_M,
    UNOCCLUDED,
    conversation_partners,
    legible_distance_m,
    occlusion_test,
    sign_height_m,
)
from lookwalk.place.spaces import free_radius, widest_circle

__all__ = [
    "Scene",
    "add_to_scene",
    "build_scene",
    "check_dimensions",
    "describe_scene",
    "find_entrances",
    "load_scene",
]

# For the rest of the library. These may change in any release.
__all__ += [
    "DEFAULT_HANDLE_HEIGHT_M",
    "SCENE_SUFFIXES",
    "SHORT_M",
    "UNOCCLUDED",
    "Bystander",
    "Door",
    "Place",
    "Sign",
    "conversation_partners",
    "describe_place",
    "doors_crossed",
    "free_radius",
    "guid_of",
    "legible_distance_m",
    "occlusion_test",
    "short_name",
    "sign_height_m",
    "widest_circle",
]

"""Who carries out a task: a body, its mobility aid and its capacities, and persona files."""

from lookwalk.tasks.people.capacity import Capacity, first_rom_violation, joint_ranges
from lookwalk.tasks.people.person import NATURAL_SPEED_PER_HEIGHT, SEAT_HEIGHT_M, Person
from lookwalk.tasks.people.personas import (
    PERSONAS,
    describe_persona,
    load_persona,
    load_personas,
    make_person,
    persona_traits,
)

__all__ = [
    "NATURAL_SPEED_PER_HEIGHT",
    "PERSONAS",
    "SEAT_HEIGHT_M",
    "Capacity",
    "Person",
    "describe_persona",
    "first_rom_violation",
    "joint_ranges",
    "load_persona",
    "load_personas",
    "make_person",
    "persona_traits",
]

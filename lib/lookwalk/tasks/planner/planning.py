"""From a list of steps to a motion, its contacts and the forces on its hands."""

import inspect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, get_type_hints

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core.rotations import Z
from lookwalk.body import SIDES, Contact, contact_table, joint_angles, make_forces
from lookwalk.errors import InputError, require_choice, require_range
from lookwalk.place import Place, Scene
from lookwalk.place.navigation import (
    Route,
    WalkableSurface,
    find_route,
    standing_point,
    walkable_surface,
)
from lookwalk.tasks.gait import StandingPlace, heading_axes
from lookwalk.tasks.limb_ik import knuckles
from lookwalk.tasks.movements import DOOR_OPEN_RAD, reset, stooped
from lookwalk.tasks.people import Person, first_rom_violation
from lookwalk.tasks.planner.steps import STEPS, Actor, Phases, come_to_rest
from lookwalk.tasks.planner.timeline import Slot, check_phase, join_phases
from lookwalk.tasks.pose import Posture

FIST_DEG = 75.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Plan:
    """`motion` also has finger_flexion and door_angle. `forces` are those on the hands."""

    scene: Scene
    person: Person
    skeleton: xr.Dataset
    motion: xr.Dataset
    forces: xr.Dataset
    contacts: pd.DataFrame
    footsteps: pd.DataFrame
    gaits: pd.DataFrame
    routes: tuple[Route, ...]

    def during(self, *gaits: str, segment: str = "") -> np.ndarray:
        """By frame: whether one of these gaits runs, and moves this segment."""
        time_s, table = self.motion["time"].to_numpy()[:, None], self.gaits
        spans = table[table["gait"].isin(gaits) & table["segments"].str.contains(segment)]
        starts, ends = (spans[x].to_numpy() for x in ("start_s", "end_s"))
        return ((time_s >= starts) & (time_s <= ends)).any(axis=1)


def plan(
    scene: Scene,
    steps: Sequence[Mapping[str, Any]],
    *,
    start: Place,
    heading_deg: float | None = None,
    person: Person | None = None,
    time_step_s: float = 0.01,
) -> Plan:
    """Carry out steps such as {"go_to": "kitchen"}, from the neutral pose and back to it.

    With no `heading_deg`, the person starts facing the way of the first step, if it is a walk.
    """
    person = person or Person()
    surface = walkable_surface(scene, person.clearance())
    made = carry_out(surface, person, steps, start, heading_deg, time_step_s)
    if strain := first_rom_violation(joint_angles(made.motion), person.capacity):
        step_name = made.gaits["step"][made.gaits["end_s"] >= strain[0] - 1e-9].iloc[0]
        where = made.motion["position"].sel(time=strain[0], segment="pelvis").to_numpy()
        raise InputError(f"{step_name}: on {surface.name_ground(where - 0.3 * Z)}, {strain[1]}.")
    return made


def carry_out(
    surface: WalkableSurface,
    person: Person,
    steps: Sequence[Mapping[str, Any]],
    start: Place,
    heading_deg: float | None,
    time_step_s: float,
    opened: Iterable[str] = (),
) -> Plan:
    """The same, with these doors open already, and whether or not the joints bend that far."""
    require_range("time_step_s", time_step_s, 0.001, 0.04)
    if isinstance(steps, str | Mapping) or not isinstance(steps, Sequence) or not steps:
        raise InputError("steps is a list of at least one step, such as [{go_to: kitchen}].")
    scene, skeleton = surface.scene, person.skeleton()
    with _blaming("The start"):
        point = standing_point(surface, start)[0]
        heading = (
            _first_heading(surface, point, steps[0])
            if heading_deg is None
            else np.radians(heading_deg)
        )
        first = come_to_rest(surface, skeleton, person, point, float(heading))
    actor, phases = Actor(person, skeleton, surface, first, set(opened)), []
    for number, step in enumerate(steps, 1):
        with _blaming(name := _describe(number, step)):
            for phase in _break_down(actor, step):
                check_phase(phase)
                phases.append((name, phase))
    phases.append(("The end", [reset(skeleton, actor.stance)]))
    angles = {
        x: np.full(1, DOOR_OPEN_RAD * (x in opened)) for x in scene.doors if x in actor.opened
    }
    neutral = replace(stooped(skeleton, first, np.zeros(1)), doors_rad=angles)
    posture, slots = join_phases(neutral, phases, time_step_s)
    motion = _motion(skeleton, posture, scene)
    hands = np.stack([knuckles(skeleton, posture, side) for side in SIDES], axis=1)
    forces = make_forces(
        posture.time_s, [f"{x}_hand" for x in SIDES], posture.hand_force, 0 * hands, hands
    )
    footsteps = _footsteps(actor, first, slots, posture.time_s[-1])
    gaits = pd.DataFrame(
        [(x.step, x.gait.name, x.start_s, x.end_s, " ".join(x.gait.segments)) for x in slots],
        columns=["step", "gait", "start_s", "end_s", "segments"],
    )
    return Plan(
        scene=scene,
        person=person,
        skeleton=skeleton,
        motion=motion,
        forces=forces,
        contacts=_contacts(footsteps, slots),
        footsteps=footsteps.drop(columns="print"),
        gaits=gaits,
        routes=tuple(actor.routes),
    )


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise


def _describe(number: int, step: Any) -> str:
    if not isinstance(step, Mapping) or not (kinds := [name for name in step if name in STEPS]):
        return f"Step {number}"
    subject = step[kinds[0]]
    if isinstance(subject, list | tuple):
        subject = f"[{', '.join(map(str, subject))}]"
    return f"Step {number} ({kinds[0]} {subject})"


def _break_down(actor: Actor, step: Any) -> Phases:
    import pydantic

    if not isinstance(step, Mapping) or not step:
        raise InputError(f"a step is written like {{go_to: kitchen}}, not {step!r}.")
    kind = next((name for name in step if name in STEPS), next(iter(step)))
    require_choice("A step", kind, STEPS)
    _, subject, *options = inspect.signature(planner := STEPS[kind]).parameters
    values = {}
    for name, value in step.items():
        if name != kind:
            require_choice(f"An option of {kind}", name, options)
        hint = get_type_hints(planner).get(key := subject if name == kind else name)
        # A file gives all its values as text.
        if hint in (float, int, bool, str, float | None):
            try:
                strict = pydantic.ConfigDict(allow_inf_nan=False)
                value = pydantic.TypeAdapter(hint, config=strict).validate_python(value)
            except pydantic.ValidationError as error:
                raise InputError(f"{name} is {value!r}. {error.errors()[0]['msg']}.") from None
        values[key] = value
    return planner(actor, **values)


def _first_heading(surface: WalkableSurface, point: np.ndarray, step: Any) -> float:
    try:
        points = find_route(surface, point, step["go_to"]).points[:5]
    except (InputError, KeyError, TypeError):
        return 0.0  # the step itself reports what is wrong
    return float(np.arctan2(*(points[-1] - points[0])[1::-1]))


def _motion(skeleton: xr.Dataset, posture: Posture, scene: Scene) -> xr.Dataset:
    doors = [posture.doors_rad.get(name, 0 * posture.time_s) for name in scene.doors]
    angles = np.degrees(np.reshape(doors, (-1, len(posture.time_s))).T)
    return (
        posture.motion(skeleton)
        .assign(
            finger_flexion=(("time", "side"), FIST_DEG * posture.grip, {"units": "degree"}),
            door_angle=(("time", "door"), angles, {"units": "degree"}),
        )
        .assign_coords(side=list(SIDES), door=np.array(list(scene.doors), str))
    )


def _footsteps(actor: Actor, first: StandingPlace, slots: list[Slot], end_s: float) -> pd.DataFrame:
    rows = [{"print": mark, "start_s": 0.0, "end_s": end_s} for mark in first.feet.values()]
    down = dict(zip(first.feet, rows, strict=True))
    for slot in slots:
        for leave_s, land_s, mark in slot.gait.footfalls:
            down[mark.side]["end_s"] = slot.start_s + leave_s
            down[mark.side] = {"print": mark, "start_s": slot.start_s + land_s, "end_s": end_s}
            rows.append(down[mark.side])
    table = pd.DataFrame(rows, columns=["print", "start_s", "end_s"])
    table.insert(0, "side", [mark.side for mark in table["print"]])
    table[["x_m", "y_m", "z_m"]] = points = np.reshape(
        [mark.point for mark in table["print"]], (-1, 3)
    )
    table["heading_deg"] = headings = [np.degrees(mark.heading_rad) for mark in table["print"]]
    middles = points + 0.04 * actor.person.height_m * heading_axes(np.radians(headings))[0]
    table["element"] = actor.surface.scene.name_ground(middles + 0.05 * Z)
    return table


def _contacts(footsteps: pd.DataFrame, slots: list[Slot]) -> pd.DataFrame:
    rows = zip(footsteps["print"], footsteps["start_s"], footsteps["end_s"], strict=True)
    found: list[Contact] = [
        (f"{x.side}_foot", start, end, x.point, x.normal) for x, start, end in rows
    ]
    found += [(name, x.start_s, x.end_s, *plane) for x in slots for name, *plane in x.gait.touches]  # type: ignore[misc]
    return contact_table(found)

"""The full step: a whole walk, from footprints to joint rotations."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import X, Y, Z, dot, from_axis_angle, multiply, rotate
from lookwalk._core.signals import gaussian_smooth, interpolate, minimum_jerk
from lookwalk.body import SEGMENT_INDEX, SEGMENTS, SIDE_SIGN, SIDES
from lookwalk.place.navigation import WalkableSurface
from lookwalk.tasks.gait.balancing import balance, unbalance
from lookwalk.tasks.gait.feet import Course, trace_foot
from lookwalk.tasks.gait.footprints import StandingPlace, heading_axes
from lookwalk.tasks.gait.legs import Leg, fit_legs, own
from lookwalk.tasks.gait.rhythm import STEP_S, Rhythm, time_steps
from lookwalk.tasks.limb_ik import bones, place_foot
from lookwalk.tasks.people import Person
from lookwalk.tasks.pose import LEGS, TRUNK, Footprint, Gait, Posture, upright

# In degrees: the pelvis's turn for a lead of one leg's length, its drop on the swinging side, the
# trunk's lean behind a walker, and its lean up and down a usual stair.
PELVIC_TURN, PELVIC_DROP, WALKER_LEAN = 7.0, 5.0, 14.0
STAIR_LEANS = np.array([22.0, 0.0])
WALKER_AHEAD_HEIGHTS, WALKER_RAMP_S = 0.15, 0.8
CANE_ASIDE_M = 0.3  # from the weak foot
RECOIL_S = 0.03
CARRIED = 0.9  # the share of a shift of the pelvis that the centre of mass follows
_blur = partial(gaussian_smooth, step_s=STEP_S)


def full_step(
    surface: WalkableSurface,
    skeleton: xr.Dataset,
    person: Person,
    stance: StandingPlace,
    steps: list[Footprint],
) -> Gait:
    """Walk over footprints. It is solved on a clock of its own, so no time step changes it."""
    beat = time_steps(person, [*stance.in_order(steps[0].side), *steps])

    @cache
    def solve() -> tuple[np.ndarray, dict[str, np.ndarray]]:
        return _solve(surface, skeleton, person, beat)

    def move(posture: Posture) -> Posture:
        from scipy.interpolate import make_interp_spline

        clock, controls = solve()
        time_s = np.minimum(posture.time_s, clock[-1])
        sampled = {
            name: make_interp_spline(clock, x, 5, bc_type=_at_rest(x))(time_s)
            for name, x in controls.items()
        }
        return _pose(skeleton, posture, sampled)

    footfalls = tuple(zip(beat.leave_s[:-2], beat.land_s[2:], steps, strict=True))
    return Gait("full_step", (*TRUNK, *LEGS), beat.duration_s, move, footfalls)


def _at_rest(values: np.ndarray) -> tuple[list[tuple[int, np.ndarray]], ...]:
    return ([(1, 0 * values[0]), (2, 0 * values[0])],) * 2


def walker_load(time_s: np.ndarray, duration_s: float) -> np.ndarray:
    return minimum_jerk(time_s / WALKER_RAMP_S) * minimum_jerk(
        (duration_s - time_s) / WALKER_RAMP_S
    )


def _pose(skeleton: xr.Dataset, posture: Posture, controls: dict[str, np.ndarray]) -> Posture:
    turns = {name: rotations.unit(x) for name, x in controls.items() if name in SEGMENTS}
    posture = replace(posture, root=controls["root"]).turned(turns)
    for side in SIDES:
        ankle, foot = controls[f"{side}_ankle"], turns[f"{side}_foot"]
        posture = place_foot(skeleton, posture, side, ankle, foot)
    return posture


def _solve(
    surface: WalkableSurface, skeleton: xr.Dataset, person: Person, beat: Rhythm
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    clock = np.arange(round(beat.duration_s / STEP_S) + 1) * STEP_S
    courses = [trace_foot(skeleton, beat, side, clock) for side in SIDES]
    share = courses[0].load / (courses[0].load + courses[1].load)
    bearing = share[:, None] * courses[0].bearing + (1 - share[:, None]) * courses[1].bearing
    moving = minimum_jerk(clock / 0.7) * minimum_jerk((clock[-1] - clock) / 0.7)
    heading = _blur(np.interp(clock, *_headings(beat)), 0.15)
    leg_m = sum(bones(skeleton, "left_thigh", "left_shank"))
    controls = _trunk(person, beat, clock, heading, courses, share, leg_m)
    leaning = (
        person.walker_share * WALKER_AHEAD_HEIGHTS * person.height_m * (person.aid == "walker")
    )
    bearing += (leaning * walker_load(clock, clock[-1]))[:, None] * heading_axes(heading)[0]
    if person.aid == "cane":
        weak = share if person.strong_side == "right" else 1 - share
        aside = SIDE_SIGN[person.strong_side] * person.cane_share * CANE_ASIDE_M * weak
        bearing += (aside * walker_load(clock, clock[-1]))[:, None] * heading_axes(heading)[1]
    ends = [
        np.mean([x.point for x in pair], axis=0) for pair in (beat.prints[:2], beat.prints[-2:])
    ]
    centre = balance(bearing, ends, person.height_m)
    centre[:, 2] = _blur(bearing[:, 2], 0.25) + skeleton["offset"].to_numpy()[0, 2] - 0.03 * leg_m
    hip = rotate(controls["pelvis"], skeleton["offset"].to_numpy()[SEGMENT_INDEX["left_thigh"]])

    def fit(root: np.ndarray, passes: int, guess: np.ndarray | None) -> np.ndarray:
        legs = [
            Leg(skeleton, *each) for each in zip(courses, (root + hip, root - hip), strict=True)
        ]
        values = fit_legs(surface, legs, passes, guess)
        controls["root"] = root + values[:, :1] * Z
        for number, (side, leg) in enumerate(zip(SIDES, legs, strict=True)):
            names = (f"{side}_{part}" for part in ("ankle", "foot", "toes"))
            controls.update(zip(names, leg.pose(*own(values, number)), strict=True))
        return values

    # A body is no pendulum, so a first fit's want of balance is measured and taken out.
    rough = fit(centre, 2, None)
    motion = _pose(skeleton, upright(clock, centre), controls).motion(skeleton)
    astray = moving[:, None] * _blur(unbalance(skeleton, motion, bearing), RECOIL_S)
    fit(centre + balance(astray, [0 * Z] * 2, person.height_m) / CARRIED, 10, rough)
    return clock, controls


def _headings(beat: Rhythm) -> tuple[np.ndarray, np.ndarray]:
    """Midway between the feet's, whenever both are down."""
    feet = np.unwrap([each.heading_rad for each in beat.prints])
    return np.append(beat.leave_s[0], beat.land_s[2:]), (feet[1:] + feet[:-1]) / 2


def _trunk(
    person: Person,
    beat: Rhythm,
    clock: np.ndarray,
    heading: np.ndarray,
    courses: list[Course],
    share: np.ndarray,
    leg_m: float,
) -> dict[str, np.ndarray]:
    """The pelvis turns with the leading leg and drops to the swinging one. The spine undoes it."""
    lead = _blur(dot(courses[0].pivot - courses[1].pivot, heading_axes(heading)[0]), 0.06) / leg_m
    turn = -np.radians(PELVIC_TURN) * lead
    # The drop peaks as the load arrives, and has gone by mid-stance.
    arriving = _blur(share, 0.05) - _blur(np.interp(clock - 0.22, clock, share), 0.1)
    drop = (
        np.radians(PELVIC_DROP)
        * 1.3
        * arriving
        * minimum_jerk((clock[-1] - clock) / 0.6)
        * minimum_jerk(clock / 0.6)
    )
    times = np.concatenate([[beat.leave_s[0]], beat.land_s[2:], [beat.land_s[-1] + 0.2]])
    climbing = np.concatenate([[0], beat.step[2:, 2:] @ STAIR_LEANS, [0]])
    lean = _blur(interpolate(clock, times, climbing), 0.2) * minimum_jerk(clock / 0.6)
    lean = np.radians(
        lean * minimum_jerk((clock[-1] - clock) / 0.6) + WALKER_LEAN * (person.aid == "walker")
    )

    def turned(z: np.ndarray, y: np.ndarray, x: np.ndarray) -> np.ndarray:
        return multiply(
            multiply(from_axis_angle(Z, z), from_axis_angle(Y, y)), from_axis_angle(X, x)
        )

    back = turned(-0.45 * turn, lean / 6, -drop / 2.6)
    turns = {"pelvis": turned(heading + turn, lean / 2, drop)} | dict.fromkeys(TRUNK[1:4], back)
    return turns | dict.fromkeys(TRUNK[4:], turned(0.175 * turn, -0.35 * lean, drop / 13))

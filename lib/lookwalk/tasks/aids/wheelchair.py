"""A manual wheelchair: the seated pose, and the gait that pushes it along a route."""

from dataclasses import replace

import numpy as np
import xarray as xr

from lookwalk._core.rotations import X, Y, Z, from_axis_angle, multiply, rotate, slerp
from lookwalk._core.signals import gaussian_smooth, interpolate, minimum_jerk, smoothstep
from lookwalk.body import GRAVITY_M_S2, SEGMENTS, SIDE_SIGN
from lookwalk.place.navigation import Route
from lookwalk.tasks.gait import StandingPlace, turn_between
from lookwalk.tasks.limb_ik import place_hand
from lookwalk.tasks.movements import seated
from lookwalk.tasks.people import NATURAL_SPEED_HEIGHTS_S, SEAT_HEIGHT_M, Person
from lookwalk.tasks.pose import FINGERS, Gait, Posture

# A 24-inch wheel and its rim. The hips are this far behind the route's point, and over the axle.
WHEEL_RADIUS_M, RIM_M, HALF_TRACK_M = 0.3, 0.265, 0.29
# A push runs between these angles from the top of the rim, and takes this share of each second.
PUSH_ARC, PUSH_SHARES, CYCLE_S = np.radians([-15, 55]), (0.4, 0.65), 1.0
# The longer push and the deeper lean are reached on this slope, where the speed is this much less.
STEEP, LEANS, SLOWING = 1 / 12, np.radians([8, 25]), 0.4
TURN_RAD_S, SPEEDING_M_S2, EASE_S, REST_S = 1.2, 0.3, 0.2, 0.8
STEP_S, SPACING_M, WHEELBASE_M = 0.02, 0.02, 0.4


def roll(
    skeleton: xr.Dataset,
    person: Person,
    start: StandingPlace,
    route: Route,
    facing_rad: float | None,
) -> tuple[list[Gait], StandingPlace]:
    """Turn to the route, follow it, and turn to face a way."""
    track = _track(person, start, route, facing_rad)
    if track[-1, 0] < 0.1:
        return [], start
    seconds = float(np.ceil(10 * (track[-1, 0] + 2 * REST_S)) / 10)
    clock = np.arange(round(seconds / STEP_S) + 1) * STEP_S
    # Only the pace is eased, so that no corner is cut.
    eased = gaussian_smooth(np.clip(clock - REST_S, 0, track[-1, 0]), EASE_S, step_s=STEP_S)
    course = gaussian_smooth(interpolate(eased, track[:, 0], track[:, 1:]), 0.1, step_s=STEP_S)

    def move(posture: Posture) -> Posture:
        from scipy.interpolate import CubicSpline

        time_s, curve = np.minimum(posture.time_s, seconds), CubicSpline(clock, course)
        return _push(skeleton, person, time_s, curve(time_s), curve(time_s, 2)[:, 5])

    end = StandingPlace(track[-1, 1:4], float(track[-1, 4]), {})
    return [
        Gait(
            "roll", (*SEGMENTS, *FINGERS), seconds, move, touches=(("wheelchair", start.point, Z),)
        )
    ], end


def _track(
    person: Person, start: StandingPlace, route: Route, facing_rad: float | None
) -> np.ndarray:
    """Rows of time, x, y, z, heading, pitch and distance."""
    from scipy.ndimage import gaussian_filter1d, uniform_filter1d

    rows = np.array([[0, *start.point, start.heading_rad, 0, 0]])
    if (length_m := route.distance_m[-1]) > 0.1:
        distance = np.linspace(0, length_m, round(length_m / SPACING_M) + 1)
        points = interpolate(distance, route.distance_m, route.points)
        points += np.outer(1 - smoothstep(distance / min(length_m, 0.5)), start.point - points[0])
        # Front and back wheels meet a sill or a slope one after the other.
        level = uniform_filter1d(points[:, 2], round(WHEELBASE_M / SPACING_M), mode="nearest")
        inner = smoothstep(np.minimum(distance, length_m - distance) / 0.2)
        points[:, 2] += (level - points[:, 2]) * inner
        way = gaussian_filter1d(np.gradient(points, distance, axis=0), 0.1 / SPACING_M, axis=0)
        heading = np.unwrap(np.append(start.heading_rad, np.arctan2(way[:, 1], way[:, 0])))[1:]
        rows = _pivot(rows, heading[0])
        time_s = rows[-1, 0] + _timing(person, distance, heading, way[:, 2])
        pitch = np.arctan(way[:, 2]) * inner
        rows = np.vstack([rows, np.column_stack([time_s, points, heading, pitch, distance])[1:]])
    return rows if facing_rad is None else _pivot(rows, facing_rad)


def _pivot(rows: np.ndarray, heading_rad: float) -> np.ndarray:
    turn, share = float(turn_between(rows[-1, 4], heading_rad)), np.linspace(0, 1, 41)[1:]
    turning = np.tile(rows[-1], (len(share), 1))
    turning[:, 0] += share * 1.9 * abs(turn) / TURN_RAD_S
    turning[:, 4] += turn * minimum_jerk(share)
    return np.vstack([rows, turning]) if abs(turn) > 1e-4 else rows


def _timing(
    person: Person, distance: np.ndarray, heading: np.ndarray, slope: np.ndarray
) -> np.ndarray:
    """As fast as slopes and bends allow, with gentle changes of speed, from rest and to rest."""
    usual = person.pace * NATURAL_SPEED_HEIGHTS_S * person.height_m
    most = np.minimum(
        usual / (1 + SLOWING / (1 - SLOWING) * np.abs(slope) / STEEP),
        TURN_RAD_S / (np.abs(np.gradient(heading, distance)) + 1e-9),
    )
    most[[0, -1]] = 0
    # Nobody speeds up while climbing, so a slope's share of gravity comes off the allowance.
    allowed = np.maximum(SPEEDING_M_S2 - GRAVITY_M_S2 * np.maximum(slope, 0), SPEEDING_M_S2 / 6)
    gained, lost = 2 * distance[1] * allowed.cumsum(), 2 * SPEEDING_M_S2 * distance
    squared = np.minimum(
        np.minimum.accumulate(most**2 - gained) + gained,
        np.minimum.accumulate((most**2 + lost)[::-1])[::-1] - lost,
    )
    speed = np.sqrt(np.maximum(squared, 0))
    return np.append(0, (2 * distance[1] / (speed[1:] + speed[:-1])).cumsum())


def _push(
    skeleton: xr.Dataset,
    person: Person,
    time_s: np.ndarray,
    course: np.ndarray,
    acceleration: np.ndarray,
) -> Posture:
    """The rims get, in pushes, what slope, rolling and acceleration take. Braking is steady."""
    heading, pitch = course[:, 3], course[:, 4]
    drag = GRAVITY_M_S2 * (np.sin(pitch) + person.rolling_resistance * np.cos(pitch))
    busy = minimum_jerk(time_s / 0.8) * minimum_jerk((time_s[-1] - time_s) / 0.8)
    mean_n = (person.mass_kg + person.chair_kg) * (drag + acceleration) * WHEEL_RADIUS_M / RIM_M / 2
    # The chair's momentum evens out what is shorter than a stroke, such as a sill.
    mean_n = busy * gaussian_smooth(mean_n, CYCLE_S / 3, step_s=time_s[1])
    # Speeding up is as hard as a slope, and is pushed in the same way.
    steepness = np.clip((np.sin(pitch) + acceleration / GRAVITY_M_S2) / STEEP, 0, 1)
    steepness = gaussian_smooth(steepness, CYCLE_S / 3, step_s=time_s[1])
    share, phase = np.interp(steepness, (0, 1), PUSH_SHARES), time_s / CYCLE_S % 1
    is_pushing = phase < share
    stroke = np.where(
        is_pushing, minimum_jerk(phase / share), minimum_jerk((1 - phase) / (1 - share))
    )
    pulse = is_pushing * np.pi / 2 / share * np.sin(np.pi * phase / share)
    force_n = np.where(mean_n > 0, mean_n * pulse, mean_n)
    pushing = gaussian_smooth((mean_n > 0).astype(float), 0.2, step_s=time_s[1])
    angle = PUSH_ARC.mean() + np.ptp(PUSH_ARC) * (stroke - 0.5) * pushing
    lean = busy * np.interp(steepness, (0, 1), LEANS)
    posture = resting = replace(seated(course[:, :3], heading, pitch, lean), time_s=time_s)
    chair = multiply(from_axis_angle(Z, heading), from_axis_angle(Y, -pitch))
    spoke, tangent = (rotate(multiply(chair, from_axis_angle(Y, angle)), x) for x in (Z, X))
    for side, sign in SIDE_SIGN.items():
        hub = posture.root + rotate(
            chair, (WHEEL_RADIUS_M - SEAT_HEIGHT_M) * Z + sign * HALF_TRACK_M * Y
        )
        posture = place_hand(skeleton, posture, side, hub + RIM_M * spoke)
    return replace(
        posture,
        rotation=slerp(resting.rotation, posture.rotation, busy[:, None]),
        grip=np.outer(busy, [1, 1]),
        hand_force=np.repeat((-force_n[:, None] * tangent)[:, None], 2, axis=1),
    )

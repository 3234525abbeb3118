"""One foot's course through a walk: all that is settled before the legs are fitted to it."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import X, Y, Z, dot, rotate
from lookwalk._core.signals import interpolate, minimum_jerk, smoothstep
from lookwalk.body import SEGMENT_INDEX, SIDE_SIGN, sole_geometry
from lookwalk.place.navigation import LEAST_STEP_M, step_height
from lookwalk.tasks.gait import rhythm as tables
from lookwalk.tasks.gait.rhythm import Rhythm

READY_DEG, READY_BEARING = 6.0, 0.05
PASSING_HEIGHTS = 0.065
TIE_S = 1e-6


@dataclass(frozen=True, eq=False)
class Course:
    """Arrays by time. The foot pitches about a pivot, which is still while the foot is down."""

    pivot: np.ndarray
    pivot_on_foot: np.ndarray
    flat: np.ndarray  # its rotation before pitching
    swing: np.ndarray  # the share of the swing that is done; NaN in stance
    toes_down: np.ndarray  # 1 where the toes stay level as the heel rises
    may_pitch: np.ndarray  # up (at the toes) and down
    knee_rad: np.ndarray
    ankle_rad: np.ndarray
    bearing: np.ndarray
    load: np.ndarray


def trace_foot(skeleton: xr.Dataset, beat: Rhythm, side: str, time_s: np.ndarray) -> Course:
    heel, ball = (
        sole_geometry(skeleton)[0][0],
        skeleton["offset"].to_numpy()[SEGMENT_INDEX["left_toes"]],
    )
    own = [number for number, each in enumerate(beat.prints) if each.side == side]
    count, keys = len(time_s), [_stance_keys(beat, number) for number in own]
    swings = [_swing_keys(beat, number) for number in own[1:]]
    knee, ankle = (
        _curve([each[name] for each in keys + swings], time_s) for name in ("knee", "ankle")
    )
    bearing = np.hstack([each["bearing"] for each in keys])
    marks = [beat.prints[number] for number in own for _ in range(3)]
    spots = [
        x.point + rotate(x.rotation, X) * ball[0] * at
        for x, at in zip(marks, bearing[1], strict=True)
    ]
    course = Course(
        pivot=np.zeros((count, 3)),
        pivot_on_foot=np.zeros((count, 3)),
        flat=np.zeros((count, 4)),
        swing=np.full(count, np.nan),
        toes_down=np.ones(count),
        may_pitch=np.ones((count, 2), bool),
        knee_rad=np.maximum(knee, np.radians(READY_DEG)),
        ankle_rad=ankle,
        bearing=interpolate(time_s, bearing[0], np.array(spots)),
        load=np.interp(time_s, *np.hstack([each["load"] for each in keys])),
    )
    for number in own:
        _fill_stance(course, beat, number, time_s, heel, ball)
    for number in own[1:]:
        _fill_swing(course, beat, number, time_s, skeleton.height_m)
    return course


def _is_heel_first(beat: Rhythm, number: int) -> bool:
    """After a step of some length that passes no riser."""
    before, mark = beat.prints[max(0, number - 1)], beat.prints[number]
    rise = step_height(mark.point - before.point, mark.normal, before.normal)
    return bool(beat.step[number, 0] < 0.65 and abs(rise) < LEAST_STEP_M)


def _heel_rise_s(beat: Rhythm, number: int) -> float:
    _, loaded, relieved, _ = beat.events(number)
    return loaded + (beat.next_step(number) @ tables.HEEL_RISE) * (relieved - loaded)


def _fill_stance(
    course: Course,
    beat: Rhythm,
    number: int,
    time_s: np.ndarray,
    heel: np.ndarray,
    ball: np.ndarray,
) -> None:
    """The foot pivots on its heel or its ball until it is flat, and later rolls over its ball."""
    mark, (land, loaded, _, leave) = beat.prints[number], beat.events(number)
    is_heel_first, rises = _is_heel_first(beat, number), _heel_rise_s(beat, number)
    settle = tables.SETTLE[1] if is_heel_first else max(1.2, beat.step[number] @ tables.SETTLE)
    down = slice(*np.searchsorted(time_s, [land - TIE_S, leave + TIE_S]))
    is_early = (time_s[down] < min(land + settle * (loaded - land), rises - 0.05)) & (number > 1)
    is_late = (time_s[down] > rises) & (number < len(beat.prints) - 2)
    on_heel = is_early & is_heel_first
    course.pivot_on_foot[down] = on_foot = np.where(on_heel[:, None], heel, ball)
    course.pivot[down] = mark.point + rotate(mark.rotation, on_foot - heel[2] * Z)
    course.flat[down] = mark.rotation
    course.may_pitch[down] = np.stack([on_heel, (is_early & ~on_heel) | is_late], axis=1)


def _fill_swing(
    course: Course, beat: Rhythm, number: int, time_s: np.ndarray, height_m: float
) -> None:
    """From the last frame of one stance to the first of the next."""
    from scipy.special import betainc

    left_s, land_s = beat.leave_s[number - 2], beat.land_s[number]
    up = slice(*np.searchsorted(time_s, [left_s + TIE_S, land_s - TIE_S]))
    course.swing[up] = share = (time_s[up] - left_s) / (land_s - left_s)
    shape = np.maximum(tables.as_stair(beat.stride[number]) @ tables.PROGRESS, 1.8)
    gone = betainc(*shape, share)[:, None]
    for each in (course.pivot, course.pivot_on_foot):
        each[up] = each[up.start - 1] + gone * (each[up.stop] - each[up.start - 1])
    course.pivot[up] += 4 * gone * (1 - gone) * _detour(beat, number, height_m)
    course.flat[up] = rotations.slerp(
        course.flat[up.start - 1], course.flat[up.stop], minimum_jerk(share)
    )
    course.toes_down[up] = 1 - _is_heel_first(beat, number) * smoothstep((share - 0.1) / 0.5)


def _stance_keys(beat: Rhythm, number: int) -> dict[str, np.ndarray]:
    """For each curve, a row of times and a row of values."""
    arriving, leaving, last = beat.step[number], beat.next_step(number), len(beat.prints) - 1
    land, loaded, relieved, leave = beat.events(number)
    # Mid-stance belongs to both steps: to a climb that is ending, or a descent that begins.
    level, up, down = tables.KNEE[1:, 2]
    middle = level + arriving[2] * (up - level) + leaving[3] * (down - level)
    knee = np.array([*(arriving @ tables.KNEE)[:2], middle, *(leaving @ tables.KNEE)[3:]])
    # A knee gives way on landing below only if the descent goes on from it.
    knee[1] -= arriving[3] * max(0, 1 - 2 * leaving[3]) * (tables.KNEE[3, 1] - tables.KNEE[0, 1])
    ankle = [(arriving @ tables.ANKLE)[0], *(leaving @ tables.ANKLE)[1:]]
    bearing = np.array([(arriving @ tables.BEARING)[0], *[(leaving @ tables.BEARING)[1]] * 2])
    load = np.array([0.0, 1, 1, 0])
    if number < 2:
        knee[:2], bearing[0] = READY_DEG, READY_BEARING
        load[:3] = (0.5, 1, 1) if number else (0.5, 0.5, 0.4)
    if number >= last - 1:
        knee[3:], bearing[1:] = READY_DEG, READY_BEARING
        load[1:] = (0.5, 0.5, 0.5) if number == last else (1, 1, 0.5)
    knee_s = [land, loaded, 0.45 * loaded + 0.55 * relieved, relieved, leave]
    ankle_s = [land, _heel_rise_s(beat, number), relieved, leave]
    # The last foot never leaves, so some of its events coincide.
    return {
        "knee": np.array([knee_s, knee])[:, [0, 1, 4] if number == last else slice(None)],
        "ankle": np.array([ankle_s, ankle])[:, : 1 if number == last else None],
        "bearing": np.array([[land, min(relieved, beat.land_s[-1] + 0.4), leave + TIE_S], bearing]),
        "load": np.array([[land, loaded, relieved, leave], load]),
    }


def _swing_keys(beat: Rhythm, number: int) -> dict[str, np.ndarray]:
    left_s, mix = beat.leave_s[number - 2], beat.stride[number]
    times = left_s + tables.SWING * (beat.land_s[number] - left_s)
    return {
        "knee": np.array([times, mix @ tables.SWING_KNEE]),
        "ankle": np.array([times, mix @ tables.SWING_ANKLE]),
    }


def _curve(keys: list[np.ndarray], time_s: np.ndarray) -> np.ndarray:
    from scipy.interpolate import PchipInterpolator

    times, degrees = np.hstack(sorted(keys, key=lambda each: each[0, 0]))
    return np.radians(PchipInterpolator(times, degrees)(np.clip(time_s, times[0], times[-1])))


def _detour(beat: Rhythm, number: int, height_m: float) -> np.ndarray:
    """How far aside a swinging foot must go to pass the standing one, which it must in a turn."""
    start, standing, end = beat.prints[number - 2 : number + 1]
    outward = SIDE_SIGN[end.side] * rotate(standing.rotation, Y) * [1, 1, 0]
    apart = dot((start.point + end.point) / 2 - standing.point, outward)
    return outward * max(0.0, PASSING_HEIGHTS * height_m - float(apart))

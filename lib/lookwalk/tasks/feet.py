"""One foot's course through a walk: all that is settled before the legs are fitted to it."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from lookwalk import rotations
from lookwalk.body.anatomy import INDEX, LEFTWARD
from lookwalk.body.skeleton import sole
from lookwalk.curves import ease, glide, interpolate
from lookwalk.rotations import X, Y, Z, dot, rotate
from lookwalk.tasks import rhythm as tables
from lookwalk.tasks.rhythm import Rhythm

READY_DEG = 6.0
PASSING_HEIGHTS = 0.065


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
    from scipy.interpolate import PchipInterpolator
    from scipy.special import betainc

    heel, ball = sole(skeleton)[0][0], skeleton["offset"].to_numpy()[INDEX["left_toes"]]
    own = [number for number, each in enumerate(beat.prints) if each.side == side]
    count, last = len(time_s), len(beat.prints) - 1
    pivot, on_foot, flat = np.zeros((count, 3)), np.tile(ball, (count, 1)), np.zeros((count, 4))
    swing, toes_down, may_pitch = np.full(count, np.nan), np.ones(count), np.ones((count, 2), bool)
    knee, ankle, bearing, load = [], [], [], []
    before: tuple[np.ndarray, np.ndarray] | None = None
    for number in own:
        mark, (land, loaded, relieved, leave) = beat.prints[number], beat.events(number)
        arriving, leaving = beat.step[number], beat.step[min(number + 1, last)]
        turn, stays = mark.rotation, number >= last - 1
        origin = mark.point + rotate(turn, -heel[2] * Z)
        is_heel_first = arriving[1] > 0.35 and arriving[2:].sum() < 0.2
        first = heel if is_heel_first else ball
        lands = origin + rotate(turn, first)
        rises = loaded + (leaving @ tables.HEEL_RISE) * (relieved - loaded)
        settles = min(land + (0.85 if is_heel_first else 1.5) * (loaded - land), rises - 0.05)
        down = slice(*np.searchsorted(time_s, [land, np.inf if stays else leave]))
        is_early = time_s[down] < settles
        pivot[down] = np.where(is_early[:, None], lands, origin + rotate(turn, ball))
        on_foot[down], flat[down] = np.where(is_early[:, None], first, ball), turn
        is_early &= number > 1
        may_pitch[down, 0] = is_early & is_heel_first
        may_pitch[down, 1] = (is_early & (not is_heel_first)) | ((time_s[down] > rises) & (not stays))

        if before is not None:
            left_s, mix = beat.leave_s[number - 2], beat.stride[number]
            up = slice(*np.searchsorted(time_s, [left_s, land]))
            swing[up] = share = (time_s[up] - left_s) / (land - left_s)
            gone = betainc(*np.maximum(tables.as_stair(mix) @ tables.PROGRESS, 1.8), share)[:, None]
            pivot[up] = before[0] + gone * (lands - before[0])
            pivot[up] += 4 * gone * (1 - gone) * _detour(beat, number, skeleton.height_m)
            on_foot[up] = ball + gone * (first - ball)
            flat[up] = rotations.slerp(before[1], turn, glide(share))
            toes_down[up] = 1 - ease(share / 0.45) + (not is_heel_first) * ease(2 * share - 1)
            times = left_s + tables.SWING * (land - left_s)
            knee += zip(times, mix @ tables.SWING_KNEE, strict=True)
            ankle += zip(times, mix @ tables.SWING_ANKLE, strict=True)
        before = origin + rotate(turn, ball), turn

        keys = np.append((arriving @ tables.KNEE)[:2], (leaving @ tables.KNEE)[2:])
        # Mid-stance belongs to both steps: to a climb that is ending, or a descent that begins.
        keys[2] = tables.KNEE[1, 2] + (arriving[2] * tables.KNEE[2, 2] + leaving[3] * tables.KNEE[3, 2])
        keys[2] -= (arriving[2] + leaving[3]) * tables.KNEE[1, 2]
        times = np.array([land, loaded, (loaded + relieved) / 2 + 0.05 * (relieved - loaded), relieved, leave])
        bends = np.append((arriving @ tables.ANKLE)[0], (leaving @ tables.ANKLE)[1:])
        places = [(arriving @ tables.BEARING)[0], (leaving @ tables.BEARING)[1]]
        shares = [0.0, 1.0, 1.0, 0.0]
        if number < 2:
            keys[:2], places[0] = READY_DEG, 0.05
            shares[:3] = (0.5, 0.5, 0.4) if number == 0 else (0.5, 1.0, 1.0)
        if stays:
            keys[3:], places[1] = READY_DEG, 0.05
            shares[1:] = (0.5, 0.5, 0.5) if number == last else (1.0, 1.0, 0.5)
        keep = [0, 1, 4] if number == last else slice(None)
        knee += zip(times[keep], keys[keep], strict=True)
        ankle += zip([land, rises, relieved, leave], bends, strict=True) if number < last else [(land, bends[0])]
        spots = origin + rotate(turn, np.outer(places, X) * ball[0] + heel[2] * Z)
        bearing += [(land, spots[0]), (min(relieved, beat.land_s[-1] + 0.4), spots[1]), (leave + 1e-6, spots[1])]
        load += zip([land, loaded, relieved, leave], shares, strict=True)

    def curve(keys: list[tuple[float, float]]) -> np.ndarray:
        times, degrees = np.array(keys).T
        return np.radians(PchipInterpolator(times, degrees)(np.clip(time_s, times[0], times[-1])))

    when, where = (np.array(each) for each in zip(*bearing, strict=True))
    aims = np.maximum(curve(knee), np.radians(READY_DEG)), curve(ankle)
    bears = interpolate(time_s, when, where), np.interp(time_s, *np.array(load).T)
    return Course(pivot, on_foot, flat, swing, toes_down, may_pitch, *aims, *bears)


def _detour(beat: Rhythm, number: int, height_m: float) -> np.ndarray:
    """How far aside a swinging foot must go to pass the standing one, which it must in a turn."""
    start, standing, end = beat.prints[number - 2 : number + 1]
    outward = LEFTWARD[end.side] * rotate(standing.rotation, Y) * [1, 1, 0]
    apart = dot((start.point + end.point) / 2 - standing.point, outward)
    return outward * max(0.0, PASSING_HEIGHTS * height_m - float(apart))

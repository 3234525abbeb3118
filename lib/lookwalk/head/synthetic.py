"""A synthetic cohort with the faults of real exports. It shares no code with the agents."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core.seeds import named_generator
from lookwalk.errors import require_choice, require_range
from lookwalk.head.cohort import make_recording
from lookwalk.head.published import published_table

TRAITS = [
    "scan_amplitude_deg",
    "scan_period_s",
    "directional_bias_deg",
    "switching_interval_s",
    "reorientation_magnitude_deg",
]


def synthesize_recordings(
    *,
    participants: int = 20,
    sessions: int = 5,
    duration_s: float = 360.0,
    actions: Sequence[str] = (),
    seed: int = 0,
) -> list[xr.Dataset]:
    """Synthetic people drawn from the paper's Table 3; by default in all six of its actions.

    As in the paper, a session lasts `duration_s` give or take a sixth, and running half that.
    """
    require_range("synthetic_participants", participants, 1, 2000)
    require_range("synthetic_sessions", sessions, 1, 100)
    require_range("synthetic_duration_s", duration_s, 10, 86400)
    table = published_table(3).set_index("action")
    for action in actions:
        require_choice("An action in synthetic_actions", action, table.index)
    recordings = []
    for number in range(1, participants + 1):
        person = f"S{number:02}"
        for action in dict.fromkeys(actions or table.index):
            traits = _draw_traits(
                table.loc[action], named_generator(seed, "person", person, action)
            )
            for session in range(1, sessions + 1):
                random = named_generator(seed, "session", person, action, session)
                seconds = duration_s * (
                    0.5 if action == "running" else random.uniform(5 / 6, 7 / 6)
                )
                recording = make_recording(
                    person, action, str(session), *_export(traits, seconds, random)
                )
                recordings.append(recording.assign_attrs(origin="synthetic"))
    return recordings


def _draw_traits(row: pd.Series, random: np.random.Generator) -> dict[str, np.ndarray]:
    traits = {
        name: row[name] + row[f"{name}_sd"] * np.clip(random.standard_normal(), -2.5, 2.5)
        for name in TRAITS
    }
    return traits | {"shares": random.dirichlet(60 * row[["steady", "scanning", "rapid_turn"]])}


def _waypoints(
    traits: dict[str, np.ndarray], seconds: float, random: np.random.Generator
) -> np.ndarray:
    """Rows of time and yaw at which the head is momentarily at rest."""
    points, centre = [(0.0, 0.0), (1.0, 0.0)], 0.0
    thresholds = np.cumsum(traits["shares"])
    while points[-1][0] < seconds:
        now, yaw = points[-1]
        lasts, kind = random.gamma(4, traits["switching_interval_s"] / 4) + 0.3, random.random()
        if kind < thresholds[0]:
            points.append((now + lasts, yaw + random.normal(0, 0.8)))
        elif kind < thresholds[1]:
            side = 1 if yaw < centre + traits["directional_bias_deg"] else -1
            for _ in range(max(1, round(2 * lasts / traits["scan_period_s"]))):
                now += traits["scan_period_s"] / 2 * random.lognormal(0, 0.15)
                reach = side * traits["scan_amplitude_deg"] / 2 * random.lognormal(0, 0.2)
                points.append((now, centre + traits["directional_bias_deg"] + reach))
                side = -side
        else:
            # People come back to what is in front of them: the further out, the likelier.
            side = -1 if random.random() < 0.5 + centre / 80 else 1
            turn = side * traits["reorientation_magnitude_deg"] * random.lognormal(0, 0.25)
            turn = float(np.clip(centre + turn, -60, 60)) - centre
            centre, takes = centre + turn, 0.3 + abs(turn) / 120
            points += [(now + takes, yaw + turn), (now + takes + lasts, yaw + turn)]
    return np.array(points)


def _wander(count: int, deviation: float, memory: float, random: np.random.Generator) -> np.ndarray:
    from scipy.signal import lfilter

    return lfilter(
        [deviation * np.sqrt(1 - memory**2)], [1, -memory], random.standard_normal(count)
    )


def _export(
    traits: dict[str, np.ndarray], seconds: float, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Times and angles as a Bluetooth sensor at 8-10 Hz would write them."""
    from scipy.interpolate import CubicHermiteSpline

    rate_hz = random.uniform(8, 10)
    count = round(seconds * rate_hz)
    time = np.round((np.arange(count) + random.uniform(0, 0.3, count)) / rate_hz, 3)
    rests, directions = _waypoints(traits, seconds + 1, random).T
    yaw = CubicHermiteSpline(rests, directions, np.zeros_like(rests))(time)
    yaw += random.uniform(-180, 180) + _wander(count, 0.4, 0.9, random)
    spikes = random.random(count) < 0.001
    yaw[spikes] += random.choice([-1, 1], spikes.sum()) * random.uniform(50, 90, spikes.sum())
    yaw[random.random(count) < 0.0005] = np.nan
    repeated = np.flatnonzero(random.random(count - 1) < 0.01)
    time[repeated + 1] = time[repeated]
    tilts = [_wander(count, deviation, 0.98, random) for deviation in (6.0, 2.0)]
    angles = np.round(np.column_stack([(yaw + 180) % 360 - 180, *tilts]), 2)
    lost_at = random.uniform(2, seconds - 2) if random.random() < 0.05 and seconds > 20 else np.inf
    received = (time < lost_at) | (time > lost_at + random.uniform(1.5, 4))
    return time[received], angles[received]

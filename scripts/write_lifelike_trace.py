"""Record data/lifelike_trace.json, against which a port of the stepping rule is checked.

docs/lifelike.md describes the file. It is made to reach the cases that a port could get wrong.
"""

import json
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from lookwalk import head
from lookwalk._core.bundled import bundled

SEED = 0
YAW_GAIN = 4  # wider than a neck turns, so that the limits come into play
# Whole ticks, and then frames that are shorter and longer than a tick.
FRAMES_S = [0.1] * 8 + [1 / 60, 0.03, 0.55, 0.007] * 40
STANDING_FRAMES = {*range(3, 6), *range(121, 150)}


def fit_profiles() -> dict[str, head.Lifelike]:
    """Three synthetic runners, and one person standing."""
    recordings = head.synthesize_recordings(
        participants=3, sessions=1, duration_s=90, actions=["running", "standing"]
    )
    cohort = head.resample(recordings)
    cohort["raw_yaw"] *= YAW_GAIN
    individuals = head.fit_individuals(head.clean(cohort, head.Cleaning(artifact_speed_deg_s=1000)))
    runners = [individual for (_, action), individual in individuals.items() if action == "running"]
    # With no pitch, and with probabilities whose rows do not sum to the usual 1000.
    standing = replace(
        individuals["S01", "standing"], pitch=None, shares=(1,) * 6, near=((2, 1) * 3,) * 6
    )
    return {
        "running": head.pool_individuals(runners),
        "standing": head.pool_individuals([standing]),
    }


def record_run(
    profiles: dict[str, head.Lifelike], character: float, *, relative_to_body: bool
) -> dict[str, Any]:
    """One agent's angles in each frame, and the random numbers of each of its ticks."""
    crowd = head.start_lifelike(profiles, character=character, relative_to_body=relative_to_body)
    random = np.random.default_rng(SEED)
    frames = []
    for number, dt_s in enumerate(FRAMES_S):
        action = "standing" if number in STANDING_FRAMES else "running"
        yaw_deg, pitch_deg = head.step_lifelike(crowd, action, random, dt_s=dt_s)[0].round(7)
        frames.append({"action": action, "dt_s": dt_s, "yaw_deg": yaw_deg, "pitch_deg": pitch_deg})
    replayed = np.random.default_rng(SEED)
    draws = [[replayed.random(), *replayed.standard_normal(2)] for _ in range(crowd.ticks)]
    return {
        "character": character,
        "relative_to_body": relative_to_body,
        "draws": draws,
        "frames": frames,
    }


def main() -> None:
    """Write the file."""
    profiles = fit_profiles()
    trace = {
        "origin": "synthetic",
        "lifelike": {action: asdict(profile) for action, profile in profiles.items()},
        "runs": [
            record_run(profiles, 0.7, relative_to_body=True),
            record_run(profiles, 0.3, relative_to_body=False),
        ],
    }
    bundled("data", "lifelike_trace.json").write_text(json.dumps(trace) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

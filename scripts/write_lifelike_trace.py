"""Record data/lifelike_trace.json, against which a port of the stepping rule is checked."""

import json
from dataclasses import asdict, replace

import numpy as np

from lookwalk import head
from lookwalk._core.bundled import bundled
from lookwalk.head.agents.individuals import pool_individuals

recordings = head.synthesize_recordings(
    participants=3, sessions=1, duration_s=90, actions=["running", "standing"]
)
cohort = head.resample(recordings)
# Wider than a neck, so that the limits come into play.
cohort["raw_yaw"] *= 4
people = head.fit_individuals(head.clean(cohort, head.Cleaning(artifact_speed_deg_s=1000)))
unscaled = replace(people["S01", "standing"], pitch=None, shares=(1,) * 6, near=((2, 1) * 3,) * 6)
profiles = {
    "running": pool_individuals(x for (_, action), x in people.items() if action == "running"),
    "standing": pool_individuals([unscaled]),
}


def record(character: float, *, relative_to_body: bool) -> dict:
    crowd = head.start_lifelike(profiles, character=character, relative_to_body=relative_to_body)
    random, frames = np.random.default_rng(0), []
    for number, dt_s in enumerate([0.1] * 8 + [1 / 60, 0.03, 0.55, 0.007] * 40):
        action = "standing" if 2 < number < 6 or 120 < number < 150 else "running"
        yaw, pitch = head.step_lifelike(crowd, action, random, dt_s=dt_s)[0].round(7)
        frames.append({"action": action, "dt_s": dt_s, "yaw_deg": yaw, "pitch_deg": pitch})
    random = np.random.default_rng(0)
    draws = [[random.random(), *random.standard_normal(2)] for _ in range(crowd._ticks)]
    agent = {"character": character, "relative_to_body": relative_to_body}
    return agent | {"draws": draws, "frames": frames}


trace = {
    "origin": "synthetic",
    "lifelike": {name: asdict(each) for name, each in profiles.items()},
    "runs": [record(0.7, relative_to_body=True), record(0.3, relative_to_body=False)],
}
bundled("data", "lifelike_trace.json").write_text(json.dumps(trace) + "\n", encoding="utf-8")

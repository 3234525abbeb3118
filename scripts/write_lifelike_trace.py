"""Record data/lifelike_trace.json, against which a port of the stepping rule is checked."""

import json
from dataclasses import asdict, replace

import numpy as np

from lookwalk import head
from lookwalk.bundled import bundled
from lookwalk.head.individuals import gather

CHARACTER, SEED = 0.7, 0
recordings = head.synthesize_recordings(
    participants=2, sessions=1, duration_s=90, actions=["standing", "walking"]
)
people = head.fit_individuals(head.clean(head.resample(recordings)))
profiles = {
    "walking": gather(x for (_, action), x in people.items() if action == "walking"),
    "standing": gather([replace(people["S01", "standing"], pitch=None)]),
}
crowd, random = head.start_lifelike(profiles, CHARACTER), np.random.default_rng(SEED)
frames = []
for number, dt_s in enumerate([1 / 60, 0.03, 0.25, 0.007] * 60):
    action = "standing" if 100 < number < 180 else "walking"
    yaw, pitch = head.step_lifelike(crowd, action, random, dt_s=dt_s)[0].round(7)
    frames.append({"action": action, "dt_s": dt_s, "yaw_deg": yaw, "pitch_deg": pitch})
random = np.random.default_rng(SEED)
trace = {
    "origin": "synthetic",
    "lifelike": {name: asdict(each) for name, each in profiles.items()},
    "character": CHARACTER,
    "draws": [[random.random(), *random.standard_normal(2)] for _ in range(crowd._ticks)],
    "frames": frames,
}
bundled("data", "lifelike_trace.json").write_text(json.dumps(trace) + "\n", encoding="utf-8")

"""A crowd of lifelike heads, against the plain port of their rule."""

import time
from dataclasses import asdict
from functools import partial

import numpy as np

import plain_lifelike
from lookwalk import head
from lookwalk.head.agents.individuals import pool_individuals
from measuring import report

AGENTS, PORTED, FRAMES, STEP_S = 100_000, 2000, 120, 1 / 60


def main() -> None:
    recordings = head.synthesize_recordings(sessions=1, duration_s=120, actions=["walking"])
    profile = pool_individuals(head.fit_individuals(head.clean(head.resample(recordings))).values())
    characters = np.random.default_rng(1).random(AGENTS)
    head.step_lifelike(head.start_lifelike({"a": profile}), "a", np.random.default_rng())
    crowd, random = (
        head.start_lifelike({"a": profile}, character=characters),
        np.random.default_rng(0),
    )
    times = []
    for _ in range(FRAMES):
        started = time.perf_counter()
        angles = head.step_lifelike(crowd, "a", random, dt_s=STEP_S)
        times.append(time.perf_counter() - started)

    random, plain = np.random.default_rng(0), asdict(profile)
    ticks = [
        np.column_stack([random.random(AGENTS), random.standard_normal((AGENTS, 2))])[:PORTED]
        for _ in range(FRAMES // 6)
    ]
    draws = [partial(next, iter(own)) for own in np.stack(ticks, axis=1).tolist()]
    agents = [plain_lifelike.start(each) for each in characters[:PORTED].tolist()]
    started = time.perf_counter()
    for _ in range(FRAMES):
        ported = [
            plain_lifelike.step(x, plain, STEP_S, y) for x, y in zip(agents, draws, strict=True)
        ]
    plain_s = (time.perf_counter() - started) / FRAMES * AGENTS / PORTED
    np.testing.assert_allclose(angles[:PORTED], ported, atol=1e-6)
    report("Lifelike heads, against the plain port", plain_s / np.mean(times), "×", least=50)
    report("100,000 heads: the mean frame", 1000 * np.mean(times), "ms", most=10)
    report("A frame with a tick", 1000 * np.median(times[::6]), "ms", most=10)


if __name__ == "__main__":
    main()

"""A crowd of lifelike heads, against the plain port of their stepping rule."""

import time
from dataclasses import asdict
from functools import partial
from typing import NamedTuple

import numpy as np

import plain_lifelike
from lookwalk import head
from measuring import report

AGENTS = 100_000
PORTED_AGENTS = 2000  # the port steps only these, and its time is scaled up
FRAMES = 120
FRAME_S = 1 / 60
FRAMES_PER_TICK = 6
SEED = 0


class Timing(NamedTuple):
    """The seconds that each frame took, and every agent's yaw and pitch after the last."""

    frame_s: np.ndarray
    angles_deg: np.ndarray


def time_library(profile: head.Lifelike, characters: np.ndarray) -> Timing:
    """Step the whole crowd, after a step of another that loads the compiled code."""
    profiles = {"walking": profile}
    head.step_lifelike(head.start_lifelike(profiles), "walking", np.random.default_rng())
    crowd = head.start_lifelike(profiles, character=characters)
    random = np.random.default_rng(SEED)
    frame_s = []
    for _ in range(FRAMES):
        started = time.perf_counter()
        angles_deg = head.step_lifelike(crowd, "walking", random, dt_s=FRAME_S)
        frame_s.append(time.perf_counter() - started)
    return Timing(np.array(frame_s), angles_deg)


def time_port(profile: head.Lifelike, characters: np.ndarray) -> Timing:
    """Step the first agents one by one, with the random numbers that the library gives them."""
    random = np.random.default_rng(SEED)
    draws_by_tick = []
    for _ in range(FRAMES // FRAMES_PER_TICK):
        draws = np.column_stack([random.random(AGENTS), random.standard_normal((AGENTS, 2))])
        draws_by_tick.append(draws[:PORTED_AGENTS])
    drawers = [partial(next, iter(draws)) for draws in np.stack(draws_by_tick, axis=1).tolist()]
    agents = [plain_lifelike.Agent(character) for character in characters[:PORTED_AGENTS].tolist()]
    profile_json = asdict(profile)
    frame_s = []
    for _ in range(FRAMES):
        started = time.perf_counter()
        angles_deg = [
            plain_lifelike.step(agent, profile_json, FRAME_S, draw)
            for agent, draw in zip(agents, drawers, strict=True)
        ]
        frame_s.append(time.perf_counter() - started)
    return Timing(np.array(frame_s), np.array(angles_deg))


def main() -> None:
    """Check that the two agree, and report their speeds."""
    recordings = head.synthesize_recordings(sessions=1, duration_s=120, actions=["walking"])
    individuals = head.fit_individuals(head.clean(head.resample(recordings)))
    profile = head.pool_individuals(individuals.values())
    characters = np.random.default_rng(1).random(AGENTS)

    library = time_library(profile, characters)
    port = time_port(profile, characters)
    np.testing.assert_allclose(library.angles_deg[:PORTED_AGENTS], port.angles_deg, atol=1e-6)

    mean_frame_s = library.frame_s.mean()
    speedup = port.frame_s.mean() * AGENTS / PORTED_AGENTS / mean_frame_s
    tick_frame_s = np.median(library.frame_s[::FRAMES_PER_TICK])
    report("Lifelike heads, against the plain port", speedup, "×", least=50)
    report("100,000 heads: the mean frame", 1000 * mean_frame_s, "ms", most=10)
    report("A frame with a tick", 1000 * tick_frame_s, "ms", most=10)


if __name__ == "__main__":
    main()

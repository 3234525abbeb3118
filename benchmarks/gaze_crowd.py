"""A crowd's gaze, against a loop over agents in NumPy that gives the same results."""

import time

import numpy as np
from scipy.spatial.transform import Rotation

import plain_gaze
from lookwalk import body, gaze
from lookwalk.gaze.stepping import GazeFrame
from measuring import report

STEP_S, TARGETS = 1 / 60, 16


def scene(agents: int, frames: int) -> tuple[gaze.Rig, np.ndarray, list[np.ndarray]]:
    """Each agent has its own targets, which circle slowly."""
    rig, draws = (
        gaze.build_rig(body.build_skeleton(height_m=1.75, mass_kg=75)),
        np.random.default_rng(0),
    )
    bases = rig.joints[0] + draws.uniform(-50, 50, (agents, 3)) * [1, 1, 0]
    centres = bases[:, None] + draws.uniform([1, -4, -0.5], [4, 4, 1.5], (agents, TARGETS, 3))
    phases = draws.uniform(0, 2 * np.pi, centres.shape)
    return rig, bases, [centres + 0.2 * np.sin(phases + 2 * at * STEP_S) for at in range(frames)]


def run_library(rig: gaze.Rig, bases: np.ndarray, frames: list) -> tuple[GazeFrame, list[float]]:
    crowd, times = gaze.start_gaze(rig, len(bases)), []
    for at, points in enumerate(frames):
        started = time.perf_counter()
        look = gaze.step_gaze(crowd, points, dt_s=STEP_S * bool(at), position=bases)
        times.append(time.perf_counter() - started)
    return look, times[1:]


def run_plain(rig: gaze.Rig, bases: np.ndarray, frames: list) -> tuple[list, float]:
    keys = gaze.start_gaze(rig, len(bases))._agents["key"].tolist()
    agents = [plain_gaze.agent(rig, *each, STEP_S) for each in zip(bases, keys, strict=True)]
    for agent in agents:
        next(agent)
    started = time.perf_counter()
    for points in frames:
        found = [agent.send(own) for agent, own in zip(agents, points, strict=True)]
    return found, (time.perf_counter() - started) / len(frames)


def largest_difference(look: GazeFrame, plain: list) -> float:
    bones = Rotation.from_quat(look.rotation.reshape(-1, 4)).as_matrix()
    lines = Rotation.from_quat(look.eye_rotation.reshape(-1, 4)).apply([1, 0, 0])
    pairs = zip((bones, lines, look.lid, look.target), zip(*plain, strict=True), strict=True)
    return max(np.abs(ours.ravel() - np.ravel(theirs)).max() for ours, theirs in pairs)


def main() -> None:
    rig, bases, frames = scene(10_000, 61)
    run_library(rig, bases[:1], [x[:1] for x in frames])
    look, times = run_library(rig, bases, frames)
    plain, plain_s = run_plain(rig, bases, frames)
    if largest_difference(look, plain) > 1e-5:
        raise SystemExit("The library and the plain loop disagree.")
    _, fewer = run_library(rig, bases[:1000], [x[:1000] for x in frames])
    report("10,000 gazes, against a NumPy loop", plain_s / np.mean(times), "×", least=100)
    report("Ten times the agents: time", np.mean(times) / np.mean(fewer), "×", most=12)
    report("10,000 gazes: the mean frame", 1000 * np.mean(times), "ms", most=16.7)
    report("A frame with attention's tick", 1000 * np.median(times[5::6]), "ms", most=16.7)


if __name__ == "__main__":
    main()

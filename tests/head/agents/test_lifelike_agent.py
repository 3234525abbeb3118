import inspect
from functools import partial

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline

import plain_lifelike
from head_cases import MINUTE_S, TRACE, TRACE_PROFILES, lifelike_of
from lookwalk import InputError, head


def play(profiles, action, rate_hz, duration_s, agents=1, **options):
    """Yaw and pitch by frame, agent and axis."""
    crowd = head.start_lifelike(profiles, character=np.linspace(0, 1, agents), **options)
    step = partial(head.step_lifelike, crowd, action, np.random.default_rng(0), dt_s=1 / rate_hz)
    return np.array([step() for _ in range(round(rate_hz * duration_s))])


def worst_error_deg(port):
    """How far a port, given as its module's namespace, strays from the recorded trace."""
    errors_deg = []
    for run in TRACE["runs"]:
        agent = port["Agent"](run["character"], run["relative_to_body"])
        draw = partial(next, iter(run["draws"]), [0, 0, 0])
        for frame in run["frames"]:
            angles = port["step"](agent, TRACE["lifelike"][frame["action"]], frame["dt_s"], draw)
            errors_deg.append(np.subtract(angles, [frame["yaw_deg"], frame["pitch_deg"]]))
    return np.abs(errors_deg).max()


def test_the_port_and_the_library_both_give_the_recorded_trace():
    assert [len(run["frames"]) for run in TRACE["runs"]] == [168, 168]
    assert worst_error_deg(vars(plain_lifelike)) < 1e-6
    for run in TRACE["runs"]:
        crowd = head.start_lifelike(
            TRACE_PROFILES, character=run["character"], relative_to_body=run["relative_to_body"]
        )
        random = np.random.default_rng(0)
        for frame in run["frames"]:
            (angles_deg,) = head.step_lifelike(crowd, frame["action"], random, dt_s=frame["dt_s"])
            assert angles_deg == pytest.approx([frame["yaw_deg"], frame["pitch_deg"]], abs=1e-6)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ('"far" if is_far else "near"', '"near"'),
        ("math.floor(agent.character * count)", "round(agent.character * (count - 1))"),
        ("axis | edges |", "axis |"),
        (' | {"centre_deg": 0}', ""),
        (" - 1e-6", ""),
        ("total = sum(weights)", "total = 1000"),
        ("EXCESS_RETURN_PER_TICK = 0.03", "EXCESS_RETURN_PER_TICK = 0"),
    ],
)
def test_the_trace_catches_a_wrong_port(right, wrong):
    source = inspect.getsource(plain_lifelike)
    assert right in source
    port = {}
    exec(source.replace(right, wrong), port)
    assert worst_error_deg(port) > 0.01


@pytest.mark.parametrize("rate_hz", [7, 30, 144])
def test_any_frame_rate_samples_one_smooth_spline(rate_hz):
    knots = play(TRACE_PROFILES, "running", 10, 11, relative_to_body=False)[:, 0]
    spline = CubicHermiteSpline(np.arange(1, 111) / 10, knots, np.gradient(knots, 0.1, axis=0))
    frames = play(TRACE_PROFILES, "running", rate_hz, 10, relative_to_body=False)[rate_hz:, 0]
    time_s = 1 + np.arange(1, len(frames) + 1) / rate_hz
    np.testing.assert_allclose(frames, spline(time_s), atol=1e-6)


def test_no_head_drifts_or_leaves_the_necks_range_in_an_hour():
    random = np.random.default_rng(0)
    noiseless = [0 * MINUTE_S, 200 * MINUTE_S, 170 * np.sin(MINUTE_S), np.exp(MINUTE_S / 12)]
    too_short = MINUTE_S[:3] ** 2
    random_walks = [random.normal(0, step_deg, 600).cumsum() for step_deg in (0.01, 1, 8)]
    profiles = lifelike_of(*noiseless, too_short, *random_walks)
    individuals = profiles["a"].individuals

    turned_deg = abs(play(profiles, "a", 10, 3600, agents=7 * 40)[..., 0])
    assert turned_deg.max() < 80
    # The mean for each individual, in each third of the hour.
    first, second, third = turned_deg.reshape(3, -1, 7, 40).mean(axis=(1, 3))
    assert third == pytest.approx(second, rel=0.1, abs=0.01)
    # From rest, an agent fitted to a curve without noise takes minutes to get going.
    is_noisy = np.isin(individuals, lifelike_of(*random_walks)["a"].individuals)
    assert is_noisy.sum() == 3
    assert third[is_noisy] == pytest.approx(first[is_noisy], rel=0.1, abs=0.01)

    in_room_deg = play(profiles, "a", 10, 3600, agents=7, relative_to_body=False)[..., 0]
    for yaw_deg, individual in zip(in_room_deg.T, individuals, strict=True):
        usual_range_deg = individual.yaw.high_deg - individual.yaw.low_deg
        assert abs(yaw_deg - individual.yaw.centre_deg).max() <= 3 * usual_range_deg + 0.1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: head.start_lifelike(head.published_profiles().lifelike), "published"),
        (lambda: head.start_lifelike(head.published_profiles()), "part of profiles"),
        (lambda: head.start_lifelike(TRACE_PROFILES, character=[0.5, 2]), "from 0 to 1"),
        (lambda: play(TRACE_PROFILES, "runnin", 10, 1), "Did you mean 'running'"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()

import numpy as np
import pytest
import xarray as xr

from lookwalk import InputError, body
from lookwalk._core.rotations import unit
from lookwalk._core.signals import zero_phase_lowpass

ADULT = body.build_skeleton(mass_kg=70, height_m=1.75)
TIME = np.arange(200) / 100
SWING = body.pose(ADULT, TIME, angles_deg={"left_hip": {"flexion": 40 * np.sin(2 * np.pi * TIME)}})


def hip(motion):
    return body.joint_angles(motion)["flexion"].sel(joint="left_hip").to_numpy()


def test_the_moving_average_closes_a_step_geometrically_in_position_and_in_angle():
    step = (TIME > 0).astype(float)
    motion = body.pose(
        ADULT,
        TIME,
        angles_deg={"left_hip": {"flexion": 80 * step}},
        root_m=np.outer(step, [1, 0, 0]),
    )
    smooth, closed = body.average_motion(motion, alpha=0.3), 1 - 0.7 ** np.arange(200)
    assert hip(smooth) == pytest.approx(80 * closed)
    assert smooth["position"].sel(segment="pelvis", space="x").to_numpy() == pytest.approx(closed)


@pytest.mark.parametrize("smooth", [body.filter_motion, body.average_motion])
def test_the_sign_of_a_quaternion_does_not_matter(smooth):
    signs = xr.DataArray(np.random.default_rng(0).choice([-1, 1], 200), dims="time")
    assert hip(smooth(SWING.assign(rotation=SWING.rotation * signs))) == pytest.approx(
        hip(smooth(SWING))
    )


def test_the_zero_phase_filter_keeps_the_movement_and_takes_out_the_jitter():
    noisy = body.add_jitter(SWING, seed=1, position_m=0.002, rotation_deg=0.5)
    smooth = body.filter_motion(noisy)
    assert np.std(hip(smooth) - hip(SWING)) < np.std(hip(noisy) - hip(SWING)) / 2
    assert body.find_jitter(noisy).mean() > 0.5
    assert not body.find_jitter(smooth).any()


def test_jitter_is_found_where_it_is_and_not_in_brisk_movement():
    bumped = SWING.copy(deep=True)
    bumped["position"].loc[{"time": 1.0, "segment": "head", "space": "z"}] += 0.01
    flags = body.find_jitter(bumped)
    assert flags.sel(time=1.0, segment="head")
    assert flags.sum() == flags.sel(time=slice(0.975, 1.025), segment="head").sum()


def test_jitter_follows_its_seed():
    first, again, other = (body.add_jitter(SWING, seed=seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_hampel_replaces_a_spike_and_then_averages_three():
    ramp = xr.DataArray(np.arange(200.0), {"time": TIME})
    assert body.remove_spikes(ramp.where(TIME != 1, 900))[1:-1].to_numpy() == pytest.approx(
        ramp[1:-1]
    )
    edge = body.remove_spikes(xr.DataArray(3.0 * (TIME >= 1), {"time": TIME}))
    assert edge[98:102].to_numpy() == pytest.approx([0, 1, 2, 3])


def test_impossible_settings_are_refused():
    with pytest.raises(InputError, match="below 50, not 60"):
        body.filter_motion(SWING, cutoff_hz=60)
    with pytest.raises(InputError, match="alpha must be above 0"):
        body.average_motion(SWING, alpha=0)


@pytest.mark.parametrize("frames", [5, 40, 300])
def test_the_compiled_filter_is_scipys_whatever_the_quaternions_signs(frames):
    skeleton = body.build_skeleton(mass_kg=70, height_m=1.75)
    noisy = body.add_jitter(body.pose(skeleton, np.arange(frames) / 100), seed=frames)
    signs = np.random.default_rng(frames).choice([-1, 1], (frames, 22, 1))
    smooth = body.filter_motion(noisy.assign(rotation=noisy["rotation"] * (signs * signs[0])))
    position, rotation = (zero_phase_lowpass(poses, 100, 6) for poses in body.segment_poses(noisy))
    assert smooth["position"].to_numpy() == pytest.approx(position, abs=1e-12)
    assert smooth["rotation"].to_numpy() == pytest.approx(unit(rotation), abs=1e-12)

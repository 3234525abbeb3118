import numpy as np
import pytest

from lookwalk import body
from lookwalk.body.gait_analysis.leg_curves import leg_angles, leg_loads, progression_angles

ADULT = body.build_skeleton(mass_kg=70, height_m=1.75)
TIME_S = np.arange(201) / 100


@pytest.mark.parametrize("side", body.SIDES)
def test_signs_are_the_clinical_ones_on_both_sides(side):
    sign = body.SIDE_SIGN[side]
    angles_deg = {
        f"{side}_knee": {"flexion": 40, "abduction": -3, "external_rotation": 6},
        f"{side}_ankle": {"flexion": 12},
        f"{side}_hip": {"external_rotation": 1},
    }
    motion = body.pose(ADULT, [0.0], angles_deg=angles_deg)
    angles = leg_angles(motion, motion).sel(side=side, time=0).to_series()
    expected = {"pelvis_tilt_deg": 10, "hip_flexion_deg": 10, "hip_rotation_deg": -1}
    expected |= {"knee_flexion_deg": 40, "knee_adduction_deg": 3, "knee_rotation_deg": -6}
    expected |= {"ankle_dorsiflexion_deg": 12}
    assert angles[list(expected)].to_dict() == pytest.approx(expected, abs=0.05)

    # The pelvis is turned to bring this side forward, and rolled to lift it.
    root_deg = {"abduction": 4 * sign, "external_rotation": -8 * sign}
    motion = body.pose(ADULT, [0.0], angles_deg={"root": root_deg})
    position = motion["position"].sel(time=0)
    hip = position.sel(segment=f"{side}_thigh") - position.sel(segment="pelvis")
    assert hip.sel(space="x") > 0 and hip.sel(space="z") > 0
    obliquity = leg_angles(motion, motion).sel(side=side, quantity="pelvis_obliquity_deg")
    assert obliquity.item() == pytest.approx(4, abs=0.1)
    rotation, foot = motion["rotation"].to_numpy(), body.SIDES.index(side)
    assert progression_angles(rotation, foot, np.array([1.0, 0, 0]))[0] == pytest.approx(8, abs=0.1)


def test_the_work_of_a_hip_is_the_energy_that_the_leg_gains():
    lift_deg = 60 * np.sin(np.pi * TIME_S / 4) ** 2
    angles_deg = {"left_hip": {"flexion": lift_deg, "abduction": lift_deg / 2}}
    motion = body.pose(ADULT, TIME_S, angles_deg=angles_deg)
    power = leg_loads(ADULT, motion, body.inverse_dynamics(ADULT, motion)).sel(side="left")
    rise_m = body.centre_of_mass(ADULT, motion).sel(space="z").diff("time").sum()
    work = power.sel(quantity="hip_power_w_per_kg").integrate("time")
    assert work.item() == pytest.approx(body.GRAVITY_M_S2 * rise_m.item(), rel=1e-3)
    assert abs(power.sel(quantity="knee_power_w_per_kg")).max() < 1e-9


def test_a_rotation_that_no_markers_measure_is_not_reported(study_of, walk_trial):
    trial = walk_trial("level")
    absent = [name for name in trial["marker"].to_numpy() if name.endswith(("medial", "sis"))]
    curves = body.gait_curves(study_of(walk=trial.drop_sel(marker=absent, landmark=absent)))
    unknown = curves.filter(like="_deg").isna().all()
    assert set(unknown.index[unknown]) == {
        "pelvis_tilt_deg",
        "hip_rotation_deg",
        "knee_adduction_deg",
        "knee_rotation_deg",
    }

import numpy as np
import pytest

from lookwalk import body

G = 9.80665
ADULT = body.build_skeleton(mass_kg=70, height_m=1.75)
TIME = np.arange(101) / 100


@pytest.mark.parametrize("seed", range(4))
def test_loads_are_pinocchios_for_any_motion_and_external_forces(seed):
    pytest.importorskip("pinocchio")
    import pinocchio_peer as peer

    skeleton = body.build_skeleton(mass_kg=50 + 15 * seed, height_m=1.5 + seed / 8, sex="female")
    state, forces = peer.random_case(skeleton, 40, seed)
    ours = body.inverse_dynamics(skeleton, body.propagate(skeleton, state), forces)
    model = peer.build_model(skeleton)
    theirs = peer.world_loads(model, peer.rnea_inputs(model, state, forces))
    for name, expected in zip(("force", "torque"), theirs, strict=True):
        error = np.linalg.norm(ours[name] - expected, axis=-1) / np.linalg.norm(expected, axis=-1)
        assert error.max() < 1e-9


def test_a_body_in_free_fall_has_no_loads():
    falling = body.pose(ADULT, TIME, root_m=np.outer(-G * TIME**2 / 2, [0, 0, 1]))
    assert abs(body.inverse_dynamics(ADULT, falling).to_dataarray()).max() < 1e-7


def test_a_spinning_arm_pulls_on_its_shoulder_with_m_omega_squared_r():
    angles = {"root": {"external_rotation": 360 * TIME}, "left_shoulder": {"abduction": 90}}
    motion = body.pose(ADULT, TIME, angles_deg=angles)
    loads = body.to_anatomical(body.inverse_dynamics(ADULT, motion), motion)
    arm = ADULT.sel(segment=["left_upper_arm", "left_forearm", "left_hand"])
    radii = motion["position"][0].sel(space="y") - arm["centre"].sel(space="z")
    pull = float((arm["mass"] * radii).sum()) * (2 * np.pi) ** 2
    tension = -loads["compression"].sel(joint="left_shoulder")[1:-1]
    assert tension.to_numpy() == pytest.approx(pull, rel=1e-3)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    ("joint", "angle", "torque", "sign"),
    [
        ("hip", "flexion", "extension", -1),
        ("knee", "flexion", "extension", -1),
        ("elbow", "flexion", "extension", -1),
        ("ankle", "flexion", "extension", -1),
        ("hip", "abduction", "abduction", 1),
        ("shoulder", "abduction", "abduction", 1),
    ],
)
def test_holding_a_limb_up_takes_the_muscles_that_lift_it(side, joint, angle, torque, sign):
    motion = body.pose(ADULT, TIME[:5], angles_deg={f"{side}_{joint}": {angle: 40}})
    loads = body.to_anatomical(body.inverse_dynamics(ADULT, motion), motion)
    assert (sign * loads[torque].sel(joint=f"{side}_{joint}") > 0.1).all()


def test_a_force_on_a_lever_loads_a_joint_like_its_torque():
    skeleton = body.build_skeleton(mass_kg=70, height_m=1.75)
    motion = body.pose(skeleton, np.arange(5) / 100)
    ahead = motion["position"].sel(segment="left_hand").values + np.array([0.3, 0, 0])
    lever, torque, neither = (
        body.inverse_dynamics(
            skeleton, motion, body.apply_force(motion, "left_hand", [0, 0, -10], **extra)
        )
        for extra in ({"point_m": ahead}, {"torque_nm": [0, 3, 0]}, {})
    )
    assert lever["torque"].values == pytest.approx(torque["torque"].values)
    assert abs(lever["torque"] - neither["torque"]).max() == pytest.approx(3)

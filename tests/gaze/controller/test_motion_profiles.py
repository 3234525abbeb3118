import pytest
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation, Slerp

from lookwalk.gaze.controller.motion_profiles import critically_damped_spring, slerp_towards


@pytest.mark.parametrize("step_s", [0.001, 0.1, 3])
def test_the_spring_solves_its_equation_in_one_step_of_any_length(step_s):
    def slope(time_s, state):
        return state[1], (1 + 0.5 * time_s - state[0]) / 0.2**2 - 2 * state[1] / 0.2

    exact = solve_ivp(slope, (0, step_s), (-0.3, 2), rtol=1e-11, atol=1e-12).y[:, -1]
    state = critically_damped_spring(-0.3, 2.0, 1.0, 1 + 0.5 * step_s, step_s, 0.2, 0.0)
    assert state == pytest.approx(exact)


def test_slerp_is_scipys():
    ends = Rotation.from_euler("ZY", [[-40, 10], [70, -30]], True)
    rotation = slerp_towards(
        *map(tuple, ends.as_quat()), 0.3 * (ends[0].inv() * ends[1]).magnitude()
    )
    assert rotation == pytest.approx(Slerp([0, 1], ends)(0.3).as_quat())

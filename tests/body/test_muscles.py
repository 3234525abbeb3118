import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from lookwalk import body
from lookwalk.body.muscles import static_optimisation

ADULT = body.build_skeleton(mass_kg=70, height_m=1.75)
TIME = np.arange(301) / 100
STILL = body.pose(ADULT, TIME)


@given(st.integers(0, 1000))
def test_static_optimisation_is_a_general_optimisers(seed):
    generator = np.random.default_rng(seed)
    max_moments = np.hstack([np.eye(3), -np.eye(3), generator.normal(size=(3, 3))])
    moments = generator.normal(size=(30, 3)) * generator.integers(0, 2, (30, 3))
    ours = static_optimisation(max_moments, moments)
    assert ours.min() >= 0
    assert ours @ max_moments.T == pytest.approx(moments, abs=1e-7)
    theirs = minimize(
        lambda a: a @ a,
        np.ones(9),
        bounds=[(0, None)] * 9,
        constraints={"type": "eq", "fun": lambda a: max_moments @ a - moments[-1]},
        tol=1e-12,
    )
    assert ours[-1] == pytest.approx(theirs.x, abs=1e-4)


def test_contact_force_is_net_force_plus_the_pull_of_the_muscles():
    loads = 0 * body.to_anatomical(body.inverse_dynamics(ADULT, STILL), STILL)
    loads["compression"] += 600
    tall, angles = body.build_skeleton(mass_kg=75, height_m=1.8), body.joint_angles(STILL)
    assert body.knee_contact(tall, loads, angles)["contact"].to_numpy() == pytest.approx(600)
    loads["extension"].loc[{"joint": "left_knee"}] = 42
    knee = body.knee_contact(tall, loads, angles, two_joint_cost=100).isel(time=0).sel(side="left")
    assert knee["net"] == pytest.approx(600)
    assert knee["contact"] == pytest.approx(600 + 1000 * np.cos(np.radians(20.6)), rel=1e-3)

import numpy as np
import pytest
import xarray as xr

import planned
from lookwalk import body

LENGTHS = ["speed_m_s", "stride_length_m", "step_length_m", "step_width_m"]


def test_steps_are_those_that_were_planned(level_study):
    footsteps = planned.walk("level").plan.footsteps
    strides = body.spatiotemporal_table(level_study).query("cycle_from == 'contact'")
    assert len(strides) >= 3
    for stride in strides.itertuples():
        last = (footsteps["start_s"] - stride.end_s).abs().idxmin()
        first, other, own = footsteps.loc[last - 2 : last].itertuples()
        assert stride.side == own.side
        assert stride.stride_length_m == pytest.approx(abs(own.x_m - first.x_m), abs=0.015)
        assert stride.step_length_m == pytest.approx(abs(own.x_m - other.x_m), abs=0.015)
        assert stride.step_width_m == pytest.approx(abs(own.y_m - other.y_m), abs=0.035)
        assert stride.cadence_steps_min == pytest.approx(120 / (own.start_s - first.start_s), abs=4)
        assert stride.stance_time_s == pytest.approx(first.end_s - first.start_s, abs=0.06)


@pytest.mark.parametrize(("belt_m_s", "heading_deg"), [(1.1, 0), (0, 140), (0.6, -75)])
def test_a_belt_or_another_direction_changes_nothing(
    level_study, study_of, walk_trial, belt_m_s, heading_deg
):
    trial = walk_trial("level")
    cos, sin = np.cos(np.radians(heading_deg)), np.sin(np.radians(heading_deg))
    turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    moved = trial["markers"] - belt_m_s * trial["time"] * xr.DataArray([1, 0, 0], dims="space")
    trial = trial.assign(
        markers=moved.copy(data=moved.to_numpy() @ turn.T),
        static=trial["static"].copy(data=trial["static"].to_numpy() @ turn.T),
    )
    study = study_of(walk=trial)
    strides = body.spatiotemporal_table(study)
    assert set(strides["activity"]) == {"treadmill" if belt_m_s else "level"}
    expected = body.spatiotemporal_table(level_study)
    np.testing.assert_allclose(strides[LENGTHS], expected[LENGTHS], atol=0.005)
    turned = ["pelvis_rotation_deg", "foot_progression_deg", "ground_forward_bw"]
    curves, expected = body.gait_curves(study), body.gait_curves(level_study)
    assert ((curves[turned] - expected[turned]).abs().quantile(0.95) < [0.3, 0.3, 0.02]).all()

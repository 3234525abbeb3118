import numpy as np
import pytest

from lookwalk.body.gait_analysis.strides import find_strides, sample_at


def test_a_cycle_runs_from_contact_to_contact_and_knows_the_other_foots_events(stance_table):
    stances = stance_table(2.0, left=[(0.5, 1.1), (1.5, 2.0)], right=[(0, 0.62), (1.0, 1.6)])
    left = find_strides(stances)[1]
    assert left.span_s == (0.5, 1.5)
    assert left.double_supports_s == pytest.approx([0.12, 0.1])
    assert left.step_start_s == 1.0
    assert left.cycle_times_s[[0, 60, 100]] == pytest.approx([0.5, 1.1, 1.5])


def test_the_swing_before_completes_a_cycle_that_the_trial_cuts_short(stance_table):
    stances = stance_table(1.3, left=[(0, 0.1), (0.5, 1.1)], right=[(0, 0.62), (1.0, 1.3)])
    (stride,) = find_strides(stances).values()
    assert stride.span_s == (0.1, 1.1)
    assert stride.cycle_times_s[[0, 59, 61, 100]] == pytest.approx([0.5, 1.09, 0.11, 0.5])


def test_feet_do_not_alternate_in_jumps_or_hops(stance_table):
    spans = [(0.2, 0.5), (0.9, 1.2), (1.6, 1.9)]
    for stances in (stance_table(2, left=spans, right=spans), stance_table(2, left=spans)):
        assert [stride.alternates for stride in find_strides(stances).values()].count(True) == 0


def test_a_shuffle_between_two_jumps_is_no_stride(stance_table):
    left, right = [(0.2, 1.5), (2.0, 2.5)], [(0.21, 0.7), (1.0, 1.49), (2.0, 2.5)]
    strides = find_strides(stance_table(3, left=left, right=right))
    assert not any(stride.alternates for stride in strides.values())


def test_sampling_is_linear_interpolation_and_keeps_gaps():
    generator = np.random.default_rng(0)
    frames_s, values = np.arange(50) / 100, generator.normal(size=50)
    values[20] = np.nan
    times_s = generator.uniform(-0.1, 0.6, 200)
    expected = np.interp(times_s, frames_s, values)
    np.testing.assert_allclose(sample_at(times_s, frames_s, values), expected)

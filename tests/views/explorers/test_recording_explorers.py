import pytest

from lookwalk import head, views
from support import sessions_of


def test_an_explorer_gives_the_numbers_of_a_run(last_explorer, cohort):
    cleaned = head.clean(cohort, head.Cleaning(yaw_cutoff_hz=1, travel_actions=["walking"]))
    sessions = sessions_of(cleaned, head.Segmentation(state_window_s=3))

    views.explore_states(cohort, head.Cleaning(travel_actions=["walking"]))
    controls, caption, _ = last_explorer()
    controls["yaw_cutoff_hz"].value = 1
    controls["state_window_s"].value = 3
    for recording in (5, 6):
        controls["recording"].value = recording
        expected = sessions.iloc[recording]
        assert f"scan amplitude {expected['scan_amplitude_deg']:.1f}°" in caption.value
        assert f"steady {expected['steady']:.0%}" in caption.value


@pytest.mark.parametrize(
    "explore", [views.explore_cleaning, views.explore_states, views.explore_parameters]
)
def test_every_slider_works_at_both_ends(assert_sliders_work_at_both_ends, cohort, explore):
    explore(cohort)
    assert_sliders_work_at_both_ends()

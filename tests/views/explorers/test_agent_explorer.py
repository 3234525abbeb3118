from dataclasses import replace

from lookwalk import head, views
from lookwalk.views.explorers.agent_explorer import edited_profile


def test_every_slider_works_at_both_ends(assert_sliders_work_at_both_ends, cohort):
    views.explore_agents(cohort, head.published_profiles())
    assert_sliders_work_at_both_ends(leave="scanning")  # one state must keep a share


def test_choosing_a_recording_loads_its_actions_profile(last_explorer, cohort):
    views.explore_agents(cohort, head.published_profiles())
    controls = last_explorer().controls
    assert controls["scan_amplitude_deg"].value == 18.2
    controls["recording"].value = 2
    assert controls["scan_amplitude_deg"].value == 14.8


def test_an_edit_scales_the_shares_and_the_dwell_times():
    walking = head.published_profiles().actions["walking"]
    profile = replace(walking, dwell_s=(1, 3), dwell_counts=(1, 1))
    slider_values = {"steady": 1, "scanning": 1, "rapid_turn": 0, "switching_interval_s": 4.4}
    edited = edited_profile(profile, slider_values)
    assert (edited.steady, edited.scanning) == (0.5, 0.5)
    assert edited.dwell_s == (2, 6)

import numpy as np
import pytest

from lookwalk import body
from lookwalk.body.gait_analysis.activities import Activity, classify_stances
from lookwalk.body.gait_analysis.spatiotemporal import FootPaths
from lookwalk.body.gait_analysis.strides import find_strides
from lookwalk.body.gait_events import contact_table

ADULT = body.build_skeleton(mass_kg=70, height_m=1.75)
TIME_S = np.arange(0, 4.01, 0.02)
WALK = {"left": [(0.2, 0.8), (1.2, 1.8), (2.2, 2.8)], "right": [(0, 0.3), (0.7, 1.3), (1.7, 2.3)]}
RUN = {"left": [(0.2, 0.5), (1.2, 1.5), (2.2, 2.5)], "right": [(0.7, 1.0), (1.7, 2.0)]}
JUMPS = {"left": RUN["left"], "right": RUN["left"]}


@pytest.mark.parametrize(
    ("spans", "velocity_m_s", "turning_deg_s", "expected"),
    [
        (WALK, [1.2, 0, 0], 0, Activity.LEVEL),
        (WALK, [1.0, 0.7, 0], 30, Activity.TURN),
        (WALK, [0.6, 0, 0.34], 0, Activity.STAIRS_UP),
        (WALK, [0.6, 0, -0.34], 0, Activity.STAIRS_DOWN),
        (WALK, [-0.8, 0, 0], 0, Activity.BACKWARD),
        (WALK, [0, 0.5, 0], 0, Activity.IRREGULAR),
        (WALK, [0, 0, 0], 0, Activity.IN_PLACE),
        (RUN, [3, 0, 0], 0, Activity.RUNNING),
        (JUMPS, [1, 0, 0], 0, Activity.IRREGULAR),
    ],
)
def test_each_kind_of_stride(stance_table, spans, velocity_m_s, turning_deg_s, expected):
    stances = stance_table(4.0, **spans)
    angles_deg = {"root": {"external_rotation": turning_deg_s * TIME_S}}
    motion = body.pose(ADULT, TIME_S, angles_deg=angles_deg)
    feet = np.stack([np.outer(TIME_S, velocity_m_s)] * 2, axis=1)
    paths = FootPaths(TIME_S, feet, feet, np.zeros(3))
    activities = classify_stances(stances, find_strides(stances), motion, paths, Activity.LEVEL)
    assert activities[2] == expected


@pytest.mark.parametrize(("spans", "is_running"), [(WALK, False), (RUN, True), (JUMPS, False)])
def test_a_trial_is_a_run_only_with_flights_from_foot_to_foot(spans, is_running):
    rows = [
        (f"{side}_foot", *span, np.zeros(3), [0, 0, 1]) for side in spans for span in spans[side]
    ]
    activity = body.classify_activity(ADULT, body.pose(ADULT, TIME_S), contact_table(rows))
    assert (activity == "running") == is_running


@pytest.mark.full
def test_the_steps_on_a_stair_are_kept_apart_from_those_before_it(study_of, walk_trial):
    strides = body.spatiotemporal_table(study_of(walk=walk_trial("ascent")))
    assert set(strides["activity"]) == {"level", "stairs_up"}
    assert (strides["activity"] == "stairs_up").sum() >= 9

import pytest

from lookwalk.body.markers.recognition.label_words import read_label, subject_prefixes


@pytest.mark.parametrize(
    ("label", "meaning"),
    [
        ("L_IAS", ("left", "asis", "")),
        ("WaistRFront", ("right", "asis", "")),
        ("RxLatMal", ("right", "ankle", "lateral")),
        ("RMALM", ("right", "ankle", "medial")),
        ("Knee_L_Med", ("left", "knee", "medial")),
        ("r_mknee_study", ("right", "knee", "medial")),
        ("RightKneeJointCentre", ("right", "knee", "centre")),
        ("heel_r", ("right", "heel", "")),
        ("L5MT", ("left", "forefoot", "lateral")),
        ("left_foot_index", ("left", "toe_tip", "")),
        ("ThighL2", ("left", "thigh_cluster", "")),
        ("LBackAsis", ("left", "psis", "")),
        ("R.TO", ("right", "forefoot", "")),
        ("L.HE", ("left", "heel", "")),
        ("GD", ("right", "knee", "")),
        ("CG", ("left", "ankle", "")),
        ("CDIG", ("left", "knee", "medial")),
        ("V.Sacral", ("", "sacrum", "")),
    ],
)
def test_a_label_is_read_as_side_site_and_aspect(label, meaning):
    assert meaning in [reading[:3] for reading in read_label(label)]


@pytest.mark.parametrize("label", ["L_Thigh_Upper", "L.Thigh.Rear", "LPSIS", "LS1", "LHeel"])
def test_a_left_label_is_never_read_as_right_or_on_the_midline(label):
    assert {reading.side for reading in read_label(label)} == {"left"}


def test_a_subjects_name_is_not_read_as_a_landmark():
    labels = [f"Rshane_{side}{site}" for side in "LR" for site in ("ASI", "KNE", "HEE")]
    sites = subject_prefixes(labels)
    assert max(sites, key=sites.get) == "Rshane_"

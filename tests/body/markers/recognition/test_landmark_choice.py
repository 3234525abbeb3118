import contextlib
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from lookwalk import InputError, InputWarning, body
from lookwalk.body.io.capture import Capture
from lookwalk.body.io.motion_formats import read_capture
from lookwalk.body.io.trial_assembly import assemble_trial
from motion_files import MASS_KG, SQUATS, assert_true_moments, markers, write_trc

pytestmark = [
    pytest.mark.filterwarnings("error::lookwalk.InputWarning"),
    # These bodies have no trunk to lean.
    pytest.mark.filterwarnings("ignore:.*(no markers on|cannot balance):lookwalk.InputWarning"),
]
SITES = ("ASI", "PSI", "KNE", "KNM", "ANK", "MED", "HEE", "TOE")
# {S} is L or R, {F} is G or D, and {side} is left or right.
DIALECTS = {
    "IOR": "{S}_IAS {S}_IPS {S}_FLE {S}_FME {S}_FAL {S}_TAM {S}_FCC {S}_FM2",
    "Helen Hayes": "{S}.ASIS {S}.PSIS {S}.Knee {S}.Knee.Medial {S}.Ankle {S}.Ankle.Medial "
    "{S}.Heel {S}.Toe",
    "four letters": "{S}ASI {S}PSI {S}KNE {S}KNE {S}ANK {S}ANK {S}HEE {S}TOE",
    "CMU": "Jo:{S}FWT Jo:{S}BWT Jo:{S}KNE Jo:{S}MKN Jo:{S}ANK Jo:{S}MAN Jo:{S}HEE Jo:{S}TOE",
    "Rajagopal": "{S}ASI {S}PSI {S}LFC {S}MFC {S}LMAL {S}MMAL {S}CAL {S}TOE",
    "OpenCap": "{S}.ASIS_study {S}.PSIS_study {S}_knee_study {S}_mknee_study {S}_ankle_study "
    "{S}_mankle_study {S}_calc_study {S}_toe_study",
    "French": "B{F} EIPS{F} CDE{F} CDI{F} MalExt{F} MalInt{F} TLN{F} P{F}",
    "side last": "asis_{side} psis_{side} knee_lat_{side} knee_med_{side} mal_lat_{side} "
    "mal_med_{side} heel_{side} mt2_{side}",
}


def squat_sites():
    """By Plug-in-Gait label, with the joints' centres and markers at the edges of the feet."""
    points = markers()
    for side, outward in (("L", np.array([0, 1, 0])), ("R", np.array([0, -1, 0]))):
        toe = points[side + "TOE"]
        points[side + "KJC"] = (points[side + "KNE"] + points[side + "KNM"]) / 2
        points[side + "AJC"] = (points[side + "ANK"] + points[side + "MED"]) / 2
        points[side + "GTR"] = points[side + "FEP"] + 0.085 * outward
        points[side + "MT5"] = toe + 0.045 * outward
        points[side + "MT1"] = toe - 0.045 * outward
        points[side + "HLX"] = toe - 0.045 * outward + [0.06, 0, 0]
    return points


def relabelled(sites, spellings):
    """Pairs of a new label and a trajectory, since labels may repeat."""
    points = squat_sites()
    return [
        (
            spelling.format(S=side[0].upper(), F="DG"[side == "left"], side=side),
            points[side[0].upper() + site],
        )
        for side in ("left", "right")
        for site, spelling in zip(sites, spellings.split(), strict=True)
    ]


def trial_of(pairs, trc):
    labels, trajectories = zip(*pairs, strict=True)
    time_s = SQUATS["time"].to_numpy()
    return assemble_trial(Capture(trc, time_s, list(labels), np.stack(trajectories, axis=1), "m"))


def angle_error_deg(trial, joint, angle):
    def angles(trial):
        motion = body.fit_body(trial, mass_kg=MASS_KG)[1]
        return body.joint_angles(motion)[angle].sel(joint=[f"left_{joint}", f"right_{joint}"])

    return float(abs(angles(trial) - angles(SQUATS)).max())


def joint_error_m(trial, joints=("KJC", "AJC")):
    position = body.fit_body(trial, mass_kg=MASS_KG)[1]["position"]
    segments, points = {"FEP": "thigh", "KJC": "shank", "AJC": "foot"}, squat_sites()
    errors = [
        position.sel(segment=f"{side}_{segments[joint]}") - points[side[0].upper() + joint]
        for side in ("left", "right")
        for joint in joints
    ]
    return np.linalg.norm(errors, axis=-1).max()


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_laboratorys_labels_give_the_true_joints_in_any_order(trc, dialect):
    pairs = relabelled(SITES, DIALECTS[dialect])
    order = np.random.default_rng(0).permutation(len(pairs))
    for shuffled in (pairs, [pairs[index] for index in order]):
        assert joint_error_m(trial_of(shuffled, trc)) < 1e-6


def test_recognition_does_not_depend_on_axes_or_unit(trc):
    pairs = relabelled(SITES, DIALECTS["four letters"])
    expected = trial_of(pairs, trc)["member"]
    for rotation in Rotation.create_group("O")[::5]:
        turned = [(label, 1000 * rotation.apply(points)) for label, points in pairs]
        with pytest.warns(InputWarning, match="read as mm"):
            assert trial_of(turned, trc)["member"].equals(expected)


def test_joint_centres_alone_give_the_true_moments(trc, mot):
    sites = ("FEP", "KJC", "AJC", "HEE", "TOE", "SHO", "ELB", "WRA")
    spellings = "{S}Hip {S}Knee {S}Ankle {S}Heel {S}Toe {S}Shoulder {S}Elbow {S}Wrist"
    write_trc(trc, dict(relabelled(sites, spellings)))
    with pytest.warns(InputWarning, match="no markers on the iliac spines"):
        assert_true_moments(trc, mot, tolerance_nm=1.5)


@pytest.mark.parametrize(("knee", "ankle"), [("KNE", "ANK"), ("KJC", "AJC")])
@pytest.mark.parametrize(
    ("pelvis", "spelling"),
    [(("ASI", "PSI"), "{S}ASI {S}PSI"), (("FEP",), "{S}Hip"), (("GTR",), "{S}Hip")],
)
def test_geometry_tells_a_marker_from_a_centre_of_the_same_name(trc, knee, ankle, pelvis, spelling):
    sites = (*pelvis, knee, ankle, "HEE", "TOE")
    trial = trial_of(relabelled(sites, spelling + " {S}KNE {S}ANK {S}HEE {S}TOE"), trc)
    assert joint_error_m(trial) < 0.016
    if "ASI" not in pelvis:
        assert joint_error_m(trial, ["FEP"]) < 0.001


@pytest.mark.parametrize(
    ("sites", "spellings"),
    [
        (["TOE"], "{S}TOE"),
        (["MT5"], "{S}met"),
        (["HEE", "MT5"], "{S}HEE {S}MT5"),
        (["HEE", "MT1"], "{S}HEE {S}MT1"),
        (["HEE", "MT1", "MT5"], "{S}HEE {S}MT1 {S}MT5"),
        (["HEE", "HLX", "MT5"], "{S}HEE {S}TOE {S}MT5"),
        (["HEE", "MT5", "TOE", "MT1"], "foot_{S}1 foot_{S}2 foot_{S}3 foot_{S}4"),
    ],
)
def test_any_markers_of_a_foot_give_its_direction(trc, sites, spellings):
    leg = "{S}ASI {S}PSI {S}KNE {S}KNM {S}ANK {S}MED "
    trial = trial_of(relabelled([*SITES[:6], *sites], leg + spellings), trc)
    assert angle_error_deg(trial, "ankle", "flexion") < 1
    assert angle_error_deg(trial, "ankle", "external_rotation") < 4


def test_a_marker_on_a_wand_is_not_taken_for_the_knee(trc):
    pairs = dict(relabelled(SITES, DIALECTS["IOR"]))
    del pairs["L_FME"]
    pairs["L_FLE"] = pairs["L_FLE"] + [0, 0.14, 0]
    with pytest.raises(InputError, match=r"as the left knee\. These do not lie.*: L_FLE\."):
        trial_of(pairs.items(), trc)


def test_markers_along_the_outer_edge_of_the_foot_do_not_make_the_ankle_a_centre(trc):
    points = dict(
        relabelled(
            ("ASI", "PSI", "KNE", "ANK", "HEE", "MT5"), "{S}ASI {S}PSI {S}KNE {S}ANK {S}HEE {S}TOE"
        )
    )
    for side, outward in (("L", 1), ("R", -1)):
        points[side + "HEE"] = points[side + "HEE"] + [0, 0.035 * outward, 0]
    assert joint_error_m(trial_of(points.items(), trc)) < 0.016


def test_a_frame_around_the_pelvis_is_not_taken_for_its_spines(trc):
    points = dict(relabelled(SITES, DIALECTS["IOR"]))
    for label in ("L_IAS", "L_IPS", "R_IAS", "R_IPS"):
        points[label][:, 1] = 0.16 if label.startswith("L") else -0.16
    with pytest.raises(InputError, match=r"as the left asis.*do not lie.*L_IAS"):
        trial_of(points.items(), trc)


def test_a_hand_beside_the_thigh_is_not_taken_for_its_cluster(trc):
    pairs = dict(relabelled(SITES, DIALECTS["IOR"]))
    pairs["L_HM5"] = (pairs["L_IAS"] + pairs["L_FLE"]) / 2 + [0, 0.1, 0]
    pairs["L_Thumb"] = pairs["L_HM5"] + np.sin(SQUATS["time"].to_numpy())[:, None] * [0.2, 0, 0]
    assert {"L_HM5", "L_Thumb"}.isdisjoint(trial_of(pairs.items(), trc)["marker"].to_numpy())


def test_exchanged_labels_are_refused_or_do_no_harm(trc):
    pairs = relabelled(SITES, DIALECTS["IOR"])
    labels, trajectories = zip(*pairs, strict=True)
    generator = np.random.default_rng(1)
    for _ in range(20):
        order = np.arange(len(labels))
        exchanged = generator.choice(order, 2, replace=False)
        order[exchanged] = exchanged[::-1]
        with contextlib.suppress(InputError, InputWarning):
            trial = trial_of(zip(np.array(labels)[order].tolist(), trajectories, strict=True), trc)
            assert joint_error_m(trial) < 0.016, np.array(labels)[exchanged]


@pytest.mark.parametrize(
    ("foot", "max_rms_deg"),
    [
        ({"TOE": "TOE"}, 3.5),
        ({"HEE": "HEE", "D5M": "MT5"}, 4),
        ({"HEE": "HEE", "HLX": "TOE", "D5M": "MT5"}, 2),
    ],
)
def test_other_foot_markers_of_a_real_walk_give_its_ankle_angle(public_data, foot, max_rms_deg):
    capture = read_capture(public_data("biomechzoo") / "straight" / "HC030A05.c3d")

    def ankle_deg(foot):
        kept = {site: site for site in ("ASI", "KNE", "ANK", "THI", "TIB")} | foot
        names = {side + site: side + name for side in "LR" for site, name in kept.items()}
        labels = [(names | {"SACR": "SACR"}).get(label, "unnamed") for label in capture.labels]
        motion = body.fit_body(assemble_trial(replace(capture, labels=labels)))[1]
        return body.joint_angles(motion)["flexion"].sel(joint=["left_ankle", "right_ankle"])

    error_deg = ankle_deg(foot) - ankle_deg({"HEE": "HEE", "TOE": "TOE"})
    assert 0 < np.sqrt((error_deg**2).mean()) < max_rms_deg


def test_a_point_on_the_femurs_axis_is_not_taken_for_the_hip(trc):
    points = squat_sites()
    for side in "LR":
        hip, knee = points[side + "FEP"], points[side + "KJC"]
        points |= {side + "HJC": hip, side + "FEP": knee + (hip - knee) / 10}
        points |= {side + "FEO": points.pop(side + "KJC"), side + "TIO": points.pop(side + "AJC")}
    trial = trial_of(points.items(), trc)
    assert trial.marker_set == "plug_in_gait"
    assert joint_error_m(trial, ("FEP", "KJC", "AJC")) < 1e-6


def test_wide_knees_are_found_between_trochanters_and_ankles(trc):
    sites = ("GTR", "KNE", "KNM", "ANK", "MED", "TOE")
    spellings = "{S}_hip {S}_lat_knee {S}_med_knee {S}_lat_ankle {S}_med_ankle {S}_toe"
    points = dict(relabelled(sites, spellings))
    for side, inward_m in (("L", [0, -0.025, 0]), ("R", [0, 0.025, 0])):
        for label in (f"{side}_lat_knee", f"{side}_med_knee"):
            points[label] = points[label] + inward_m
    trial = trial_of(points.items(), trc)
    assert trial["member"].sel(landmark="left_knee_medial", marker="L_med_knee")

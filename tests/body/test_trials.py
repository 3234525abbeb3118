import json
import re
import warnings
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from lookwalk import InputError, InputWarning, body
from lookwalk.body.force_plates.plate_repair import repair_plates
from lookwalk.body.io.capture import Plates
from lookwalk.body.io.opensim import read_forces, read_storage
from lookwalk.body.io.trials import assemble_trial, read_capture
from motion_files import (
    HEIGHT_M,
    MASS_KG,
    SQUATS,
    Y_UP,
    Z_UP,
    markers,
    moments,
    stances,
    write_c3d,
    write_mot,
    write_trc,
)
from support import edit, lookwalk

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")
TURNS = Rotation.create_group("O").as_matrix().round()


@pytest.fixture
def trc(tmp_path):
    return tmp_path / "squats.trc"


@pytest.fixture
def mot(tmp_path):
    return write_mot(tmp_path / "squats.mot")


@pytest.fixture
def incomplete_markers():
    warnings.filterwarnings("ignore", ".*(no markers on|gaps that are over|left out)", InputWarning)


def assert_true_moments(trc, mot, tolerance_nm=0.6, **files):
    found = moments(body.read_trial(trc, forces=mot, **files))
    assert abs(found - SQUATS["reference"]).max() < tolerance_nm
    assert found.max() > 30


@pytest.mark.parametrize("axes", TURNS[::3])
@pytest.mark.parametrize(("unit", "scale"), [("mm", 1000), ("", 100)])
def test_any_axes_and_unit_give_the_true_moments(trc, mot, axes, unit, scale):
    write_trc(trc, axes=axes, unit=unit, scale=scale)
    assert_true_moments(trc, write_mot(mot, axes=axes))


@pytest.mark.parametrize(
    "options",
    [
        {"order": (1, 0)},
        {"name": "{plate}_ground_force_{kind}{axis}"},
        {"name": "FP{plate}.{kind}{axis}"},
        {"force": -1},
        {"point": 1000},
    ],
    ids=str,
)
def test_plates_go_to_the_feet_on_them_however_they_are_written(trc, mot, options):
    assert_true_moments(write_trc(trc), write_mot(mot, **options))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: re.sub(r"(?<=\d)\.(?=\d)", ",", text).encode(),
        lambda text: re.sub(r"(?<=\d)\.(?=\d)", ",", text).replace("\t", ";").encode(),
        lambda text: text.replace("\t", ",").encode(),
        lambda text: re.sub(r"\t+", "  ", text).encode(),
        lambda text: text.replace("\n", "\t\n").encode() + b"\n\n\0\0",
    ],
)
def test_files_are_read_however_they_were_saved(trc, mot, resave):
    for path in (write_trc(trc), mot):
        path.write_bytes(resave(path.read_text()))
    assert_true_moments(trc, mot)


@pytest.mark.parametrize("spell", ["Ann:{}{}", "subject 01_{}_{}", "{}.{}", " {} {}"])
def test_labels_match_whatever_their_case_separators_and_prefix(trc, mot, spell):
    points = {spell.format(label[0], label[1:].lower()): x for label, x in markers().items()}
    assert_true_moments(write_trc(trc, points), mot)


def test_mass_and_height_are_measured_when_nothing_states_them(trc, mot):
    skeleton, _ = body.fit_body(body.read_trial(write_trc(trc), forces=mot))
    assert (skeleton.mass_from, skeleton.height_from) == ("plates", "bones")
    assert (skeleton.mass_kg, skeleton.height_m) == pytest.approx((MASS_KG, HEIGHT_M), rel=0.005)
    with pytest.warns(InputWarning, match="plates read 64.0 kg"):
        body.fit_body(body.read_trial(trc, forces=mot), mass_kg=141)
    with pytest.warns(InputWarning, match="kg is assumed"):
        body.fit_body(body.read_trial(trc))


def test_a_c3d_says_who_is_in_it_whatever_it_is_called(tmp_path):
    trial = body.read_trial(write_c3d(tmp_path / "Kniebeuge ä 膝.dat"))
    skeleton, _ = body.fit_body(trial)
    assert (skeleton.mass_kg, skeleton.height_m, skeleton.mass_from) == (MASS_KG, HEIGHT_M, "file")
    assert trial["markers"].sel(marker="LTOE").to_numpy() == pytest.approx(
        markers()["LTOE"], abs=1e-6
    )


def test_a_wrong_unit_is_corrected_with_a_warning(trc, mot):
    with pytest.warns(InputWarning, match="it says 'm'.*read as mm"):
        assert_true_moments(write_trc(trc, unit="m"), mot)


@pytest.mark.parametrize("blank", [0, np.nan])
def test_short_gaps_are_filled_and_long_ones_reported(trc, mot, blank):
    points = markers()
    points["LHEE"][40:50] = points["RASI"][100:108] = blank
    assert_true_moments(write_trc(trc, points), mot)
    points["LPSI"][60:160] = points["RWRA"][:50] = blank
    with pytest.warns(InputWarning, match=r"LPSI \(0.60-1.59 s\), RWRA \(0.00-0.49 s\)"):
        assert_true_moments(write_trc(trc, points), mot)


def test_a_long_gap_in_a_leg_shortens_the_trial(trc, mot):
    points = markers()
    points["LTOE"][50:100] = 0
    with pytest.warns(InputWarning, match="only 1.00-3.00 s of 0.00-3.00 s"):
        assert_true_moments(write_trc(trc, points), mot)


@pytest.mark.parametrize(
    ("labels", "parts"),
    [("FHD", "head\\."), ("ELB WRA", "left arm, right arm"), ("FHD SHO ELB WRA", "trunk, head")],
)
def test_a_missing_upper_body_warns_and_leaves_the_legs_right(trc, mot, labels, parts):
    points = {label: x for label, x in markers().items() if label[1:] not in labels}
    with pytest.warns(InputWarning, match=f"no markers on the {parts}"):
        assert_true_moments(write_trc(trc, points), mot, 1.0)


def with_clusters():
    points = markers()
    for side in "LR":
        for name, top, lateral, medial in (
            ("THI", "FEP", "KNE", "KNM"),
            ("TIB", "KNE", "ANK", "MED"),
        ):
            corners = np.array([points[side + each] for each in (top, lateral, medial)])
            for suffix, weights in zip(("", "2", "3"), np.eye(3) * 0.7 + 0.1, strict=True):
                points[side + name + suffix] = np.tensordot(weights, corners, 1)
    return points


def test_a_static_trial_supplies_knees_and_ankles(trc, mot, tmp_path):
    points = with_clusters()
    static = write_trc(
        tmp_path / "static.trc", {k: x[:3] + 1 for k, x in points.items()}, axes=Z_UP
    )
    write_trc(trc, {k: x for k, x in points.items() if k[1:] not in ("KNE", "KNM", "ANK", "MED")})
    assert_true_moments(trc, mot, static=static)
    with pytest.raises(InputError, match=r"left knee \(LFEO or LKNE\).*give a static trial"):
        body.read_trial(trc)
    write_trc(static, {k: 1.3 * x[:3] for k, x in points.items()})
    with pytest.raises(InputError, match="another person"):
        body.fit_body(body.read_trial(trc, static=static))


def test_users_add_their_own_marker_set(trc, mot, tmp_path):
    write_trc(trc, {f"{label[1:]}{label[0]}x": x for label, x in markers().items()})
    names = {"asis": "ASI", "psis": "PSI", "hip": "FEP", "heel": "HEE", "toe": "TOE"}
    own = tmp_path / "ours.yaml"
    own.write_text(
        "".join(
            f"{side}:\n  knee: [KNE{s}x, KNM{s}x]\n  ankle: [ANK{s}x, MED{s}x]\n"
            + "".join(f"  {name}: {label}{s}x\n" for name, label in names.items())
            for side, s in (("left", "L"), ("right", "R"))
        )
    )
    with pytest.raises(InputError, match=r"no left asis \(LASI\).*The file has FHDLx"):
        body.read_trial(trc)
    with pytest.warns(InputWarning, match="trunk"):
        assert_true_moments(trc, mot, 1.0, marker_set=own)
    edit(own, "heel", "heal")
    with pytest.raises(InputError, match="Did you mean 'heel'"):
        body.read_trial(trc, marker_set=own)


def exchanged(*pairs, frames=slice(None)):
    points = markers()
    for a, b in pairs:
        points[a][frames], points[b][frames] = points[b][frames].copy(), points[a][frames].copy()
    return points


@pytest.mark.parametrize(
    ("points", "axes", "message"),
    [
        (markers(), Y_UP * [1, -1, 1], "left-handed"),
        (exchanged(("LASI", "RASI")), Y_UP, "exchanged"),
        (exchanged(("LHEE", "LTOE")), Y_UP, "exchanged"),
        (exchanged(("LKNE", "RKNE")), Y_UP, "exchanged"),
        (exchanged(("LKNE", "LANK")), Y_UP, "exchanged|labels"),
        (exchanged(("LASI", "LPSI")), Y_UP, "exchanged"),
        (exchanged(("LTOE", "RTOE"), frames=slice(50, 80)), Y_UP, "exchanged"),
        ({f"{who}:{k}": x for who in "AB" for k, x in markers().items()}, Y_UP, "several people"),
        ({k: x[:3] for k, x in markers().items()}, Y_UP, "3 frames are too few"),
    ],
)
def test_mislabelled_markers_are_refused(trc, points, axes, message):
    with pytest.raises(InputError, match=message):
        body.fit_body(body.read_trial(write_trc(trc, points, axes=axes)), mass_kg=64)


def test_forces_that_do_not_belong_are_refused(trc, mot):
    write_trc(trc)
    with pytest.raises(InputError, match=r"along \+Z, but the markers' up axis is \+Y"):
        body.read_trial(trc, forces=write_mot(mot, axes=Z_UP))
    with pytest.raises(InputError, match="same trial"):
        body.read_trial(trc, forces=write_mot(mot, delay_s=10))
    with pytest.raises(InputError, match="not a MOT or STO file"):
        body.read_trial(trc, forces=trc)
    with pytest.raises(InputError, match="this is a MOT or STO file"):
        body.read_trial(mot)


@pytest.mark.parametrize("share", [0, 0.001, 0.02, 0.5, 0.98])
@pytest.mark.parametrize("write", [write_c3d, write_trc, write_mot])
def test_a_truncated_file_is_refused_by_name(tmp_path, write, share):
    path = write(tmp_path / f"cut.{write.__name__[-3:]}")
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=path.name):
        read_storage(path) if write is write_mot else read_capture(path)


def test_a_damaged_c3d_cannot_take_the_process_down(tmp_path):
    path = write_c3d(tmp_path / "damaged.c3d")
    content = bytearray(path.read_bytes())
    content[520:1000] = np.random.default_rng(0).bytes(480)
    path.write_bytes(content)
    with pytest.raises(InputError, match=path.name):
        body.read_trial(path)


def test_a_list_is_read_from_its_own_folder_and_all_its_faults_are_named(tmp_path):
    listed = tmp_path / "trials.csv"
    listed.write_text("File;Forces;Static;Mass (kg);height_m;sex\na\\1.trc;f.mot;;70,5;;F\nb.c3d\n")
    table = body.list_trials(listed)
    assert table["trial"].tolist() == ["a/1", "b"]
    assert table.loc[0, ["forces", "mass_kg", "sex"]].tolist() == [
        str(tmp_path / "f.mot"),
        70.5,
        "female",
    ]
    listed.write_text("file,height_m,sex\na.c3d,175,\nb.c3d,,yes\n")
    with pytest.raises(InputError, match=r"line 2: height_m must be .*\n.*line 3: sex cannot"):
        body.list_trials(listed)


def test_inspect_describes_a_trial(trc, mot):
    result = lookwalk("inspect", write_trc(trc), "-p", "forces", mot, "--json")
    found = json.loads(result.stdout)
    expected = {
        "rate_hz": 100,
        "unit": "mm",
        "up": "+Y",
        "forward": "+X",
        "plates": 2,
        "mass_kg": 64,
    }
    assert found.items() >= (expected | {"marker_set": "plug_in_gait", "problem": ""}).items()
    assert found["stances"] == ["left 0.00-3.00 s, measured", "right 0.00-3.00 s, measured"]


def test_real_encodings_agree_and_sgi_is_refused(public_data):
    folder = public_data("c3d_formats")
    intel, dec = (read_capture(folder / name) for name in ("pc_real.c3d", "dec_int.c3d"))
    assert np.nanmax(np.abs(intel.points - dec.points)) < 0.3
    assert intel.plates.force == pytest.approx(dec.plates.force, abs=1)
    with pytest.raises(InputError, match="SGI"):
        body.read_trial(folder / "sgi_int.c3d")
    assert body.read_trial(folder / "FP_Type3.c3d").marker_set == "four_marker_clusters"


def test_a_real_walk_gives_the_same_moments_from_c3d_and_from_opensims_files(public_data):
    folder = public_data("implant_ps")
    stem, static = folder / "PS_ngait_og_ss1", folder / "Static_for_scaling.trc"
    with pytest.warns(InputWarning, match="no markers|gaps"):
        native = moments(body.read_trial(f"{stem}.c3d", static=static))
        text = moments(body.read_trial(f"{stem}.trc", forces=f"{stem}_kinetics.mot", static=static))
    aligned = native.interp(time=text["time"] + 617 / 120).to_numpy()
    assert np.sqrt(np.mean((aligned - text.to_numpy())[10:-10] ** 2)) < 1.0


@pytest.mark.parametrize("signal", ["plate_force", "plate_point", "plate_torque"])
def test_blanks_under_load_are_bridged_if_short_and_else_mark_the_stance(trc, mot, signal):
    # Far from the origin, where a centre of pressure of zero would do most harm.
    write_trc(trc, {label: x + np.array([3, 0, 0]) for label, x in markers().items()})
    trial = SQUATS.copy(deep=True)
    trial["plate_point"][..., 0] += 3
    trial[signal][100:102, 0] = np.nan
    assert_true_moments(trc, write_mot(mot, trial=trial))
    trial[signal][100:110, 0] = np.nan
    with pytest.warns(InputWarning, match=r"missing under load \(plate 1 at 1.00-1.09 s"):
        found = body.read_trial(trc, forces=write_mot(mot, trial=trial))
    assert stances(found, mass_kg=MASS_KG)["problem"].tolist() == ["plate data missing", ""]


def one_step(offset_n=0.0):
    """A plate whose middle is at x = 2 m, and whose zero offset acts there."""
    time_s = np.arange(1500) / 1000
    load = 700 * np.sin(np.pi * np.clip(time_s - 0.4, 0, 0.7) / 0.7)
    force, point = np.zeros((2, len(time_s), 1, 3))
    force[:, 0, 2] = load + offset_n
    point[:, 0, 0] = (2.2 * load + 2 * offset_n) / np.maximum(load + offset_n, 1e-9)
    return Plates(time_s, force, point, 0 * force), load


def test_blanks_on_an_unloaded_plate_are_no_load():
    plates, load = one_step()
    plates.force[load < 20] = plates.point[load < 40] = np.nan
    found = repair_plates(plates, np.ones(len(load), bool), "walk.mot")
    assert found.force[:, 0, 2] == pytest.approx(np.where(load < 20, 0, load))
    assert found.point[:, 0, 0] == pytest.approx(2.2)


def test_a_zero_offset_leaves_both_the_force_and_its_place():
    plates, load = one_step(25)
    with pytest.warns(InputWarning, match="25 N on plate 1"):
        found = repair_plates(plates, np.ones(len(load), bool), "walk.mot")
    assert found.force[:, 0, 2] == pytest.approx(load, abs=1e-6)
    assert found.point[load > 20, 0, 0] == pytest.approx(2.2)
    seated = repair_plates(plates, np.zeros(len(load), bool), "chair.mot")
    assert seated.force == pytest.approx(plates.force)


def real_walk(folder, *, force=1, offset_n=0):
    plates = read_forces(folder / "Gait_7_grf.mot")
    plates = replace(plates, force=plates.force * force + [0, offset_n, 0])
    return assemble_trial(replace(read_capture(folder / "Gait_7.trc"), plates=plates))


@pytest.mark.usefixtures("incomplete_markers")
@pytest.mark.parametrize("offset_n", [25, -30])
def test_a_zero_offset_changes_neither_a_real_walks_mass_nor_its_moments(public_data, offset_n):
    with pytest.warns(InputWarning, match=f"{abs(offset_n)} N on plate 2"):
        shifted = real_walk(public_data("stairs"), offset_n=offset_n)
    assert body.fit_body(shifted)[0].mass_kg == pytest.approx(64.9, abs=0.1)
    assert abs(moments(shifted) - moments(real_walk(public_data("stairs")))).max() < 0.5


@pytest.mark.usefixtures("incomplete_markers")
@pytest.mark.parametrize(
    ("signs", "axes"),
    [([-1, 1, 1], "forward"), ([1, 1, -1], "sideways"), ([1, -1, 1], "forward and sideways")],
)
def test_forces_with_a_reversed_axis_are_not_used(public_data, signs, axes):
    with pytest.warns(InputWarning, match=f"the {axes} force opposes"):
        found = stances(real_walk(public_data("stairs"), force=signs), mass_kg=62.7)
    assert set(found["problem"]) == {"not on a plate", "plates contradict the motion"}


@pytest.mark.parametrize(("delay_s", "order"), [(-0.06, "before"), (0.06, "after")])
def test_forces_out_of_step_are_not_used(trc, mot, delay_s, order):
    trial = body.read_trial(write_trc(trc), forces=write_mot(mot, delay_s=delay_s))
    with pytest.warns(InputWarning, match=f"about 60 ms {order} the motion"):
        assert set(stances(trial, mass_kg=MASS_KG)["problem"]) == {"plates contradict the motion"}
    with pytest.warns(InputWarning, match="kg is assumed"):
        body.fit_body(trial)


@pytest.mark.parametrize(
    ("shift_m", "message"),
    [
        ([0, 0, 0.5], "0.50 m above the sole"),
        ([0.17, 0, 0], "ahead of the toes"),
        ([0, 0.08, 0], "0.08 m from where it would balance"),
    ],
)
def test_a_misplaced_centre_of_pressure_warns(trc, mot, shift_m, message):
    write_mot(mot, trial=SQUATS.assign(plate_point=SQUATS["plate_point"] + np.array(shift_m)))
    with pytest.warns(InputWarning, match=message):
        stances(body.read_trial(write_trc(trc), forces=mot))


@pytest.mark.usefixtures("incomplete_markers")
def test_a_cycle_that_starts_at_foot_strike_has_a_whole_stance(public_data):
    folder = public_data("implant_ps")
    stem, static = folder / "PS_ngait_og_ss1", folder / "Static_for_scaling.trc"
    found = stances(body.read_trial(f"{stem}.trc", forces=f"{stem}_kinetics.mot", static=static))
    assert sorted(zip(found["side"], found["problem"], strict=True)) == [
        ("left", ""),
        *[("right", "cut off")] * 2,
    ]


def test_a_static_trial_with_other_bones_is_refused(trc, mot, tmp_path):
    standing = {label: x[:3] for label, x in markers().items()}
    static = write_trc(tmp_path / "static.trc", standing)
    assert_true_moments(write_trc(trc), mot, static=static)
    write_trc(static, {label: 0.9 * x for label, x in standing.items()})
    with pytest.raises(InputError, match=r"mm in the static trial\. That is of another person"):
        body.fit_body(body.read_trial(trc, static=static))


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ("LTIB", "RTIB", "LTIB, RTIB are each on the other leg"),
        ("LTHI2", "RTHI2", "LTHI2, RTHI2 are each on the other leg"),
        ("LTHI", "LKNE", "exchanged"),
        ("LTHI", "LWRA", r"LTHI moves \d+ mm against"),
    ],
)
@pytest.mark.usefixtures("incomplete_markers")
def test_a_stray_marker_in_a_cluster_is_named(trc, a, b, message):
    points = with_clusters()
    points[a], points[b] = points[b], points[a]
    with pytest.raises(InputError, match=message):
        body.fit_body(body.read_trial(write_trc(trc, points)), mass_kg=MASS_KG)


@pytest.mark.usefixtures("incomplete_markers")
@pytest.mark.parametrize("label", ["LSHO", "LELB", "RWRA", "LFHD"])
def test_a_stray_marker_above_the_hips_is_left_out(trc, mot, label):
    points = markers()
    points[label][:] = [1.5, 1, 0.02]
    with pytest.warns(InputWarning, match=rf"left out: {label} \([\w ]+\)\.$"):
        assert_true_moments(write_trc(trc, points), mot, 1.0)


@pytest.mark.usefixtures("incomplete_markers")
@pytest.mark.parametrize(
    ("label", "frame", "size_m"),
    [("LTHI3", 5, 0.07), ("LHEE", 120, 0.3), ("RKNE", 1, 0.1), ("LPSI", 0, 0.2)],
)
def test_a_spike_of_one_frame_is_a_gap(trc, mot, label, frame, size_m):
    points = with_clusters()
    points[label][frame, 0] += size_m
    with pytest.warns(InputWarning, match=rf"as gaps: {label} at {frame / 100:.2f} s\.$"):
        assert_true_moments(write_trc(trc, points), mot)


def test_a_body_that_its_feet_cannot_balance_warns_without_plates(trc):
    body.fit_body(body.read_trial(write_trc(trc)), mass_kg=MASS_KG)
    leaning_back = {label: x - x[:, 2:] * [0.3, 0, 0] for label, x in markers().items()}
    with pytest.warns(InputWarning, match="feet alone cannot balance the body at 0.00-"):
        body.fit_body(body.read_trial(write_trc(trc, leaning_back)), mass_kg=MASS_KG)


@pytest.mark.parametrize(("unit", "scale", "other"), [("in", 1 / 0.0254, "cm"), ("m", 1, "ft")])
def test_of_several_units_that_fit_the_likeliest_is_taken(trc, mot, unit, scale, other):
    with pytest.warns(InputWarning, match=f"read as {unit}, though {other} would fit"):
        assert_true_moments(write_trc(trc, unit="", scale=scale), mot)


def test_forces_in_pounds_give_an_implausible_body(trc, mot):
    with pytest.warns(InputWarning, match="14.4 kg at 1.70 m is a body mass index of 5.0"):
        body.fit_body(body.read_trial(write_trc(trc), forces=write_mot(mot, force=1 / 4.448)))

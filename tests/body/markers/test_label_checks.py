import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from lookwalk import InputError, InputWarning, body
from motion_files import (
    HEIGHT_M,
    MASS_KG,
    Y_UP,
    assert_true_moments,
    markers,
    markers_with_clusters,
    write_trc,
)

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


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
        (exchanged(("LANK", "LHEE")), Y_UP, "exchanged"),
        (exchanged(("LMED", "LTOE")), Y_UP, "exchanged"),
        (exchanged(("LASI", "LPSI")), Y_UP, "exchanged"),
        (exchanged(("LTOE", "RTOE"), frames=slice(50, 80)), Y_UP, "exchanged"),
        (
            {f"{who}:{label}": track for who in "AB" for label, track in markers().items()},
            Y_UP,
            "several people",
        ),
        ({label: track[:3] for label, track in markers().items()}, Y_UP, "3 frames are too few"),
    ],
)
def test_mislabelled_markers_are_refused(trc, points, axes, message):
    with pytest.raises(InputError, match=message):
        body.fit_body(body.read_trial(write_trc(trc, points, axes=axes)), mass_kg=64)


def test_a_static_trial_with_other_bones_is_refused(trc, mot, tmp_path):
    standing = {label: track[:3] for label, track in markers().items()}
    static = write_trc(tmp_path / "static.trc", standing)
    assert_true_moments(write_trc(trc), mot, static=static)
    write_trc(static, {label: 0.9 * track for label, track in standing.items()})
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
    points = markers_with_clusters()
    points[a], points[b] = points[b], points[a]
    with pytest.raises(InputError, match=message):
        body.fit_body(body.read_trial(write_trc(trc, points)), mass_kg=MASS_KG)


def narrow_steps():
    """Stiff legs that swing in turn, with each foot 2 cm across the midline."""
    standing = {label: track[0] for label, track in markers().items()}
    swing_deg = 25 * np.sin(np.linspace(0, 6 * np.pi, 301))
    points = {label: np.tile(place, (301, 1)) for label, place in standing.items()}
    for side, sign in (("L", 1), ("R", -1)):
        angles_deg = np.stack([np.full(301, -7.0), swing_deg], axis=1) * sign
        turn, hip = Rotation.from_euler("xy", angles_deg, degrees=True), standing[side + "FEP"]
        for site in ("KNE", "KNM", "ANK", "MED", "HEE", "TOE"):
            points[side + site] = hip + turn.apply(standing[side + site] - hip)
    return points


@pytest.mark.filterwarnings("ignore:.*cannot balance:lookwalk.InputWarning")
def test_feet_that_step_may_cross_the_midline(trc):
    points = narrow_steps()
    assert points["LHEE"][:, 1].max() < points["RHEE"][:, 1].min()
    skeleton, _ = body.fit_body(body.read_trial(write_trc(trc, points)), mass_kg=MASS_KG)
    assert skeleton.height_m == pytest.approx(HEIGHT_M, rel=0.01)


@pytest.mark.parametrize(
    "sites", ["TOE", "HEE TOE", "ANK MED HEE TOE", "KNE KNM ANK MED HEE TOE", "ASI PSI FEP"]
)
def test_exchanged_sides_are_caught_in_narrow_steps(trc, sites):
    points = narrow_steps()
    for site in sites.split():
        points["L" + site], points["R" + site] = points["R" + site], points["L" + site]
    with pytest.raises(InputError, match="exchanged"):
        body.fit_body(body.read_trial(write_trc(trc, points)), mass_kg=MASS_KG)


def test_a_passing_stretch_of_a_bone_is_cut_off(trc, mot):
    points = markers()
    points["LTOE"][:40, 0] += 0.15 * np.sin(np.linspace(0, np.pi, 40))
    with pytest.warns(InputWarning, match=r"left heel and toe are .* only 0\.5\d-3.00 s is used"):
        assert_true_moments(write_trc(trc, points), mot, tolerance_nm=1.5)

import pytest

from lookwalk import InputError, body
from motion_files import (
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

import pytest

from lookwalk import InputError, body
from motion_files import Z_UP, assert_true_moments, markers_with_clusters, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


def test_a_static_trial_supplies_knees_and_ankles(trc, mot, tmp_path):
    points = markers_with_clusters()
    static = write_trc(
        tmp_path / "static.trc",
        {label: track[:3] + 1 for label, track in points.items()},
        axes=Z_UP,
    )
    write_trc(
        trc,
        {
            label: track
            for label, track in points.items()
            if label[1:] not in ("KNE", "KNM", "ANK", "MED")
        },
    )
    assert_true_moments(trc, mot, static=static)
    with pytest.raises(InputError, match=r"left knee, left ankle.*give a static trial"):
        body.read_trial(trc)
    write_trc(static, {label: 1.3 * track[:3] for label, track in points.items()})
    with pytest.raises(InputError, match="another person"):
        body.fit_body(body.read_trial(trc, static=static))

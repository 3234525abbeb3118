import pytest

from lookwalk import InputWarning
from motion_files import assert_true_moments, markers, markers_with_clusters, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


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
    points = markers_with_clusters()
    points[label][frame, 0] += size_m
    with pytest.warns(InputWarning, match=rf"as gaps: {label} at {frame / 100:.2f} s\.$"):
        assert_true_moments(write_trc(trc, points), mot)


def test_a_body_that_jumps_as_a_whole_is_cut_there(trc, mot):
    points = markers()
    for track in points.values():
        track[:30, 0] -= 0.3
    with pytest.warns(InputWarning, match="whole body jumps.*only 0.41-3.00 s is used"):
        assert_true_moments(write_trc(trc, points), mot, tolerance_nm=1.5)

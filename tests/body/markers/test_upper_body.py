import pytest

from lookwalk import InputWarning
from motion_files import assert_true_moments, markers, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


@pytest.mark.parametrize(
    ("labels", "parts"),
    [("FHD", "head\\."), ("ELB WRA", "left arm, right arm"), ("FHD SHO ELB WRA", "trunk, head")],
)
def test_a_missing_upper_body_warns_and_leaves_the_legs_right(trc, mot, labels, parts):
    points = {label: track for label, track in markers().items() if label[1:] not in labels}
    with pytest.warns(InputWarning, match=f"no markers on the {parts}"):
        assert_true_moments(write_trc(trc, points), mot, 1.0)

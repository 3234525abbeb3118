import pytest
from scipy.spatial.transform import Rotation

from lookwalk import InputWarning
from motion_files import assert_true_moments, write_mot, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")
CUBE_ROTATIONS = Rotation.create_group("O").as_matrix().round()


@pytest.mark.parametrize("axes", CUBE_ROTATIONS[::3])
@pytest.mark.parametrize(("unit", "scale"), [("mm", 1000), ("", 100)])
def test_any_axes_and_unit_give_the_true_moments(trc, mot, axes, unit, scale):
    write_trc(trc, axes=axes, unit=unit, scale=scale)
    assert_true_moments(trc, write_mot(mot, axes=axes))


def test_a_wrong_unit_is_corrected_with_a_warning(trc, mot):
    with pytest.warns(InputWarning, match="it says 'm'.*read as mm"):
        assert_true_moments(write_trc(trc, unit="m"), mot)


@pytest.mark.parametrize(("unit", "scale", "other"), [("in", 1 / 0.0254, "cm"), ("m", 1, "ft")])
def test_of_several_units_that_fit_the_likeliest_is_taken(trc, mot, unit, scale, other):
    with pytest.warns(InputWarning, match=f"read as {unit}, though {other} would fit"):
        assert_true_moments(write_trc(trc, unit="", scale=scale), mot)

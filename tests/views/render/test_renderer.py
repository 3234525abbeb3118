import numpy as np
import pytest

from lookwalk.views.geometry.skinned_mesh import StaticMesh
from lookwalk.views.render.renderer import Camera, flat_shade, render

# On the +X axis, looking back at the origin from a metre's height.
CAMERA = Camera(
    target=np.array([0.0, 0, 1]),
    azimuth_rad=0.0,
    elevation_rad=0.0,
    view_width_m=1.0,
    size_px=(8, 8),
    subject_feet=np.zeros(3),
)


def screen_at(x_m, colour, *, is_occluder):
    """An upright triangle that fills the camera's view."""
    corners = np.array([[[x_m, -3, 0], [x_m, 3, 0], [x_m, 0, 2.5]]])
    return StaticMesh("screen", corners, colour, is_occluder)


@pytest.mark.parametrize(("is_occluder", "visible_channel"), [(False, 0), (True, 2)])
@pytest.mark.parametrize("order", [1, -1])
def test_the_nearer_surface_shows_unless_it_is_cut_away(is_occluder, visible_channel, order):
    near_red = screen_at(1, "#FF0000", is_occluder=is_occluder)
    far_blue = screen_at(-1, "#0000FF", is_occluder=True)
    picture = render(CAMERA, [flat_shade([near_red, far_blue][::order])]).to_image()
    assert np.flatnonzero(picture.getpixel((4, 4))).tolist() == [visible_channel]

import numpy as np
import pytest

from lookwalk.place import UNOCCLUDED, occlusion_test
from lookwalk.place.scene import Element, join_elements


@pytest.mark.parametrize("seed", range(3))
def test_the_first_thing_in_the_way_is_that_of_solving_for_every_triangle(seed):
    draws = np.random.default_rng(seed)
    triangles = draws.uniform(0, 6, (150, 1, 3)) + draws.normal(0, 0.8, (150, 3, 3))
    scene = join_elements(
        "heap", [Element(str(n), "mesh", face[None]) for n, face in enumerate(triangles)]
    )
    starts, ends = draws.uniform(-3, 9, (2, 400, 3))
    ends[:50, 0], ends[25:75, 1] = starts[:50, 0], starts[25:75, 1]
    columns = *(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1), (starts - ends)[:, None]
    systems = np.stack(np.broadcast_arrays(*columns), axis=-1)
    u, v, fraction = np.linalg.solve(systems, (starts[:, None] - triangles[:, 0])[..., None]).T[0]
    fraction = np.where(
        (u > 0) & (v > 0) & (u + v < 1) & (fraction > 0) & (fraction < 1), fraction, np.inf
    )
    wanted = np.where(np.isfinite(fraction.min(axis=0)), fraction.argmin(axis=0), UNOCCLUDED)
    assert 100 < (wanted != UNOCCLUDED).sum() < 300
    assert list(occlusion_test(scene)(starts, ends, np.zeros(0))) == list(wanted)

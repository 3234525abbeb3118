import numpy as np
import pytest
import shapely

from lookwalk.place.mesh_queries import index_triangles, nearest_between, surface_under


def test_queries_agree_with_shapely_and_with_the_plane_of_a_triangle():
    generator = np.random.default_rng(0)
    triangles, points = generator.uniform(-3, 3, (12, 3, 3)), generator.uniform(-4, 4, (300, 3))
    index, shadows = index_triangles(triangles), shapely.polygons(triangles[..., :2])
    distances = shapely.distance(shapely.points(points[:, None, :2]), shadows)
    offsets, _ = nearest_between(index, points, np.full(300, -9.0), np.full(300, 9.0), 1.5)
    assert np.hypot(*offsets.T) == pytest.approx(np.minimum(distances.min(axis=1), 1.5), abs=1e-9)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    planes = (
        points[:, 2:] - ((points[:, None] - triangles[:, 0]) * normals).sum(axis=-1) / normals[:, 2]
    )
    expected = np.where((distances == 0) & (planes <= points[:, 2:]), planes, -np.inf).max(axis=1)
    assert surface_under(index, points)[0] == pytest.approx(expected)

import pytest
import trimesh

from lookwalk import InputError, place
from lookwalk.place.io import mesh_files
from lookwalk.place.navigation import (
    find_route,
    walkable_surface,
)


def route_length_m(scene):
    return find_route(walkable_surface(scene), [1, 1.5], [8, 6, 2.72]).distance_m[-1]


@pytest.mark.parametrize("suffix", ["glb", "obj"])
def test_a_mesh_gives_the_route_that_its_parts_give(house, tmp_path, suffix):
    y_up = house.triangles[..., [0, 2, 1]] * [1, 1, -1]
    parts = {
        name: trimesh.Trimesh(**trimesh.triangles.to_kwargs(y_up[house.owners == owner]))
        for owner, name in enumerate(house.elements)
    }
    trimesh.Scene(parts).export(path := tmp_path / f"häuschen.{suffix}")
    scene = place.load_scene(path)
    assert set(scene.elements) == set(house.elements)
    assert route_length_m(scene) == pytest.approx(route_length_m(house), abs=0.02)
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(InputError, match="häuschen"):
        place.load_scene(path)


def test_a_small_file_that_shows_its_mesh_many_times_is_refused(tmp_path):
    ball = trimesh.creation.icosphere(subdivisions=4)
    scene = trimesh.Scene({"ball": ball})
    for number in range(1000):
        scene.graph.update(f"copy_{number}", geometry="ball")
    scene.export(tmp_path / "balls.glb")
    with pytest.raises(InputError, match=r"balls\.glb: it is over the limit of 5,000,000 tri"):
        place.load_scene(tmp_path / "balls.glb")


def test_an_obj_file_of_too_many_faces_is_refused_unparsed(tmp_path, monkeypatch):
    monkeypatch.setattr(mesh_files, "MAX_TRIANGLES", 11)
    trimesh.creation.box().export(tmp_path / "box.obj")
    with pytest.raises(InputError, match=r"box\.obj: it is over the limit of 11 triangles"):
        place.load_scene(tmp_path / "box.obj")

import re
import subprocess
import zipfile

import numpy as np
import pytest

from ifc_files import RISER, RISERS, TREAD, UPSTAIRS, guid, write_house
from lookwalk import place
from lookwalk.errors import InputError
from lookwalk.place.io import source
from lookwalk.place.navigation.routes import find_route
from lookwalk.place.navigation.walkable import Clearance, walkable_surface
from lookwalk.place.scene import short_name


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return write_house(tmp_path_factory.mktemp("ifc") / "house.ifc")


@pytest.fixture(scope="module")
def house(file):
    return place.load_scene(file)


def rewritten(file, folder, change, encoding="utf-8"):
    (path := folder / "other.ifc").write_bytes(change(file.read_text("utf-8")).encode(encoding))
    return path


@pytest.mark.parametrize(
    ("schema", "stair"),
    [("IFC4", "flights"), ("IFC2X3", "IfcStair"), ("IFC4", "IfcBuildingElementProxy")],
)
def test_a_stair_is_measured_on_its_boards_whatever_it_states(tmp_path, schema, stair):
    tables = place.describe_scene(
        place.load_scene(write_house(tmp_path / "a.ifc", schema, stair=stair))
    )
    (row,) = tables["stairs"].itertuples()
    assert row.guid == guid("Boards" if "Proxy" in stair else "Flight")
    assert (row.risers, row.handrails) == (RISERS, 1)
    sizes = row.riser_m, row.riser_min_m, row.riser_max_m, row.tread_m, row.width_m
    assert sizes == pytest.approx((RISER, RISER, RISER, TREAD, 1.2), abs=0.001)
    assert row.handrail_m == pytest.approx(0.9, abs=0.01)
    assert tables["missing"].empty


def test_a_ramp_a_door_and_a_storey_are_measured_too(house):
    tables = place.describe_scene(house)
    (ramp,) = tables["ramps"].itertuples()
    assert (ramp.slope, ramp.rise_m, ramp.width_m) == pytest.approx((1 / 15, 0.3, 1.6), abs=0.002)
    # The overall width, less two frames and the leaf.
    widths = {short_name(name): round(door.width_m, 3) for name, door in house.doors.items()}
    assert widths == {"Front door": 0.86, "Narrow door": 0.66, "Upper door": 0.86}
    assert house.storeys == pytest.approx({"Ground": 0, "Upper": UPSTAIRS})


def test_the_entrance_is_on_the_terrain_below_the_porch(house):
    ((name, point),) = place.find_entrances(house).items()
    assert short_name(name) == "Front door"
    assert point[2] == pytest.approx(-0.3)
    wheels = walkable_surface(house, Clearance(climb_m=0.02, wheeled=True))
    assert find_route(wheels, point, "001").points[:, 0].min() < -5.8  # where it is 30 mm high


def test_places_are_named_in_four_ways_and_none_is_on_furniture(house):
    for name in ("001", "Hall", " hall", guid("001"), "001 Hall"):
        assert house.locate(name) is house.spaces["001"].point
    assert house.locate("001")[2] == pytest.approx(0)
    for text in ("1,2,3", "[1, 2, 3]", "1 2 3"):
        assert house.locate(text).tolist() == [1, 2, 3]
    with pytest.raises(InputError, match="'Büro' could be any of 002, 102"):
        house.locate("Büro")
    with pytest.raises(InputError, match=r"no place 'Hal'.*Valid choices: 001 Hall\."):
        house.locate("Hal")
    with pytest.raises(InputError, match="001 Hall, 002 Büro, 101 Landing, 102 Büro"):
        house.locate("kitchen")


def test_a_low_table_is_walked_round_and_a_leaf_is_walked_through(house):
    route = find_route(walkable_surface(house), [1, 2.8], "002")
    assert np.abs(route.points[:, 2]).max() < 1e-6
    assert [short_name(name) for name, _ in route.doors] == ["Narrow door"]


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda text: text.replace("\n", "\r\n"), "utf-8-sig"),
        (lambda text: text.replace("\\X2\\00FC\\X0\\", "ü"), "utf-8"),
        (lambda text: text.replace("\\X2\\00FC\\X0\\", "ü"), "cp1252"),
        (lambda text: "\n" + text + "\n\n", "utf-16"),
    ],
)
def test_any_encoding_gives_the_same_model(file, house, tmp_path, change, encoding):
    assert "\\X2\\00FC" in file.read_text("utf-8")
    scene = place.load_scene(rewritten(file, tmp_path, change, encoding))
    assert scene.spaces["002"].long_name == "Büro"
    assert np.array_equal(scene.triangles, house.triangles)


def test_a_zipped_model_is_the_same_and_is_meshed_only_once(file, house, tmp_path, monkeypatch):
    with zipfile.ZipFile(path := tmp_path / "a.ifczip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(file, "folder/HOUSE.IFC")
        archive.writestr("__MACOSX/folder/._HOUSE.IFC", "twin")
    monkeypatch.setattr(subprocess, "run", None)
    assert np.array_equal(place.load_scene(path).triangles, house.triangles)


def test_a_damaged_cache_is_made_again(file, house, tmp_path, monkeypatch):
    monkeypatch.setenv("LOOKWALK_CACHE", str(tmp_path))
    place.load_scene(file)
    (kept,) = tmp_path.glob("meshes/*")
    kept.write_bytes(kept.read_bytes()[:500])
    assert np.array_equal(place.load_scene(file).triangles, house.triangles)


@pytest.mark.parametrize(
    ("operation", "leaves", "clear_m"),
    [
        ("DOUBLE_DOOR_SINGLE_SWING", (0.95, 0.35), 0.91),
        ("DOUBLE_DOOR_SINGLE_SWING", (0.35, 0.95), 0.91),
        (None, (0.65, 0.65), 0.61),
        ("SWING_FIXED_LEFT", (0.65, 0.75), 0.61),
        ("DOUBLE_DOOR_SLIDING", (0.7, 0.7), 1.4),
    ],
)
def test_the_leaf_that_opens_gives_the_clear_width(tmp_path, operation, leaves, clear_m):
    scene = place.load_scene(write_house(tmp_path / "a.ifc", leaves=leaves, operation=operation))
    door = scene.doors[f"Front door [{guid('Front door')}]"]
    assert door.width_m == pytest.approx(clear_m, abs=0.001)


def test_lost_lines_are_reported(file, tmp_path):
    path = rewritten(file, tmp_path, lambda x: re.sub(r"(?m)^#\d+=IFCSTAIRFLIGHT.*\n", "", x))
    assert "the file refers to them, but lacks them" in place.load_scene(path).missing.values()


def test_a_shape_that_fails_is_reported(file, tmp_path):
    def flatten_table(text):
        broken, count = re.subn(r"(IFCEXTRUDEDAREASOLID\()#\d+(,#\d+,#\d+,0\.2\))", r"\1$\2", text)
        assert count == 1
        return broken

    scene = place.load_scene(rewritten(file, tmp_path, flatten_table))
    assert scene.missing == {f"Table [{guid('Table')}]": "its shape failed to load"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: "", "the file is empty"),
        (lambda text: "a,b\n1,2\n", "this is no IFC model"),
        (lambda text: "<?xml version='1.0'?><ifcXML/>", "this is XML"),
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: text.replace("'IFC4'", "'AUTOMOTIVE_DESIGN'"), "neither IFC2X3 nor IFC4"),
        (lambda text: re.sub(r"(?m)^#.*\n", "", text), "has no geometry"),
        (lambda text: re.sub(r"(?m)^#\d+=IFCARBITRARYCLOSED.*\n", "", text), "damaged"),
    ],
)
def test_a_bad_model_is_refused_by_its_cause(file, tmp_path, change, message):
    with pytest.raises(InputError, match=f"other.ifc.*{message}"):
        place.load_scene(rewritten(file, tmp_path, change))


def test_sizes_are_limited_before_anything_is_unpacked(file, tmp_path, monkeypatch):
    def zipped(**members):
        with zipfile.ZipFile(path := tmp_path / "a.ifczip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(f"{name}.ifc", content)
        return path

    with pytest.raises(InputError, match=r"must hold one \.ifc file\. This holds a\.ifc, b\.ifc"):
        place.load_scene(zipped(a="", b=""))
    path = zipped(a=file.read_bytes())
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="the archive is damaged"):
        place.load_scene(path)
    monkeypatch.setattr(source, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="over the limit of 256 MiB"):
        place.load_scene(file)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        place.load_scene(zipped(a=" " * 20_000))


def test_a_side_file_adds_what_the_model_lacks(house, tmp_path):
    (path := tmp_path / "more.yaml").write_text(
        f"doors:\n  Front door: {{force_n: 60}}\n  all: {{force_n: 15}}\n  {guid('Upper door')}: "
        "{locked: yes}\nlifts:\n  lift: {stops: [002, 102]}\nentrances: [Hall]\n"
    )
    scene = place.add_to_scene(house, path)
    doors = {short_name(name): (door.force_n, door.locked) for name, door in scene.doors.items()}
    assert doors == {
        "Front door": (60, False),
        "Narrow door": (15, False),
        "Upper door": (15, True),
    }
    assert list(place.find_entrances(scene)) == ["Hall"]
    route = find_route(walkable_surface(scene), "001", "102")
    assert route.lift == "lift" and route.arrival[2] == pytest.approx(UPSTAIRS)
    assert not house.lifts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("doors: {Back door: {locked: true}}", "has no door 'Back door'.*Front door"),
        ("doors: {all: {force: 3}}", "has no 'force'. Did you mean 'force_n'"),
        ("lifts: {a: {stops: [001, [5, 1, 9]]}}", "lifts a: there is no floor at"),
        ("lifts: {a: {stops: [001, Büro]}}", "could be any of"),
        ("format_version: 2", "newer lookwalk"),
    ],
)
def test_a_bad_side_file_is_refused(house, tmp_path, text, message):
    (path := tmp_path / "more.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"more.yaml.*{message}"):
        place.add_to_scene(house, path)

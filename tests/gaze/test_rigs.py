import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gazing import RIG, angle_deg
from gltf_files import BONES, pose, read, validate, values, write_rig
from lookwalk import InputError, InputWarning, gaze
from support import lookwalk, run_folder

OFFSETS = np.array([[1.2, 0.3, 1.5], [-1.5, -0.6, 0.8], [0.1, -0.05, 0.4]])  # left, up, forward
EYES = ["LeftEye", "RightEye"]


def write_targets(path, points):
    rows = [[2 * at + held, *point] for at, point in enumerate(points) for held in (0, 2)]
    np.savetxt(path, rows, delimiter=",", header="time_s,x,y,z", comments="")
    return path


def bake(file, points, folder, **hints):
    rig = gaze.load_rig(file, **hints)
    shown = gaze.sample_targets(
        gaze.read_targets(write_targets(folder / "at.csv", points), rig), rate_hz=30
    )
    (baked := folder / "copy" / file.name).parent.mkdir(exist_ok=True)
    gaze.bake_gaze(rig, gaze.simulate_gaze(rig, shown), baked)
    return baked


def worst_miss_deg(baked, bones, forward, points, offset=(0, 0, 0)):
    rest, misses = pose(baked), []
    for at, point in enumerate(points):
        now = pose(baked, 2 * at + 1.9)
        for bone in bones:
            line = now[bone][:3, :3] @ np.linalg.solve(rest[bone][:3, :3], forward)
            misses.append(angle_deg(line, point - (now[bone] @ [*offset, 1])[:3]))
    return max(misses)


def transform(angles_deg=(0, 0, 0), scale=1.0, shift=(0, 0, 0)):
    matrix = np.eye(4)
    matrix[:3] = np.column_stack(
        [Rotation.from_euler("YXZ", angles_deg, True).as_matrix() * scale, shift]
    )
    return matrix


@pytest.mark.parametrize("has_eyes", [True, False], ids=["eyes", "no eyes"])
@pytest.mark.parametrize(
    ("root", "matrices"),
    [
        (transform(), False),
        (transform((180, 0, 0), 0.01), False),
        (transform((37, -90, 0), 100, (5, 6, 7)), True),
        (transform((-120, 14, 31), 3), False),
        (transform((50, 0, 0), np.array([-1, 1, 1])), True),
    ],
    ids=["plain", "tiny", "giant with Z up", "tilted", "mirrored"],
)
def test_any_rest_pose_scale_and_facing_looks_at_the_target(tmp_path, root, matrices, has_eyes):
    file = write_rig(
        tmp_path / "rig.gltf", root=root, matrices=matrices, without=[] if has_eyes else EYES
    )
    points = (OFFSETS + BONES["Head"][1]) @ root[:3, :3].T + root[:3, 3]
    baked = bake(file, points, tmp_path)
    assert worst_miss_deg(baked, EYES if has_eyes else ["Head"], root[:3, 2], points) < 0.5
    assert gaze.describe_rig(gaze.load_rig(file))["up"] == pytest.approx(
        root[:3, 1] / np.linalg.norm(root[:3, 1]), abs=1e-3
    )
    for name, matrix in pose(file).items():
        assert pose(baked)[name] == pytest.approx(matrix), "the rest pose is untouched"
        scales = (np.linalg.norm(x[:3, :3], axis=0) for x in (matrix, pose(baked, 1)[name]))
        assert next(scales) == pytest.approx(next(scales), rel=1e-5)
    assert validate(baked) == []


def test_baking_a_baked_file_adds_the_same_animation_and_no_offset(tmp_path):
    points = OFFSETS + BONES["Head"][1]
    once = bake(write_rig(tmp_path / "rig.gltf"), points, tmp_path)
    twice = bake(once, points, once.parent)
    assert [x["name"] for x in read(twice)[0]["animations"]] == ["gaze", "gaze_2"]
    assert pose(twice, 3)["LeftEye"] == pytest.approx(pose(once, 3)["LeftEye"])


@pytest.mark.parametrize(
    ("name", "bones", "forward", "offset"),
    [
        ("valid_avatar.glb", EYES, [0, 0, 1], (0, 0, 0)),
        ("godette.vrm", ["head_Armature"], [0, 0, -1], (0, 0.146, -0.122)),
    ],
)
def test_the_shared_rigs_from_the_command_line(public_data, tmp_path, name, bones, forward, offset):
    file = public_data("rigs") / name
    points = pose(file)[bones[0]][:3, 3] + OFFSETS * [1, 1, forward[2]]
    options = ["-p", "rig", file, "-p", "targets", write_targets(tmp_path / "at.csv", points)]
    run = run_folder(lookwalk("run", "smoke", "--only", "10", "--out", tmp_path, *options))
    (baked,) = run.glob(f"10*/*_gaze{file.suffix}")
    assert worst_miss_deg(baked, bones, forward, points, offset) < 1
    assert validate(baked) == validate(file)
    (old, old_binary), (new, new_binary) = read(file), read(baked)
    assert new_binary.startswith(old_binary)
    for key, was in old.items():
        assert (
            key == "buffers" or (new[key][: len(was)] if isinstance(was, list) else new[key]) == was
        )
    animation = new["animations"][-1]
    (lids,) = (x["sampler"] for x in animation["channels"] if x["target"]["path"] == "weights")
    assert values(new, new_binary, animation["samplers"][lids]["output"]).max() > 0.9


@pytest.mark.parametrize(
    "names",
    [
        [f"mixamorig:{x}" for x in ("Spine", "Spine1", "Neck", "Head", *EYES)],
        ["spine_01", "spine_02", "neck_01", "head", "eye_l", "eye_r"],
        ["Bip01 Spine", "Bip01 Spine1", "Bip01 Neck", "Bip01 Head", "Bip01 LEye", "Bip01 REye"],
        [f"CC_Base_{x}" for x in ("Waist", "Spine01", "NeckTwist01", "Head", "L_Eye", "R_Eye")],
        ["abdomenLower", "chestUpper", "neckLower", "head", "lEye", "rEye"],
        ["DEF-spine", "DEF-chest", "DEF-neck", "DEF-head", "eyeball.L", "eyeball.R"],
    ],
    ids=lambda names: names[3],
)
def test_common_names_are_found_among_decoys(tmp_path, names):
    renamed = dict(zip(["Spine", "Spine1", "Neck", "Head", *EYES], names, strict=True))
    found = gaze.describe_rig(gaze.load_rig(write_rig(tmp_path / "rig.gltf", names=renamed)))
    assert (found["chain"], found["torso"], found["eyes"]) == (names[:4], names[:2], names[4:])


def test_a_vrm_1_map_comes_before_names(tmp_path):
    numbers = {"spine": 4, "neck": 6, "head": 7, "leftUpperLeg": 2, "rightUpperLeg": 3}
    vrm = {"humanoid": {"humanBones": {name: {"node": x} for name, x in numbers.items()}}}
    names = {name: f"骨{at}" for at, name in enumerate(BONES, 1)}
    found = gaze.describe_rig(
        gaze.load_rig(write_rig(tmp_path / "a.vrm", names=names, extensions={"VRMC_vrm": vrm}))
    )
    assert (found["chain"], found["forward"]) == (["骨4", "骨6", "骨7"], [0, 0, 1])


def test_inspect_lists_the_bones_and_asks_for_the_chain(tmp_path):
    file = write_rig(tmp_path / "rig.gltf", names={name: f"b{at}" for at, name in enumerate(BONES)})
    asked = lookwalk("inspect", file)
    assert asked.returncode == 2
    assert all(part in asked.stderr for part in ("-p rig_bones", "b0, b1, b2"))
    told = lookwalk(
        "inspect", file, "--json", "-p", "rig_bones", "b4,b5,b6", "-p", "rig_eyes", "b9,b10"
    )
    found = json.loads(told.stdout)
    assert (found["torso"], found["eyes"], found["forward"]) == (["b4"], ["b9", "b10"], [0, 0, 1])
    assert gaze.describe_rig(gaze.load_rig(file, bones=["b6"], facing="-X"))["forward"] == [
        -1,
        0,
        0,
    ]


@pytest.mark.parametrize(
    ("hints", "cause"),
    [
        ({"bones": ["Haed"]}, "Did you mean 'Head'"),
        ({"bones": ["LeftUpLeg", "Head"]}, "Head does not hang from LeftUpLeg"),
        ({"eyes": ["LeftEye"]}, "name two eyes"),
        ({"facing": "north"}, "Valid choices: \\+x"),
        ({"facing": "+y"}, "along its own spine"),
    ],
)
def test_bad_hints_are_refused(tmp_path, hints, cause):
    with pytest.raises(InputError, match=cause):
        gaze.load_rig(write_rig(tmp_path / "rig.gltf"), **hints)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a glTF"),
        (b"glTF\x02\0\0\0\xff\0\0\0", "cut short"),
        (b'{"asset": {"version": "1.0"}}', "Export it as glTF 2.0"),
        (b'{"asset": {"version": "2.0"}, "nodes": [{"children": [0]}]}', "its own ancestor"),
        (b'{"asset": {"version": "2.0"}, "nodes": [{"children": [7]}]}', "damaged"),
        (b'{"asset": {"version": "2.0"}, "buffers": [{"uri": "lost.bin"}]}', "needs lost.bin"),
        (b'{"asset": {"version": "2.0"}, "buffers": [7]}', "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "rig.glb").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        gaze.load_rig(tmp_path / "rig.glb")


def test_uneven_scale_is_warned_of_and_the_rig_is_never_overwritten(tmp_path):
    file = write_rig(tmp_path / "rig.gltf", root=transform(scale=np.array([1, 1.5, 1])))
    with pytest.warns(InputWarning, match="unevenly scaled") as warned:
        rig = gaze.load_rig(file)
    assert len(warned) == 1
    shown = gaze.sample_targets(gaze.read_targets(write_targets(tmp_path / "at.csv", OFFSETS), rig))
    with pytest.raises(InputError, match="is the rig itself"):
        gaze.bake_gaze(rig, gaze.simulate_gaze(rig, shown), file)


def targets_of(folder, text, encoding="utf-8"):
    Path(folder, "at.csv").write_text(text, encoding=encoding)
    return gaze.sample_targets(gaze.read_targets(folder / "at.csv", RIG), rate_hz=2, duration_s=2)


@pytest.mark.parametrize(
    ("separator", "mark", "encoding"),
    [(",", ".", "utf-8-sig"), (";", ",", "cp1252"), ("\t", ".", "utf-16")],
)
def test_targets_appear_move_jump_and_leave(tmp_path, separator, mark, encoding):
    text = "Time (s),Name,X,Y,Z,predictable\n0.5,café,1,0,1.5,TRUE\n1.5,café,3,0,1.5,\n"
    text += "0,007,1,1,1,\n1,007,1,1,1,\n1,007,5,1,1,\n2,007,,,,\n"
    found = targets_of(tmp_path, text.replace(",", separator).replace(".", mark), encoding)
    assert list(found["target"].values) == ["café", "007"]
    wanted = [[np.nan, 1, 2, 3, 3], [1, 1, 5, 5, np.nan]]
    np.testing.assert_array_equal(found["position"].sel(space="x").T, wanted)
    assert list(found["predictable"].values[-1]) == [1, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time_s,x,y\n0,1,2\n", "x, y and z"),
        ("time_s,x,y,z\n0,1,2,3\n1,1,two,3\n", "line 3: y is 'two'"),
        ("time_s,x,y,z\n-1,1,2,3\n", "time_s must be at least 0"),
        ("time_s,x,y,z\n0,1,2,3\n4,1,,3\n", "At 4 s a place has only some"),
    ],
)
def test_bad_targets_are_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        targets_of(tmp_path, text)


def test_targets_may_have_a_row_of_units(tmp_path):
    found = targets_of(tmp_path, "time,x,y,z,sound\ns,m,m,m,-\n0,1,2,3,1\n")
    assert (list(found["position"].values[0, 0]), found["sound"].values[0, 0]) == ([1, 2, 3], 1)


def test_eyes_in_the_wrong_order_do_not_turn_the_character_round(tmp_path):
    rig = gaze.load_rig(write_rig(tmp_path / "rig.gltf"), eyes=EYES[::-1])
    assert gaze.describe_rig(rig)["forward"] == [0, 0, 1]


def test_two_targets_with_no_names_are_warned_of(tmp_path):
    with pytest.warns(InputWarning, match="name column"):
        targets_of(tmp_path, "time_s,x,y,z\n0,1,1,1\n0,1,-1,1\n")

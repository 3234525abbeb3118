import pytest

from gltf_files import EYES, write_rig
from lookwalk import InputError
from lookwalk.character import is_character, load_character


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
        load_character(write_rig(tmp_path / "rig.gltf"), **hints)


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
        load_character(tmp_path / "rig.glb")


def test_eyes_in_the_wrong_order_do_not_turn_the_character_round(tmp_path):
    character = load_character(write_rig(tmp_path / "rig.gltf"), eyes=EYES[::-1])
    assert character.facing.axes[0] == pytest.approx([0, 0, 1], abs=5e-4)


def test_a_gltf_file_is_a_character_only_if_it_has_a_skin(tmp_path):
    (tmp_path / "room.gltf").write_text('{"asset": {"version": "2.0"}}')
    assert is_character(write_rig(tmp_path / "rig.gltf"))
    assert not is_character(tmp_path / "room.gltf")

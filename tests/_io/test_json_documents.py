import json

import pytest

from lookwalk import InputError, gaze, head, place
from lookwalk._io import read_json
from lookwalk._io.json_documents import MAX_JSON_DEPTH, MAX_JSON_VALUES


@pytest.mark.parametrize("depth", [MAX_JSON_DEPTH, 900, 100_000])
@pytest.mark.parametrize("read", [head.load_profiles, gaze.load_rig, place.load_scene])
def test_deep_nesting_is_refused_by_every_reader(tmp_path, read, depth):
    path = tmp_path / "deep.gltf"
    path.write_text('{"asset": {"version": "2.0"}, "x": ' + "[" * depth + "]" * depth + "}")
    with pytest.raises(InputError, match=r"deep\.gltf.*limit of 100 levels"):
        read(path)


def test_nesting_at_the_limit(tmp_path):
    text = "[" * MAX_JSON_DEPTH + "]" * MAX_JSON_DEPTH
    (tmp_path / "a.json").write_text(text)
    assert read_json(tmp_path / "a.json") == json.loads(text)


def test_too_many_values(tmp_path):
    (tmp_path / "a.json").write_text("[" + "{}," * (MAX_JSON_VALUES // 2) + "0]")
    with pytest.raises(InputError, match="limit of 10,000,000 JSON values"):
        read_json(tmp_path / "a.json")

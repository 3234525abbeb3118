import numpy as np

from gltf_files import read, values
from lookwalk.character import Gltf, add_accessor, write_gltf
from lookwalk.character.gltf import read_gltf


def test_new_data_leaves_compressed_streams_and_unknown_keys_as_they_are(tmp_path):
    compressed = {"EXT_meshopt_compression": {"buffer": 0, "byteOffset": 8, "byteLength": 22}}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 30}, {"byteLength": 480}],
        "bufferViews": [{"buffer": 1, "byteLength": 480, "extensions": compressed}],
        "extras": {"nothing": None, "empty": []},
        "unknownKey": 1,
    }
    stream = bytes(range(30))
    write_gltf(Gltf(document, bytearray(stream)), tmp_path / "original.glb")

    gltf = read_gltf(tmp_path / "original.glb")
    accessor = add_accessor(gltf, np.array([1.5, 2.5]))
    write_gltf(gltf, tmp_path / "copy.glb")

    copy, binary = read(tmp_path / "copy.glb")
    assert binary.startswith(stream)
    assert copy["bufferViews"][0] == document["bufferViews"][0]
    assert copy["buffers"][1] == document["buffers"][1]
    assert (copy["extras"], copy["unknownKey"]) == (document["extras"], 1)
    assert values(copy, binary, accessor).ravel().tolist() == [1.5, 2.5]

from lookwalk.character.vrm import humanoid_map, viewpoint_offset


def test_vrm_0_lists_its_bones_and_gives_its_viewpoint_in_unitys_axes():
    bones = [{"bone": "head", "node": 7}, {"bone": "jaw", "node": -1}]
    first_person = {"firstPersonBoneOffset": {"x": 0, "y": 0.1, "z": 0.2}}
    vrm = {"humanoid": {"humanBones": bones}, "firstPerson": first_person}
    document = {"extensions": {"VRM": vrm}}
    assert humanoid_map(document) == {"head": 7}
    assert viewpoint_offset(document) == [0, 0.1, -0.2]

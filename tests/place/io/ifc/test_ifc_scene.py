import re

from ifc_files import guid, write_edited
from lookwalk import place


def test_lost_lines_are_reported(ifc_file, tmp_path):
    path = write_edited(
        ifc_file,
        tmp_path / "other.ifc",
        lambda text: re.sub(r"(?m)^#\d+=IFCSTAIRFLIGHT.*\n", "", text),
    )
    assert "the file refers to them, but lacks them" in place.load_scene(path).missing.values()


def test_a_shape_that_fails_is_reported(ifc_file, tmp_path):
    def flatten_table(text):
        broken, count = re.subn(r"(IFCEXTRUDEDAREASOLID\()#\d+(,#\d+,#\d+,0\.2\))", r"\1$\2", text)
        assert count == 1
        return broken

    scene = place.load_scene(write_edited(ifc_file, tmp_path / "other.ifc", flatten_table))
    assert scene.missing == {f"Table [{guid('Table')}]": "its shape failed to load"}

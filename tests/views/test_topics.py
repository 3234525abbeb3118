"""The BCF file, against the rules of buildingSMART's BCF-XML 2.1 schemas and documentation."""

import io
import re
import zipfile
from datetime import datetime
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from ifc_files import guid, write_house
from lookwalk import place, tasks, views

GUID = "[a-f0-9]{8}(-[a-f0-9]{4}){3}-[a-f0-9]{12}"
# The order and number of each element's children, with a space after each.
SEQUENCES = {
    "Version": "(DetailedVersion )?",
    "Markup": "(Header )?Topic (Comment )*(Viewpoints )*",
    "Header": "(File )+",
    "File": "(Filename )?(Date )?(Reference )?",
    "Topic": "(ReferenceLink )*Title (Priority )?(Index )?(Labels )*CreationDate CreationAuthor "
    "(ModifiedDate )?(ModifiedAuthor )?(DueDate )?(AssignedTo )?(Stage )?(Description )?",
    "Viewpoints": "(Viewpoint )?(Snapshot )?(Index )?",
    "VisualizationInfo": "(Components )?(OrthogonalCamera )?(PerspectiveCamera )?",
    "Components": "(ViewSetupHints )?(Selection )?Visibility (Coloring )?",
    "Selection": "(Component )+",
    "Component": "(OriginatingSystem )?(AuthoringToolId )?",
    "PerspectiveCamera": "CameraViewPoint CameraDirection CameraUpVector FieldOfView ",
    **dict.fromkeys(["CameraViewPoint", "CameraDirection", "CameraUpVector"], "X Y Z "),
}


def parsed(archive, name):
    root = ElementTree.fromstring(archive.read(name))
    for node in root.iter():
        assert re.fullmatch(SEQUENCES.get(node.tag, ""), "".join(f"{x.tag} " for x in node))
    return root


def test_each_barrier_is_a_valid_topic_that_selects_its_element(tmp_path):
    scene = place.load_scene(write_house(tmp_path / "house.ifc"))
    people = tasks.load_personas(["walker", "wheelchair"])
    verdicts = [
        tasks.assess(scene, [{"go_to": x}], start="001", person=people[1])
        for x in ("002", "101", "102")
    ]
    verdicts.append(tasks.assess(scene, [{"go_to": "101"}], start="001", person=people[0]))
    changes = tasks.find_changes(scene, people[1], verdicts[:1])
    path = tmp_path / "a.bcf"
    assert views.write_bcf(path, scene, verdicts, changes) == 2
    archive, topics = zipfile.ZipFile(path), {}
    assert parsed(archive, "bcf.version").get("VersionId") == "2.1"
    for folder in {name.partition("/")[0] for name in archive.namelist()} - {"bcf.version"}:
        markup, view = (parsed(archive, f"{folder}/{x}") for x in ("markup.bcf", "viewpoint.bcfv"))
        assert re.fullmatch(GUID, folder) and markup.find("Topic").get("Guid") == folder
        assert re.fullmatch(GUID, view.get("Guid")) and markup.find("Viewpoints").get(
            "Guid"
        ) == view.get("Guid")
        assert [x.text for x in markup.find("Viewpoints")] == ["viewpoint.bcfv", "snapshot.png"]
        assert datetime.fromisoformat(markup.findtext("Topic/CreationDate")).tzinfo
        picture = Image.open(io.BytesIO(archive.read(f"{folder}/snapshot.png")))
        assert picture.format == "PNG" and max(picture.size) <= 1500
        *vectors, angle = view.find("PerspectiveCamera")
        eye, ahead, up = (np.array([float(x.text) for x in each]) for each in vectors)
        assert 45 <= float(angle.text) <= 60 and abs(ahead @ up) < 1e-3 and up[2] > 0
        (chosen,) = (x.get("IfcGuid") for x in view.iter("Component"))
        own = scene.triangles[np.char.endswith(scene.elements, f"[{chosen}]")[scene.owners]]
        assert (own.reshape(-1, 3) - eye).dot(ahead).max() > 0
        topics[chosen] = markup
    assert topics[guid("Flight")].findtext("Topic/Title") == "Flight stops wheelchair, walker"
    assert "at least 700 mm wide" in topics[guid("Narrow door")].findtext("Topic/Description")
    views.write_bcf(again := tmp_path / "b.bcf", scene, verdicts, changes)
    assert again.read_bytes() == path.read_bytes()


@pytest.mark.parametrize("building", ["clinic", "house"])
def test_a_floor_plan_marks_the_barrier_on_its_storey(building):
    scene = place.load_scene(building)
    goal = "U02" if scene.spaces else "gallery"
    verdict = tasks.assess(
        scene, [{"go_to": goal}], start="entrance", person=tasks.load_persona("walker")
    )
    (cross,) = views.floor_plans(scene, [verdict]).axes[0].lines
    assert cross.get_xydata()[0] == pytest.approx(verdict.barriers[0].point[:2])

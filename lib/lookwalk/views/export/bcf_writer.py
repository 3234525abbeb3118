"""The BIM Collaboration Format (BCF), version 2.1: a zip archive with a folder for each topic."""

import re
import uuid
import zipfile
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

import numpy as np

from lookwalk._core.rotations import Z, unit
from lookwalk.place import guid_of

# The format requires a date. A fixed one keeps the file the same from run to run.
CREATION_DATE = datetime(2000, 1, 1)
FIELD_OF_VIEW_DEG = 60
VIEWPOINT_FILE = "viewpoint.bcfv"
SNAPSHOT_FILE = "snapshot.png"
ILLEGAL_XML_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Topic(NamedTuple):
    """An issue with one element of a building model.

    Attributes
    ----------
    element
        The element's name in the scene, which for an IFC model ends in its GUID.
    title, description
        What the viewer shows.
    labels
        Tags by which the viewer can filter topics.
    camera_position, camera_target
        The viewpoint, in the model's coordinates in metres, each of shape (3,).
    snapshot
        A picture, as the bytes of a PNG file.
    """

    element: str
    title: str
    description: str
    labels: list[str]
    camera_position: np.ndarray
    camera_target: np.ndarray
    snapshot: bytes


def write_topics(path: Path, model: str, topics: Iterable[Topic]) -> None:
    """Write topics as a BCF file.

    A topic's GUID is derived from its element. So a viewer that imports the file of a later run
    updates the topic, and does not add a second one.

    Parameters
    ----------
    path
        The file to write.
    model
        The name of the model's file.
    topics
        At most one for each element.
    """
    version = _xml("Version", _xml("DetailedVersion", "2.1"), VersionId="2.1")
    with zipfile.ZipFile(path, "w") as archive:
        _add_file(archive, "bcf.version", _serialise(version))
        for topic in topics:
            key = guid_of(topic.element) or f"{model} {topic.element}"
            topic_guid = str(uuid.uuid5(uuid.NAMESPACE_OID, f"lookwalk t {key}"))
            viewpoint_guid = str(uuid.uuid5(uuid.NAMESPACE_OID, f"lookwalk v {key}"))
            markup = _markup(model, topic, topic_guid, viewpoint_guid)
            viewpoint = _viewpoint(topic, viewpoint_guid)
            _add_file(archive, f"{topic_guid}/markup.bcf", _serialise(markup))
            _add_file(archive, f"{topic_guid}/{VIEWPOINT_FILE}", _serialise(viewpoint))
            _add_file(archive, f"{topic_guid}/{SNAPSHOT_FILE}", topic.snapshot)


def _add_file(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    """Add a compressed file, with the fixed date."""
    entry = zipfile.ZipInfo(name, CREATION_DATE.timetuple()[:6])
    archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _serialise(root: Element) -> bytes:
    """An XML document as bytes."""
    return tostring(root, "UTF-8", xml_declaration=True)


def _xml(tag: str, *content: Element | str, **attributes: str) -> Element:
    """An XML element that holds text or child elements."""
    element = Element(tag, attributes)
    for child in content:
        if isinstance(child, str):
            element.text = ILLEGAL_XML_CHARACTERS.sub("", child)
        else:
            element.append(child)
    return element


def _markup(model: str, topic: Topic, topic_guid: str, viewpoint_guid: str) -> Element:
    """A topic's text, and the names of its other files. The schema fixes the order."""
    header = _xml("Header", _xml("File", _xml("Filename", model), isExternal="true"))
    issue = _xml(
        "Topic",
        _xml("Title", topic.title),
        *(_xml("Labels", label) for label in topic.labels),
        _xml("CreationDate", f"{CREATION_DATE.isoformat()}Z"),
        _xml("CreationAuthor", "lookwalk"),
        _xml("Description", topic.description),
        Guid=topic_guid,
        TopicType="Issue",
        TopicStatus="Open",
    )
    viewpoints = _xml(
        "Viewpoints",
        _xml("Viewpoint", VIEWPOINT_FILE),
        _xml("Snapshot", SNAPSHOT_FILE),
        Guid=viewpoint_guid,
    )
    return _xml("Markup", header, issue, viewpoints)


def _viewpoint(topic: Topic, guid: str) -> Element:
    """A topic's camera, with its element selected and everything visible."""
    if ifc_guid := guid_of(topic.element):
        component = _xml("Component", IfcGuid=ifc_guid)
    else:
        component = _xml("Component", _xml("AuthoringToolId", topic.element))
    components = _xml(
        "Components", _xml("Selection", component), _xml("Visibility", DefaultVisibility="true")
    )
    direction = unit(topic.camera_target - topic.camera_position)
    up = unit(Z - direction[2] * direction)  # the part of the vertical that is square to the view
    camera = _xml(
        "PerspectiveCamera",
        _vector("CameraViewPoint", topic.camera_position),
        _vector("CameraDirection", direction),
        _vector("CameraUpVector", up),
        _xml("FieldOfView", str(FIELD_OF_VIEW_DEG)),
    )
    return _xml("VisualizationInfo", components, camera, Guid=guid)


def _vector(tag: str, vector: np.ndarray) -> Element:
    """An element with the children X, Y and Z."""
    # Adding 0 turns -0.0 into 0.0.
    x, y, z = (f"{round(value, 4) + 0:.4f}" for value in vector)
    return _xml(tag, _xml("X", x), _xml("Y", y), _xml("Z", z))

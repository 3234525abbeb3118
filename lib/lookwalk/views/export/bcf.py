"""Write topics in the BIM Collaboration Format, version 2.1."""

import re
import uuid
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from lookwalk._core.rotations import Z, unit
from lookwalk.place import guid_of

# The format requires a date. A fixed one keeps the file the same from run to run.
CREATED, FIELD_OF_VIEW_DEG = (2000, 1, 1, 0, 0, 0), 60
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Topic(NamedTuple):
    element: str
    title: str
    description: str
    labels: list[str]
    eye: np.ndarray
    target: np.ndarray
    snapshot: bytes


def write_topics(path: Path, model: str, topics: Iterable[Topic]) -> None:
    """A topic's GUID follows from its element, so a viewer updates it after a rerun."""
    version = _node("Version", _node("DetailedVersion", "2.1"), VersionId="2.1")
    with zipfile.ZipFile(path, "w") as archive:

        def add(name: str, content: ElementTree.Element | bytes) -> None:
            if not isinstance(content, bytes):
                content = ElementTree.tostring(content, "UTF-8", xml_declaration=True)
            archive.writestr(zipfile.ZipInfo(name, CREATED), content, zipfile.ZIP_DEFLATED)

        add("bcf.version", version)
        for topic in topics:
            key = guid_of(topic.element) or f"{model} {topic.element}"
            guid, view = (str(uuid.uuid5(uuid.NAMESPACE_OID, f"lookwalk {x} {key}")) for x in "tv")
            add(f"{guid}/markup.bcf", _markup(model, topic, guid, view))
            add(f"{guid}/viewpoint.bcfv", _viewpoint(topic, view))
            add(f"{guid}/snapshot.png", topic.snapshot)


def _node(tag: str, *content: Any, **attributes: str) -> ElementTree.Element:
    node = ElementTree.Element(tag, attributes)
    for each in content:
        if isinstance(each, str):
            node.text = NOT_IN_XML.sub("", each)
        else:
            node.append(each)
    return node


def _markup(model: str, topic: Topic, guid: str, view: str) -> ElementTree.Element:
    fields = [
        _node("Title", topic.title),
        *(_node("Labels", each) for each in topic.labels),
        _node("CreationDate", "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z".format(*CREATED)),
        _node("CreationAuthor", "lookwalk"),
        _node("Description", topic.description),
    ]
    files = _node("Viewpoint", "viewpoint.bcfv"), _node("Snapshot", "snapshot.png")
    return _node(
        "Markup",
        _node("Header", _node("File", _node("Filename", model), isExternal="true")),
        _node("Topic", *fields, Guid=guid, TopicType="Issue", TopicStatus="Open"),
        _node("Viewpoints", *files, Guid=view),
    )


def _viewpoint(topic: Topic, guid: str) -> ElementTree.Element:
    def vector(tag: str, values: np.ndarray) -> ElementTree.Element:
        return _node(
            tag, *(_node(a, f"{round(x, 4) + 0:.4f}") for a, x in zip("XYZ", values, strict=True))
        )

    if own := guid_of(topic.element):
        component = _node("Component", IfcGuid=own)
    else:
        component = _node("Component", _node("AuthoringToolId", topic.element))
    ahead = unit(topic.target - topic.eye)
    camera = _node(
        "PerspectiveCamera",
        vector("CameraViewPoint", topic.eye),
        vector("CameraDirection", ahead),
        vector("CameraUpVector", unit(Z - ahead[2] * ahead)),
        _node("FieldOfView", str(FIELD_OF_VIEW_DEG)),
    )
    shown = _node("Selection", component), _node("Visibility", DefaultVisibility="true")
    return _node("VisualizationInfo", _node("Components", *shown), camera, Guid=guid)

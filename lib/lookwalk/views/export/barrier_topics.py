"""Barriers as BCF topics, which a model's authoring tool opens at the element concerned."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lookwalk._core.rotations import Z, norm
from lookwalk.place import short_name
from lookwalk.place.navigation import Cause
from lookwalk.views.export.bcf_writer import Topic, write_topics
from lookwalk.views.figures.floor_plans import POSITION, draw_barriers, verdict_storeys
from lookwalk.views.figures.storeys import Storey, draw_storey, storey_index
from lookwalk.views.style import COLOURS, label, panels

if TYPE_CHECKING:
    import pandas as pd

    from lookwalk.place import Scene
    from lookwalk.place.navigation import Barrier
    from lookwalk.tasks import Verdict

CAVEAT = "A comparative design aid, not a certificate of compliance or a clinical prediction."

CAMERA_HEIGHT_M = 1.6
CAMERA_STAND_BACK_M = 2.5
TARGET_HEIGHT_M = 0.5  # above the barrier's point
MAX_TRACK_DISTANCE_M = 1.0  # a track that passes further from the barrier does not lead to it
MIN_CAMERA_DISTANCE_M = 0.5  # horizontally: from nearer, the camera would look straight down
FALLBACK_CAMERA_OFFSET_M = np.array([-1.0, -1.0, CAMERA_HEIGHT_M])  # along the building's axes

SNAPSHOT_HALF_WIDTH_M = 5.0
SNAPSHOT_HALF_DEPTH_M = 3.5
SNAPSHOT_DPI = 110
SNAPSHOT_TITLE_CHARACTERS = 60


class _Stop(NamedTuple):
    """A barrier, and the verdict of the person whom it stops."""

    verdict: "Verdict"
    barrier: "Barrier"


def write_bcf(
    file: str | Path,
    scene: "Scene",
    verdicts: Sequence["Verdict"],
    changes: "pd.DataFrame | None" = None,
) -> int:
    """Write a BCF file with a topic for each element that stops someone.

    A topic says whom the element stops and why. It has a viewpoint that selects the element, and
    a floor plan as its snapshot. An element that only tires people gets no topic.

    Parameters
    ----------
    file
        The path to write.
    scene
        The building.
    verdicts
        Results of `tasks.assess` or `tasks.survey` in it.
    changes
        A result of `tasks.find_changes`, whose advice is added to the topics.

    Returns
    -------
    int
        The number of topics.

    References
    ----------
    buildingSMART, "BCF-XML", version 2.1.
    """
    storeys = verdict_storeys(scene, verdicts)
    topics = []
    for element, stops in _stops_by_element(verdicts).items():
        personas = list(stops)
        verdict, barrier = stops[personas[0]]
        topic = Topic(
            element=element,
            title=f"{short_name(element)} stops {', '.join(map(label, personas))}",
            description=_description(stops, changes),
            labels=personas,
            camera_position=_camera_position(scene, verdict.track[:, POSITION], barrier.point),
            camera_target=barrier.point + TARGET_HEIGHT_M * Z,
            snapshot=_snapshot(scene, storeys[storey_index(barrier.point, storeys)], barrier),
        )
        topics.append(topic)
    write_topics(Path(file), scene.name, topics)
    return len(topics)


def _stops_by_element(verdicts: Sequence["Verdict"]) -> dict[str, dict[str, _Stop]]:
    """For each element, and each persona whom it stops, the first time that it does."""
    stops: dict[str, dict[str, _Stop]] = {}
    for verdict in verdicts:
        for barrier in verdict.barriers:
            if barrier.element and barrier.cause != Cause.FATIGUE:
                by_persona = stops.setdefault(barrier.element, {})
                by_persona.setdefault(verdict.persona, _Stop(verdict, barrier))
    return stops


def _description(stops: dict[str, _Stop], changes: "pd.DataFrame | None") -> str:
    """A line for each persona, with the reason and any advice, and then the caveat."""
    change_rows = [] if changes is None else list(changes.itertuples())
    lines = []
    for persona, (_, barrier) in stops.items():
        advice = [
            change.advice
            for change in change_rows
            if change.persona == persona and change.element == barrier.element
        ]
        lines.append(" ".join([f"{label(persona)}: {barrier.reason}.", *advice]))
    return "\n".join([*lines, CAVEAT])


def _camera_position(scene: "Scene", track: np.ndarray, barrier_point: np.ndarray) -> np.ndarray:
    """At eye height, where the person was shortly before the barrier, or else to one side of it."""
    distance_m = norm(track - barrier_point)
    if len(track) and distance_m.min() < MAX_TRACK_DISTANCE_M:
        approach_m = distance_m[: distance_m.argmin()]
        far_enough = np.flatnonzero(approach_m > CAMERA_STAND_BACK_M)
        standpoint = track[far_enough[-1] if far_enough.size else 0]
        if norm(standpoint[:2] - barrier_point[:2]) > MIN_CAMERA_DISTANCE_M:
            return standpoint + CAMERA_HEIGHT_M * Z
    return barrier_point + FALLBACK_CAMERA_OFFSET_M @ scene.axes


def _snapshot(scene: "Scene", storey: Storey, barrier: "Barrier") -> bytes:
    """A PNG of the floor plan round a barrier, with its element highlighted."""
    from matplotlib.collections import PolyCollection

    title = f"{short_name(barrier.element)[:SNAPSHOT_TITLE_CHARACTERS]}, {storey.name}"
    figure, (ax,) = panels([title], height=4.0)
    figure.set_figwidth(6)
    draw_storey(ax, scene, storey)
    is_of_element = np.equal(scene.elements, barrier.element)[scene.owners]
    polygons = list(scene.triangles[is_of_element, :, :2])
    ax.add_collection(PolyCollection(polygons, color=COLOURS["failed"], linewidths=0.5, zorder=1.5))
    draw_barriers(ax, [barrier])
    x, y, _ = barrier.point
    ax.set_xlim(x - SNAPSHOT_HALF_WIDTH_M, x + SNAPSHOT_HALF_WIDTH_M)
    ax.set_ylim(y - SNAPSHOT_HALF_DEPTH_M, y + SNAPSHOT_HALF_DEPTH_M)
    stream = io.BytesIO()
    # Without Matplotlib's version in it, the file is the same wherever it is made.
    figure.savefig(stream, format="png", dpi=SNAPSHOT_DPI, metadata={"Software": None})
    return stream.getvalue()

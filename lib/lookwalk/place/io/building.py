"""A scene from an IFC model."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from lookwalk._core.rotations import norm
from lookwalk.errors import InputError, listing
from lookwalk.place.io.cache import load_meshes
from lookwalk.place.io.doorways import measure_door
from lookwalk.place.navigation.floor import HIGHEST_STEP_M
from lookwalk.place.scene import Scene, join_elements
from lookwalk.place.spaces import with_spaces

THICKEST_RUG_M = 0.035


def read_building(path: Path) -> Scene:
    triangles, facts = load_meshes(path)
    entries = facts["elements"]
    shapes = np.split(triangles, np.cumsum([each["triangles"] for each in entries])[:-1])
    by_id = {each["id"]: shape for each, shape in zip(entries, shapes, strict=False) if len(shape)}
    # Some exports use a GUID twice.
    seen: Counter[str] = Counter()
    for each in entries:
        seen[each["guid"]] += 1
        again = f" ({seen[each['guid']]})" * (seen[each["guid"]] > 1)
        each["label"] = f"{' '.join(each['name'].split()) or each['class']}{again} [{each['guid']}]"
    solids = [each for each in entries if each["kind"] not in ("space", "opening")]
    missing = {x["label"]: x["cause"] for x in entries if "cause" in x and x["kind"] != "opening"}
    if facts["lost"]:
        lines = listing([f"#{number}" for number in facts["lost"]], most=5)
        missing[f"the lines {lines}"] = "the file refers to them, but lacks them"
    failed = [x["label"] for x in solids if "failed" in x.get("cause", "")]
    if len(failed) > sum(x["id"] in by_id for x in solids):
        raise InputError(
            f"{path}: the model is damaged: {len(failed)} of its {len(solids)} shapes failed to "
            f"load, among them {listing(failed, most=3)}."
        )
    parts, doors = [], {}
    for each in (x for x in solids if x["id"] in by_id):
        shape = by_id[each["id"]]
        if each["kind"] == "door":
            opening = next((by_id[x] for x in each["openings"] if x in by_id), None)
            if found := measure_door(shape, opening, each):
                doors[each["label"]], shape = found
        kind = each["kind"]
        if kind == "furniture" and (height_m := np.ptp(shape[..., 2])) < HIGHEST_STEP_M:
            kind = "floor" if height_m < THICKEST_RUG_M else "low furniture"
        parts.append((each["label"], kind, shape))
    storeys = _unique_names(facts["storeys"], lambda x: f"{x['name']} ({x['level_m']:.2f} m)")
    scene = join_elements(
        path.name,
        parts,
        doors=doors,
        missing=missing,
        storeys={name: each["level_m"] for name, each in storeys.items()},
        axis_rad=_axis(parts),
    )
    storey_names = {each["id"]: name for name, each in storeys.items()}
    spaces = [x for x in entries if x["kind"] == "space" and x["id"] in by_id]
    rooms = {
        name: {
            "outline": outline,
            "level_m": float(by_id[each["id"]][..., 2].min()),
            "long_name": each["long_name"],
            "storey": storey_names.get(each["storey"], ""),
            "guid": each["guid"],
        }
        for name, each in sorted(_unique_names(spaces, lambda x: x["label"]).items())
        if (outline := _outline(by_id[each["id"]])).area
    }
    return with_spaces(scene, rooms)


def _unique_names(entries: list[dict[str, Any]], longer: Any) -> dict[str, dict[str, Any]]:
    counts = Counter(each["name"] for each in entries)
    return {x["name"] if x["name"] and counts[x["name"]] == 1 else longer(x): x for x in entries}


def _outline(triangles: np.ndarray) -> shapely.Geometry:
    flat = shapely.polygons(triangles[..., :2])
    # Growing and shrinking closes the hairlines between triangles.
    grown = shapely.buffer(flat[shapely.area(flat) > 1e-6], 1e-4, join_style="mitre")
    return shapely.union_all(grown).buffer(-1e-4, join_style="mitre").simplify(1e-5)


def _axis(parts: list[tuple[str, str, np.ndarray]]) -> float:
    """The direction of most walls. Of its four senses, one is chosen that turns with the model."""
    if not parts:
        return 0.0
    shapes = [shape for _, _, shape in parts if len(shape)]
    triangles = np.concatenate(shapes)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    area = norm(normals[:, :2]) * (np.abs(normals[:, 2]) < 0.01 * norm(normals))
    turns = np.exp(4j * np.arctan2(normals[:, 1], normals[:, 0]))
    trials = turns[np.argsort(-area)[:50]]
    agreeing = max((np.abs(turns - each) < 1e-3 for each in trials), key=lambda x: area @ x)
    angle = np.angle(area[agreeing] @ turns[agreeing]) / 4
    grid = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    middles = [
        (x.min(axis=(0, 1)) + x.max(axis=(0, 1))) / 2 for x in (x[..., :2] @ grid for x in shapes)
    ]
    x, y = np.mean(middles[::2], axis=0) - np.mean(middles, axis=0)
    return float(angle + np.pi / 2 * np.round(np.arctan2(y, x) / (np.pi / 2) + 0.123))

"""Make a scene of a meshed IFC model: its elements, doors, storeys and spaces."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import shapely

from lookwalk._core.rotations import norm
from lookwalk.errors import InputError, listing
from lookwalk.place.doors import Door
from lookwalk.place.free_space import SpaceOutline, with_spaces
from lookwalk.place.io.ifc.ifc_cache import load_meshed_model
from lookwalk.place.io.ifc.ifc_doors import measure_door
from lookwalk.place.io.ifc.ifc_process import Absence, MeshedModel, Product, Storey
from lookwalk.place.navigation.floor_nodes import HIGHEST_STEP_M
from lookwalk.place.scene import Element, Scene, join_elements

ABSENCE_REASONS = {Absence.FAILED: "its shape failed to load", Absence.NO_SHAPE: "it has no shape"}
# Furniture that is lower than this is walked on.
THICKEST_RUG_M = 0.035
# In a space's outline, gaps this wide are closed, and corners this slight are dropped.
HAIRLINE_M = 1e-4
SIMPLIFY_M = 1e-5
LEAST_TRIANGLE_M2 = 1e-6

# A face is upright if its unit normal rises by less than this.
UPRIGHT_TOLERANCE = 0.01
# The directions of this many of the largest faces are tried as the building's axis.
AXIS_CANDIDATES = 50
# Two faces agree if four times the angle between them is within this of whole turns.
AXIS_TOLERANCE_RAD = 1e-3
# In quarter turns. It keeps a symmetric building off the boundary between two senses of its axis.
AXIS_SENSE_OFFSET = 0.123


def read_ifc(path: Path) -> Scene:
    """Read a building from an IFC2X3 or IFC4 model.

    Parameters
    ----------
    path
        The model, plain or zipped.

    Returns
    -------
    Scene
        Its elements are called "Name [GUID]". Those that could not be loaded are in `missing`.

    Raises
    ------
    InputError
        If the file is no such model, or most of its shapes fail to load.
    """
    model = load_meshed_model(path)
    shapes, labels = _shapes_by_line(model), _labels_by_line(model.products)
    solids = [product for product in model.products if product.kind not in ("space", "opening")]
    _require_most_shapes(solids, labels, path)
    elements, doors = _elements_and_doors(solids, shapes, labels)
    storey_names = _storey_names(model.storeys)
    scene = join_elements(
        path.name,
        elements,
        doors=doors,
        missing=_missing(model, labels),
        storeys={storey_names[storey.line]: storey.level_m for storey in model.storeys},
        axis_rad=_building_axis([element.triangles for element in elements]),
    )
    return with_spaces(scene, _rooms(model.products, shapes, labels, storey_names))


def _shapes_by_line(model: MeshedModel) -> dict[int, np.ndarray]:
    """The triangles of each product that has any."""
    shapes, first = {}, 0
    for product in model.products:
        if product.triangle_count:
            shapes[product.line] = model.triangles[first : first + product.triangle_count]
            first += product.triangle_count
    return shapes


def _labels_by_line(products: list[Product]) -> dict[int, str]:
    """Each product's "Name [GUID]". A GUID that is used again gives "Name (2) [GUID]"."""
    labels = {}
    uses: Counter[str] = Counter()
    for product in products:
        uses[product.guid] += 1
        name = " ".join(product.name.split()) or product.ifc_class
        if uses[product.guid] > 1:
            name += f" ({uses[product.guid]})"
        labels[product.line] = f"{name} [{product.guid}]"
    return labels


def _storey_names(storeys: list[Storey]) -> dict[int, str]:
    """Each storey's name, followed by its level if others share it."""
    uses = Counter(storey.name for storey in storeys)
    names = {}
    for storey in storeys:
        is_unique = storey.name and uses[storey.name] == 1
        names[storey.line] = storey.name if is_unique else f"{storey.name} ({storey.level_m:.2f} m)"
    return names


def _require_most_shapes(solids: list[Product], labels: Mapping[int, str], path: Path) -> None:
    """Refuse a model in which more shapes failed than loaded."""
    failed = [labels[product.line] for product in solids if product.absence is Absence.FAILED]
    loaded = [product for product in solids if product.triangle_count]
    if len(failed) > len(loaded):
        raise InputError(
            f"{path}: the model is damaged: {len(failed)} of its {len(solids)} shapes failed to "
            f"load, among them {listing(failed, most=3)}."
        )


def _missing(model: MeshedModel, labels: Mapping[int, str]) -> dict[str, str]:
    """What `Scene.missing` holds: the products with no triangles, and the file's lost lines."""
    missing = {
        labels[product.line]: ABSENCE_REASONS[product.absence]
        for product in model.products
        if product.absence and product.kind != "opening"
    }
    if model.lost_lines:
        lines = listing([f"#{line}" for line in model.lost_lines], most=5)
        missing[f"the lines {lines}"] = "the file refers to them, but lacks them"
    return missing


def _elements_and_doors(
    solids: list[Product], shapes: Mapping[int, np.ndarray], labels: Mapping[int, str]
) -> tuple[list[Element], dict[str, Door]]:
    """The scene's elements, in which a door keeps only what stays in the way, and its doors."""
    elements, doors = [], {}
    for product in solids:
        if product.line not in shapes:
            continue
        label, kind, triangles = labels[product.line], product.kind, shapes[product.line]
        if kind == "door":
            opening = next((shapes[line] for line in product.opening_lines if line in shapes), None)
            if measured := measure_door(product, triangles, opening):
                doors[label], triangles = measured
        elif kind == "furniture":
            kind = _furniture_kind(height_m=np.ptp(triangles[..., 2]))
        elements.append(Element(label, kind, triangles))
    return elements, doors


def _furniture_kind(height_m: float) -> str:
    """A rug is floor, and what could be taken for a step is low furniture."""
    if height_m < THICKEST_RUG_M:
        return "floor"
    return "low furniture" if height_m < HIGHEST_STEP_M else "furniture"


def _rooms(
    products: list[Product],
    shapes: Mapping[int, np.ndarray],
    labels: Mapping[int, str],
    storey_names: Mapping[int, str],
) -> dict[str, SpaceOutline]:
    """The spaces in order of name, which is their number, or their label if that is not unique."""
    spaces = [product for product in products if product.kind == "space" and product.line in shapes]
    uses = Counter(space.name for space in spaces)
    rooms = {}
    for space in spaces:
        name = space.name if space.name and uses[space.name] == 1 else labels[space.line]
        triangles = shapes[space.line]
        outline = _plan_outline(triangles)
        if outline.area:
            level_m = float(triangles[..., 2].min())
            storey = storey_names.get(space.storey_line, "")
            rooms[name] = SpaceOutline(outline, level_m, space.long_name, storey, space.guid)
    return {name: rooms[name] for name in sorted(rooms)}


def _plan_outline(triangles: np.ndarray) -> shapely.Geometry:
    """The union of some triangles, seen from above."""
    in_plan = shapely.polygons(triangles[..., :2])
    in_plan = in_plan[shapely.area(in_plan) > LEAST_TRIANGLE_M2]
    # Growing and shrinking closes the hairlines between triangles.
    grown = shapely.union_all(shapely.buffer(in_plan, HAIRLINE_M, join_style="mitre"))
    return grown.buffer(-HAIRLINE_M, join_style="mitre").simplify(SIMPLIFY_M)


def _building_axis(shapes: list[np.ndarray]) -> float:
    """The direction of most walls in radians. Of its four senses, one turns with the model."""
    shapes = [triangles for triangles in shapes if len(triangles)]
    if not shapes:
        return 0.0
    angle_rad = _dominant_wall_angle(np.concatenate(shapes))
    cos, sin = np.cos(angle_rad), np.sin(angle_rad)
    to_building = np.array([[cos, -sin], [sin, cos]])
    centres = []
    for triangles in shapes:
        corners = triangles[..., :2] @ to_building
        centres.append((corners.min(axis=(0, 1)) + corners.max(axis=(0, 1))) / 2)
    # Any vector that is fixed in the building will do. This one is seldom zero, even by symmetry.
    x, y = np.mean(centres[::2], axis=0) - np.mean(centres, axis=0)
    quarter_turns = np.round(np.arctan2(y, x) / (np.pi / 2) + AXIS_SENSE_OFFSET)
    return float(angle_rad + np.pi / 2 * quarter_turns)


def _dominant_wall_angle(triangles: np.ndarray) -> float:
    """The heading, up to quarter turns, that the largest area of upright faces shares."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    is_upright = np.abs(normals[:, 2]) < UPRIGHT_TOLERANCE * norm(normals)
    areas = norm(normals[:, :2]) * is_upright
    # At four times their angles, faces that are parallel or square to each other coincide.
    phasors = np.exp(4j * np.arctan2(normals[:, 1], normals[:, 0]))
    candidates = phasors[np.argsort(-areas)[:AXIS_CANDIDATES]]
    agreements = (np.abs(phasors - candidate) < AXIS_TOLERANCE_RAD for candidate in candidates)
    agrees = max(agreements, key=lambda mask: areas @ mask)
    return np.angle(areas[agrees] @ phasors[agrees]) / 4

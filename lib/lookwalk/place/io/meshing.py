"""Turn a model into triangles and facts. This runs as a process of its own, since a damaged model
can crash ifcopenshell. Its arguments are the model and the file to write.
"""

import json
import os
import re
import sys
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import numpy as np
from ifcopenshell.util import element as relations
from ifcopenshell.util import placement, unit

MAX_TRIANGLES = 5 * 10**6
REFUSED = 2
# The first that fits gives an element's kind.
KINDS = {
    "space": ("IfcSpace",),
    "opening": ("IfcOpeningElement",),
    "": ("IfcFeatureElement", "IfcVirtualElement", "IfcReinforcingElement"),
    "door": ("IfcDoor",),
    "stair": ("IfcStair", "IfcStairFlight"),
    "ramp": ("IfcRamp", "IfcRampFlight"),
    "floor": ("IfcSlab", "IfcCovering", "IfcFooting"),
    "wall": ("IfcWall", "IfcCurtainWall", "IfcWindow", "IfcColumn"),
    "furniture": ("IfcFurnishingElement", "IfcFlowTerminal"),
    "site": ("IfcSite", "IfcGeographicElement"),
    "other": ("IfcElement",),
}
NOT_BODIES = {"axis", "footprint", "annotation", "box", "profile", "surveypoints", "clearance"}


def kind_of(product: Any) -> str:
    kind = next((key for key, names in KINDS.items() if any(map(product.is_a, names))), "")
    if kind == "opening":
        is_doorway = any(x.RelatedBuildingElement.is_a("IfcDoor") for x in product.HasFillings)
        return kind if is_doorway else ""
    return kind


def mesh(model: Any, products: list[Any]) -> dict[int, tuple[np.ndarray, ...]]:
    """Each shape's corners, faces and placement. Placing them here keeps far models precise."""
    shapes: dict[int, tuple[np.ndarray, ...]] = {}
    settings, count = ifcopenshell.geom.settings(), 0
    settings.set("no-normals", True)
    threads = min(os.cpu_count() or 1, 4)
    iterator: Any = ifcopenshell.geom.iterator(settings, model, threads, include=products)
    has_more = bool(products) and iterator.initialize()
    while has_more:
        shape = iterator.get()
        matrix = np.reshape(shape.transformation.matrix, (4, 4)).T
        corners = np.frombuffer(shape.geometry.verts_buffer).reshape(-1, 3)
        faces = np.frombuffer(shape.geometry.faces_buffer, np.int32).reshape(-1, 3)
        if (count := count + len(faces)) > MAX_TRIANGLES:
            refuse(f"it has over {MAX_TRIANGLES:,} triangles. Export less of the model")
        if len(faces) and np.isfinite(corners).all() and np.isfinite(matrix).all():
            shapes[shape.id] = corners @ matrix[:3, :3].T + matrix[:3, 3], faces, matrix
        has_more = iterator.next()
    return shapes


def pieces(faces: np.ndarray) -> list[int]:
    """For each face, the first corner of the part that it hangs together with."""
    labels = np.arange(faces.max() + 1)
    while (labels[faces] != (lowest := labels[faces].min(axis=1, keepdims=True))).any():
        np.minimum.at(labels, faces, lowest)
        labels = labels[labels]
    return labels[faces[:, 0]].tolist()


def why_absent(product: Any) -> str:
    """Nothing, if the element was never meant to have a shape of its own."""
    forms = getattr(product.Representation, "Representations", None) or ()
    if any((x.RepresentationIdentifier or "").lower() not in NOT_BODIES for x in forms):
        return "its shape failed to load"
    has_parts = any(each.RelatedObjects for each in product.IsDecomposedBy)
    return "" if has_parts or kind_of(product) in ("site", "opening") else "it has no shape"


def describe(product: Any) -> dict[str, Any]:
    facts = {"guid": product.GlobalId, "name": product.Name or "", "class": product.is_a()}
    if product.is_a("IfcSpace"):
        holder = relations.get_aggregate(product) or relations.get_container(product)
        while holder is not None and not holder.is_a("IfcBuildingStorey"):
            holder = relations.get_aggregate(holder)
        facts |= {"long_name": product.LongName or "", "storey": holder.id() if holder else 0}
    if product.is_a("IfcDoor"):
        said = [getattr(x, "OperationType", "") for x in (product, relations.get_type(product))]
        facts["operation"] = next((x for x in said if x and x != "NOTDEFINED"), "")
        facts["openings"] = [x.RelatingOpeningElement.id() for x in product.FillsVoids]
    return facts | {"kind": kind_of(product), "id": product.id()}


def storeys(model: Any) -> list[dict[str, Any]]:
    """Placed, since a stated elevation may be missing or measured from somewhere else."""
    scale = unit.calculate_unit_scale(model)
    return [
        {
            "id": each.id(),
            "name": each.Name or each.GlobalId,
            "level_m": scale * placement.get_local_placement(each.ObjectPlacement)[2, 3],
        }
        for each in model.by_type("IfcBuildingStorey")
    ]


def refuse(cause: str) -> None:
    print(cause, flush=True)
    os._exit(REFUSED)  # without waiting for the threads that are still meshing


def main(source: str, result: str) -> None:
    model = ifcopenshell.open(source)
    lost = set(
        re.findall(r"Instance reference #(\d+) used by .* not found", ifcopenshell.get_log())
    )
    products = [each for each in model.by_type("IfcProduct") if kind_of(each)]
    shapes = mesh(model, [each for each in products if each.Representation])
    entries, arrays = [], [np.empty((0, 3, 3))]
    for product in sorted(products, key=lambda each: (each.GlobalId or "", each.id())):
        if product.id() in shapes:
            corners, faces, matrix = shapes[product.id()]
            arrays.append(corners[faces])
            entries.append(describe(product) | {"triangles": len(faces)})
            if product.is_a("IfcDoor"):
                entries[-1] |= {"axes": matrix[:3, :2].T.tolist(), "pieces": pieces(faces)}
        elif cause := why_absent(product):
            entries.append(describe(product) | {"triangles": 0, "cause": cause})
    facts = json.dumps(
        {"elements": entries, "storeys": storeys(model), "lost": sorted(map(int, lost))}
    )
    with open(result, "wb") as stream:  # noqa: PTH123
        np.savez_compressed(stream, triangles=np.concatenate(arrays), facts=facts)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Exception as error:  # ifcopenshell raises whatever a damaged model makes it
        refuse(f"the model is damaged ({error!r:.200})")

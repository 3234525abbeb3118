"""Barriers as BCF topics, which a model's authoring tool opens at the element."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lookwalk._core.rotations import Z, norm
from lookwalk.place import short_name
from lookwalk.place.navigation import Cause
from lookwalk.views.export.bcf import Topic, write_topics
from lookwalk.views.figures.floor_plans import draw_barriers, draw_storey, level_of, plan_levels
from lookwalk.views.style import COLOURS, label, panels

if TYPE_CHECKING:
    import pandas as pd

    from lookwalk.place import Scene
    from lookwalk.place.navigation import Barrier
    from lookwalk.tasks import Verdict

AROUND_M, STAND_BACK_M, EYE_M = 5.0, 2.5, 1.6
CAVEAT = "A comparative design aid, not a certificate of compliance or a clinical prediction."


def write_bcf(
    file: str | Path,
    scene: "Scene",
    verdicts: Sequence["Verdict"],
    changes: "pd.DataFrame | None" = None,
) -> int:
    """Write a topic, with any advice, for each element that stops someone. Give how many."""
    met: dict[str, dict[str, tuple[Verdict, Barrier]]] = {}
    for verdict in verdicts:
        for barrier in verdict.barriers:
            if barrier.cause != Cause.FATIGUE and barrier.element:
                met.setdefault(barrier.element, {}).setdefault(verdict.persona, (verdict, barrier))
    topics = []
    for element, cases in met.items():
        lines = []
        for persona, (_, barrier) in cases.items():
            rows = [] if changes is None else changes.itertuples()
            advice = [x.advice for x in rows if (x.persona, x.element) == (persona, element)]
            lines.append(" ".join([f"{label(persona)}: {barrier.reason}.", *advice]))
        verdict, barrier = next(iter(cases.values()))
        title = f"{short_name(element)} stops {', '.join(map(label, cases))}"
        view = _eye(scene, verdict.track[:, :3], barrier.point), barrier.point + 0.5 * Z
        picture = _snapshot(scene, verdicts, barrier)
        topics.append(
            Topic(element, title, "\n".join([*lines, CAVEAT]), list(cases), *view, picture)
        )
    write_topics(Path(file), scene.name, topics)
    return len(topics)


def _eye(scene: "Scene", track: np.ndarray, point: np.ndarray) -> np.ndarray:
    """Where the person was a little earlier, or else above and to one side."""
    if len(track) and (apart := norm(track - point)).min() < 1:
        earlier = np.flatnonzero(apart[: apart.argmin()] > STAND_BACK_M)
        if norm((eye := track[earlier[-1] if earlier.size else 0])[:2] - point[:2]) > 0.5:
            return eye + EYE_M * Z
    return point + np.array([-1.0, -1.0, EYE_M]) @ scene.axes


def _snapshot(scene: "Scene", verdicts: Sequence["Verdict"], barrier: "Barrier") -> bytes:
    from matplotlib.collections import PolyCollection

    levels = plan_levels(scene, verdicts)
    storey = list(levels)[level_of(barrier.point[None], levels)[0]]
    figure, (ax,) = panels([f"{short_name(barrier.element)[:60]}, {storey}"], height=4.0)
    figure.set_figwidth(6)
    draw_storey(ax, scene, storey, levels[storey])
    own = scene.triangles[np.equal(scene.elements, barrier.element)[scene.owners]]
    tint = {"color": COLOURS["failed"], "linewidths": 0.5, "zorder": 1.5}
    ax.add_collection(PolyCollection(list(own[..., :2]), **tint))  # type: ignore[arg-type]
    draw_barriers(ax, [barrier])
    x, y, _ = barrier.point
    ax.set(xlim=(x - AROUND_M, x + AROUND_M), ylim=(y - 0.7 * AROUND_M, y + 0.7 * AROUND_M))
    figure.savefig(buffer := io.BytesIO(), format="png", dpi=110, metadata={"Software": None})
    return buffer.getvalue()

"""The scenario builder: choose a building and a persona, list steps, run, scrub and save."""

import shlex
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lookwalk import place, tasks
from lookwalk._core.bundled import bundled
from lookwalk._io import user_path
from lookwalk.errors import InputError, LookwalkError
from lookwalk.tasks import PERSONAS, save_scenario
from lookwalk.views.explorers.explorer import PROBLEM, encode, paragraph, show
from lookwalk.views.figures.demands import draw_demand
from lookwalk.views.figures.floor_plans import (
    draw_barriers,
    draw_storey,
    draw_tracks,
    floor_plans,
    level_of,
    plan_levels,
)
from lookwalk.views.figures.plans import draw_frames
from lookwalk.views.style import label, panels

if TYPE_CHECKING:
    import xarray as xr
    from matplotlib.figure import Figure

COMMAND = "lookwalk run --only 09 -p assessed_scenario"
AROUND_M = np.array([-4.0, 4.0])


def explore_scenarios(
    building: str | Path = "clinic",
    *,
    additions: str | Path = "",
    personas: Iterable[str] = (),
    criteria: tasks.Criteria | None = None,
) -> None:
    """Show the builder. `additions` go with this building, and `personas` join those that ship."""
    Builder(str(building), str(additions), [*personas], criteria or tasks.Criteria()).show()


class Builder:
    """The widgets, and the steps and the result that they edit."""

    def __init__(
        self, building: str, additions: str, personas: list[str], criteria: tasks.Criteria
    ) -> None:
        import ipywidgets as w

        self.additions, self.criteria = {building: additions}, criteria
        self.steps: list[dict[str, str]] = []
        self.saved: set[Path] = set()
        self.result: tuple[tasks.Verdict, xr.Dataset] | None = None
        self.load = lru_cache(2)(
            lambda name, _: place.load_scene(name, additions=self.additions.get(name, ""))
        )
        shipped = sorted(each.stem for each in bundled("data", "scenes").glob("*.yaml"))
        wide = {"layout": {"width": "400px"}}
        self.building = w.Combobox(
            building, options=shipped, description="building", continuous_update=False, **wide
        )
        self.persona = w.Dropdown(
            options=[*dict.fromkeys([*personas, *PERSONAS])], description="persona", **wide
        )
        self.start = w.Combobox(description="start", **wide)
        self.kind = w.Dropdown(
            options=list(tasks.STEPS), description="step", layout={"width": "200px"}
        )
        self.target = w.Combobox(description="target", **wide)
        self.listed = w.Select(description="steps", rows=4, **wide)
        self.time = w.FloatSlider(
            description="time (s)",
            step=0.1,
            disabled=True,
            continuous_update=False,
            layout={"width": "800px"},
        )
        self.file = w.Text("my_scenario.yaml", description="file", **wide)
        self.caption, self.picture = (
            w.HTML(),
            w.Image(layout={"max_width": "100%", "width": "810px"}),
        )
        self.choose_building()
        self.building.observe(self.guarded(self.choose_building), "value")
        self.kind.observe(self.guarded(self.offer_targets), "value")
        self.time.observe(self.guarded(self.scrub), "value")
        for each in (self.persona, self.start):
            each.observe(self.guarded(self.forget), "value")

    def show(self) -> None:
        import ipywidgets as w

        def button(name: str, action: Callable[[], None]) -> Any:
            made = w.Button(description=name, layout={"width": "90px"})
            made.on_click(self.guarded(action))
            return made

        moves = button("Up", lambda: self.move(-1)), button("Down", lambda: self.move(1))
        rows = [
            [self.building, self.persona, self.start],
            [self.kind, self.target, button("Add", self.add)],
            [self.listed, *moves, button("Remove", self.remove), button("Run", self.run)],
            [self.file, button("Save", self.save)],
        ]
        boxes = [w.HBox(each, layout={"flex_flow": "row wrap"}) for each in rows]
        show([*boxes, self.caption, self.time], self.picture)

    def guarded(self, action: Callable[[], None]) -> Callable[[object], None]:
        """A widget swallows errors, so they are put in the caption."""

        def act(_: object) -> None:
            try:
                action()
            except Exception as error:
                cause = str(error) if isinstance(error, LookwalkError | OSError) else repr(error)
                self.caption.value = paragraph(cause, PROBLEM)

        return act

    @property
    def scene(self) -> place.Scene:
        """Read again if its file has been edited."""
        path = user_path(name := self.building.value.strip(), Path.cwd())
        return self.load(name, path.stat().st_mtime_ns if path.is_file() else 0)

    def say(self, text: str, figure: "Figure | None" = None) -> None:
        if figure:
            self.picture.value = encode(figure)[1]
        self.caption.value = paragraph(text)

    def choose_building(self) -> None:
        scene = self.scene
        self.start.options = places = [*scene.waypoints, *scene.spaces]
        if self.start.value not in places:
            self.start.value = "entrance" if "entrance" in places else next(iter(places), "")
        self.offer_targets()
        self.forget()
        self.say(f"{scene.name}: add a step, and press Run.", floor_plans(scene))

    def offer_targets(self) -> None:
        scene = self.scene
        choices = {
            "open_door": [*scene.doors],
            "wait": ["2"],
            "talk_to": [*scene.people],
            "go_to": [*scene.spaces, *scene.waypoints],
        }
        self.target.options, self.target.value = (
            choices.get(self.kind.value, [*scene.waypoints]),
            "",
        )

    def forget(self) -> None:
        self.result, self.time.disabled = None, True
        self.say("Press Run for the verdict.")

    def relist(self, chosen: int) -> None:
        self.listed.options = [
            f"{n}. {kind}: {x}" for n, step in enumerate(self.steps, 1) for kind, x in step.items()
        ]
        self.listed.index = min(chosen, len(self.steps) - 1) if self.steps else None
        self.forget()

    def add(self) -> None:
        if not (target := self.target.value.strip()):
            raise InputError("Give the step a target: a name, x,y,z, or for a wait its seconds.")
        if self.kind.value in ("go_to", "reach", "operate"):
            self.scene.locate(target)
        self.steps.append({self.kind.value: target})
        self.relist(len(self.steps))

    def move(self, by: int) -> None:
        if (at := self.listed.index) is not None and 0 <= at + by < len(self.steps):
            self.steps.insert(at + by, self.steps.pop(at))
            self.relist(at + by)

    def remove(self) -> None:
        if (at := self.listed.index) is not None:
            del self.steps[at]
            self.relist(at)

    def run(self) -> None:
        self.forget()
        self.say("Simulating…")
        scene, person = self.scene, tasks.load_persona(self.persona.value)
        verdict = tasks.assess(
            scene, self.steps, start=self.start.value, person=person, criteria=self.criteria
        )
        words = f"{label(verdict.persona)}: {verdict.verdict}. {verdict.reason}"
        if not verdict.plan:
            self.say(words, floor_plans(scene, [verdict]))
            return
        self.time.max = float(verdict.plan.motion["time"][-1])
        self.time.value, self.time.disabled = round(verdict.time_s, 1), False
        self.result = verdict, tasks.measure_demand(verdict.plan)
        self.scrub()
        self.say(words)

    def scrub(self) -> None:
        if self.result:
            moment = draw_moment(*self.result, self.time.value, self.criteria)
            self.picture.value = encode(moment)[1]

    def save(self) -> None:
        path, building = user_path(self.file.value.strip(), Path.cwd()), self.building.value.strip()
        if path.exists() and path not in self.saved:
            raise InputError(f"{path} exists already. Choose another name.")
        if not self.steps:
            raise InputError("Add a step first.")
        self.scene.locate(self.start.value)
        files = {
            "scene": building,
            "additions": self.additions.get(building, ""),
            "persona": self.persona.value,
        }
        save_scenario(path, files, self.start.value, self.steps)
        self.saved.add(path)
        self.say(f"Saved. To assess it:\n{COMMAND} {shlex.quote(str(path))}")


def draw_moment(
    verdict: tasks.Verdict, demand: "xr.Dataset", time_s: float, criteria: tasks.Criteria
) -> "Figure":
    """The body from the side and the plan around it, beside the curves."""
    plan, now = verdict.plan, demand.sel(time=time_s, method="nearest")
    point = np.array([now[x] for x in ("x_m", "y_m", "z_m")])
    figure, (side, above, curves) = panels(
        ["", "", ""], columns=3, height=2.8, width_ratios=[1, 1.3, 2]
    )
    if plan:
        draw_frames(side, plan, [time_s], spacing_m=1.8)
        side.set(ylim=(point[2] - 0.4, point[2] + 2.1), xlabel="", xticks=[])
        levels = plan_levels(plan.scene, [verdict])
        storey = list(levels)[number := level_of(point[None], levels)[0]]
        draw_storey(above, plan.scene, storey, levels[storey])
        draw_tracks(above, [verdict], levels, number)
        draw_barriers(
            above, [x for x in verdict.barriers if level_of(x.point[None], levels) == number]
        )
        above.plot(*point[:2], "o", color="black", mec="white", zorder=6)
        above.set(xlim=point[0] + AROUND_M, ylim=point[1] + AROUND_M)
        above.set_title(storey, loc="left")
    draw_demand(curves, demand, fatigue_margin=criteria.fatigue_margin)
    curves.axvline(time_s, color="black", linewidth=1)
    curves.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, fontsize=7)
    return figure

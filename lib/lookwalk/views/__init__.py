"""Figures and explorers, in one style: the same thing has the same colour and name throughout."""

from lookwalk.views.explorers.agent_explorer import explore_agents
from lookwalk.views.explorers.builder import explore_scenarios
from lookwalk.views.explorers.explorer import explore, menu, slider
from lookwalk.views.explorers.gaze_explorer import explore_gaze
from lookwalk.views.explorers.head_explorers import (
    explore_cleaning,
    explore_parameters,
    explore_states,
)
from lookwalk.views.explorers.upload_explorer import explore_upload
from lookwalk.views.export.glb import write_glb
from lookwalk.views.export.topics import write_bcf
from lookwalk.views.figures.charts import draw_agreement, draw_intervals
from lookwalk.views.figures.demands import draw_demand, draw_verdicts
from lookwalk.views.figures.floor_plans import floor_plans
from lookwalk.views.figures.head import draw_states, draw_surroundings, draw_yaw
from lookwalk.views.figures.plans import draw_footsteps, draw_frames
from lookwalk.views.figures.sign_plans import sign_plans
from lookwalk.views.figures.sweeps import draw_sweep
from lookwalk.views.render.film import photograph, write_gif
from lookwalk.views.render.replay import replay
from lookwalk.views.style import COLOURS, label, panels, share_legend

__all__ = [
    "COLOURS",
    "draw_agreement",
    "draw_demand",
    "draw_footsteps",
    "draw_frames",
    "draw_intervals",
    "draw_states",
    "draw_surroundings",
    "draw_verdicts",
    "draw_yaw",
    "explore",
    "explore_agents",
    "explore_cleaning",
    "explore_gaze",
    "explore_parameters",
    "explore_scenarios",
    "explore_states",
    "explore_upload",
    "floor_plans",
    "label",
    "menu",
    "panels",
    "photograph",
    "replay",
    "share_legend",
    "sign_plans",
    "slider",
    "write_bcf",
    "write_gif",
    "write_glb",
]

# For the rest of the library. These may change in any release.
__all__ += ["draw_sweep"]

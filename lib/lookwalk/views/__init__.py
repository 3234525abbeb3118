"""Figures and explorers, in one style: the same thing has the same colour and name throughout."""

from lookwalk.views.agent_explorer import explore_agents
from lookwalk.views.builder import explore_scenarios
from lookwalk.views.charts import draw_agreement, draw_intervals
from lookwalk.views.demands import draw_demand, draw_verdicts
from lookwalk.views.explorer import explore, menu, slider
from lookwalk.views.export import write_glb
from lookwalk.views.film import photograph, write_gif
from lookwalk.views.floor_plans import floor_plans
from lookwalk.views.gaze_explorer import explore_gaze
from lookwalk.views.head import draw_states, draw_surroundings, draw_yaw
from lookwalk.views.head_explorers import explore_cleaning, explore_parameters, explore_states
from lookwalk.views.plans import draw_footsteps, draw_frames
from lookwalk.views.replay import replay
from lookwalk.views.sign_plans import sign_plans
from lookwalk.views.style import COLOURS, label, panels, share_legend
from lookwalk.views.topics import write_bcf
from lookwalk.views.upload_explorer import explore_upload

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

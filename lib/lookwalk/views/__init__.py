"""Figures, in one style: the same thing has the same colour and name throughout."""

from lookwalk.views.charts import draw_flow, draw_intervals
from lookwalk.views.head import draw_states, draw_surroundings, draw_yaw
from lookwalk.views.style import COLOURS, label, panels, share_legend

__all__ = [
    "COLOURS",
    "draw_flow",
    "draw_intervals",
    "draw_states",
    "draw_surroundings",
    "draw_yaw",
    "label",
    "panels",
    "share_legend",
]

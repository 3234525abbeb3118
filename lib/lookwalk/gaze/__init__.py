"""Eyes, head and torso that look at things: attention, limits, solvers, eyes and rigs."""

from lookwalk.gaze.aiming import aim_head
from lookwalk.gaze.baking import bake_gaze
from lookwalk.gaze.explaining import explain_choice
from lookwalk.gaze.measures import measure_saccades, measure_shifts
from lookwalk.gaze.recordings import load_gaze_shifts, load_saccades
from lookwalk.gaze.rig import Rig, build_rig
from lookwalk.gaze.rig_files import describe_rig, is_rig, load_rig
from lookwalk.gaze.settings import SETTING_CHOICES, Attention, Eyes, Turning
from lookwalk.gaze.simulation import simulate_gaze, yaw_and_pitch
from lookwalk.gaze.stepping import GazeFrame, start_gaze, step_gaze
from lookwalk.gaze.targets import BODY_AXES, read_targets, sample_targets

__all__ = [
    "Attention",
    "Eyes",
    "Rig",
    "Turning",
    "aim_head",
    "bake_gaze",
    "build_rig",
    "describe_rig",
    "explain_choice",
    "load_gaze_shifts",
    "load_rig",
    "load_saccades",
    "measure_saccades",
    "measure_shifts",
    "read_targets",
    "sample_targets",
    "simulate_gaze",
    "start_gaze",
    "step_gaze",
]

# For the rest of the library. These may change in any release.
__all__ += ["BODY_AXES", "SETTING_CHOICES", "GazeFrame", "is_rig", "yaw_and_pitch"]

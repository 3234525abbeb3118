"""Eyes, head and torso that look at things: attention, limits, solvers, eyes and rigs."""

from lookwalk.gaze.aiming import aim_head
from lookwalk.gaze.baking import bake_gaze
from lookwalk.gaze.explaining import explain_choice
from lookwalk.gaze.measures import measure_saccades, measure_shifts
from lookwalk.gaze.recordings import load_gaze_shifts, load_saccades
from lookwalk.gaze.rig import Rig, build_rig
from lookwalk.gaze.rig_files import describe_rig, load_rig
from lookwalk.gaze.settings import Attention, Eyes, Turning
from lookwalk.gaze.simulation import simulate_gaze
from lookwalk.gaze.stepping import start_gaze, step_gaze
from lookwalk.gaze.targets import read_targets, sample_targets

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

"""From a measured or planned motion to the loads in its joints."""

from lookwalk.body.anatomy import GRAVITY_M_S2
from lookwalk.body.conditioning import (
    add_jitter,
    average_motion,
    filter_motion,
    find_jitter,
    remove_spikes,
)
from lookwalk.body.contacts import classify_activity, find_contacts
from lookwalk.body.dynamics import apply_force, inverse_dynamics, to_anatomical
from lookwalk.body.ground import estimate_ground_force
from lookwalk.body.implants import load_implant
from lookwalk.body.motion import centre_of_mass
from lookwalk.body.muscles import knee_contact
from lookwalk.body.plates import assign_plates
from lookwalk.body.posing import joint_angles, pose, propagate
from lookwalk.body.reading.lists import list_trials, public_trials
from lookwalk.body.reading.trials import read_trial
from lookwalk.body.skeleton import build_skeleton
from lookwalk.body.synthetic import synthesize_squats
from lookwalk.body.tracking.fitting import fit_body

__all__ = [
    "GRAVITY_M_S2",
    "add_jitter",
    "apply_force",
    "assign_plates",
    "average_motion",
    "build_skeleton",
    "centre_of_mass",
    "classify_activity",
    "estimate_ground_force",
    "filter_motion",
    "find_contacts",
    "find_jitter",
    "fit_body",
    "inverse_dynamics",
    "joint_angles",
    "knee_contact",
    "list_trials",
    "load_implant",
    "pose",
    "propagate",
    "public_trials",
    "read_trial",
    "remove_spikes",
    "synthesize_squats",
    "to_anatomical",
]

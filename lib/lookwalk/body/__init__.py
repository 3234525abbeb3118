"""From a measured or planned motion to the loads in its joints."""

from lookwalk.body.anatomy import (
    GRAVITY_M_S2,
    JOINT_ANGLES,
    PARENTS,
    SEGMENT_INDEX,
    SEGMENTS,
    SIDE_SIGN,
    SIDES,
)
from lookwalk.body.conditioning import (
    add_jitter,
    average_motion,
    filter_motion,
    find_jitter,
    remove_spikes,
)
from lookwalk.body.contacts import Contact, classify_activity, contact_table, find_contacts
from lookwalk.body.dynamics import apply_force, inverse_dynamics, make_forces, to_anatomical
from lookwalk.body.force_plates.plates import assign_plates
from lookwalk.body.ground import estimate_ground_force
from lookwalk.body.implants import load_implant
from lookwalk.body.io.describe import TRIAL_OPTIONS, describe_trial
from lookwalk.body.io.lists import list_trials, public_trials
from lookwalk.body.io.trials import is_trial, read_trial
from lookwalk.body.markers.fitting import fit_body
from lookwalk.body.markers.marker_sets import load_marker_set
from lookwalk.body.motion import ROTATION_DIMS, centre_of_mass, segment_poses, with_rates
from lookwalk.body.muscles import LEG_JOINTS, knee_contact
from lookwalk.body.posing import joint_angles, pose, propagate
from lookwalk.body.skeleton import MASS_RANGE_KG, SEXES, build_skeleton, sole_geometry
from lookwalk.body.synthetic import synthesize_squats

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

# For the rest of the library. These may change in any release.
__all__ += [
    "JOINT_ANGLES",
    "LEG_JOINTS",
    "MASS_RANGE_KG",
    "PARENTS",
    "ROTATION_DIMS",
    "SEGMENTS",
    "SEGMENT_INDEX",
    "SEXES",
    "SIDES",
    "SIDE_SIGN",
    "TRIAL_OPTIONS",
    "Contact",
    "contact_table",
    "describe_trial",
    "is_trial",
    "load_marker_set",
    "make_forces",
    "segment_poses",
    "sole_geometry",
    "with_rates",
]

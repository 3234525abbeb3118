"""Small cases that the tests of several head modules share."""

import json

import numpy as np
import pydantic
import xarray as xr

from lookwalk import head
from support import ROOT, cohort_of

MINUTE_S = np.arange(600) / 10
KEEP_TURNS = head.Cleaning(body_turns="keep")
PUBLISHED = head.published_profiles().actions
WALKING = PUBLISHED["walking"]
PROFILES_SCHEMA = json.loads((ROOT / "data/schemas/profiles.schema.json").read_text())
TRACE = json.loads((ROOT / "data/lifelike_trace.json").read_text())
TRACE_PROFILES = pydantic.TypeAdapter(dict[str, head.Lifelike]).validate_python(TRACE["lifelike"])


def cleaned(time_s, angles_deg, **settings):
    """One recording of the action `walk`, resampled and cleaned."""
    cohort = head.resample([head.make_recording("P", "walk", "1", time_s, angles_deg)])
    cohort = head.clean(cohort, head.Cleaning(**settings))
    return head.select_recording(cohort, participant="P", action="walk")


def labelled_by_fixed_thresholds(cohort, **settings):
    """The windows of a cohort from `cohort_of`, labelled by thresholds that were not fitted."""
    segmentation = head.Segmentation(**settings)
    levels = {"variance": 1.0, "mean_speed": 5.0, "peak_speed": 100.0}
    variables = {measure: ("action", [level]) for measure, level in levels.items()}
    thresholds = xr.Dataset(variables, {"action": ["a"]})
    return head.label_windows(head.measure_windows(cohort, segmentation), thresholds, segmentation)


def simulate_one(behaviour, **settings):
    """The runs of a single behaviour, by repeat and time."""
    return head.simulate({"a": behaviour}, head.Simulation(**settings)).sel(action="a")


def lifelike_of(*yaws_deg):
    """The lifelike profiles of an action `a`, with an individual fitted to each array of yaw."""
    individuals = head.fit_individuals(head.clean(cohort_of(*yaws_deg), KEEP_TURNS))
    return {"a": head.pool_individuals(individuals.values())}

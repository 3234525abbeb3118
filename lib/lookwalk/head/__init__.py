"""Head orientation: recordings, yaw, states, profiles, agents and scores."""

from lookwalk.head.agents.behaviours import Behaviour, Rules
from lookwalk.head.agents.crowd import start_crowd, step_crowd
from lookwalk.head.agents.individuals import LIFELIKE_STATES, Lifelike, pool_individuals
from lookwalk.head.agents.learning import fit_individuals
from lookwalk.head.agents.lifelike import start_lifelike, step_lifelike
from lookwalk.head.agents.simulation import (
    Simulation,
    as_cohort,
    follow_schedule,
    simulate,
    simulate_like,
)
from lookwalk.head.cleaning import Cleaning, clean, measure_drift
from lookwalk.head.cohort import (
    RATE_HZ,
    RECORDING_KEYS,
    make_recording,
    select_recording,
    select_recordings,
)
from lookwalk.head.evaluation.comparisons import compare_agents
from lookwalk.head.evaluation.folds import hold_out_each, score_people, score_runs, simulate_folds
from lookwalk.head.evaluation.realism import describe_clips
from lookwalk.head.evaluation.scores import METRICS
from lookwalk.head.evaluation.sight import Surroundings, measure_sight, points_in_view
from lookwalk.head.io import SECONDS_PER, Hints, describe_export, read_recordings
from lookwalk.head.profiles import Profile, Profiles, fit_profiles, load_profiles, save_profiles
from lookwalk.head.published import published_profiles, published_table
from lookwalk.head.quality import describe_recordings, quality_table
from lookwalk.head.resampling import resample
from lookwalk.head.sessions import PROFILE_PARAMETERS, session_parameters, summarize_sessions
from lookwalk.head.states import STATES, fit_thresholds, label_samples, label_windows
from lookwalk.head.switches import find_switches
from lookwalk.head.synthetic import synthesize_recordings
from lookwalk.head.windows import Segmentation, measure_windows

__all__ = [
    "LIFELIKE_STATES",
    "METRICS",
    "STATES",
    "Cleaning",
    "Hints",
    "Profile",
    "Profiles",
    "Rules",
    "Segmentation",
    "Simulation",
    "Surroundings",
    "as_cohort",
    "clean",
    "compare_agents",
    "describe_clips",
    "describe_recordings",
    "find_switches",
    "fit_individuals",
    "fit_profiles",
    "fit_thresholds",
    "follow_schedule",
    "hold_out_each",
    "label_samples",
    "label_windows",
    "load_profiles",
    "make_recording",
    "measure_drift",
    "measure_sight",
    "measure_windows",
    "published_profiles",
    "published_table",
    "quality_table",
    "read_recordings",
    "resample",
    "save_profiles",
    "score_people",
    "score_runs",
    "select_recording",
    "session_parameters",
    "simulate",
    "simulate_folds",
    "simulate_like",
    "start_crowd",
    "start_lifelike",
    "step_crowd",
    "step_lifelike",
    "summarize_sessions",
    "synthesize_recordings",
]

# For the rest of the library. These may change in any release.
__all__ += [
    "PROFILE_PARAMETERS",
    "RATE_HZ",
    "RECORDING_KEYS",
    "SECONDS_PER",
    "Behaviour",
    "Lifelike",
    "describe_export",
    "points_in_view",
    "pool_individuals",
    "select_recordings",
]

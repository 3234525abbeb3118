"""Head orientation: recordings, yaw, states, profiles, agents and scores."""

from lookwalk.head.behaviours import Rules
from lookwalk.head.cleaning import Cleaning, clean, measure_drift
from lookwalk.head.cohort import make_recording, select_recording
from lookwalk.head.comparisons import compare_agents
from lookwalk.head.crowd import start_crowd, step_crowd
from lookwalk.head.folds import hold_out_each, score_people, score_runs, simulate_folds
from lookwalk.head.individuals import LIFELIKE_STATES
from lookwalk.head.learning import fit_individuals
from lookwalk.head.lifelike import start_lifelike, step_lifelike
from lookwalk.head.profiles import Profile, Profiles, fit_profiles, load_profiles, save_profiles
from lookwalk.head.published import published_profiles, published_table
from lookwalk.head.quality import describe_recordings, quality_table
from lookwalk.head.reading.hints import Hints
from lookwalk.head.reading.recordings import read_recordings
from lookwalk.head.realism import describe_clips
from lookwalk.head.resampling import resample
from lookwalk.head.scores import METRICS
from lookwalk.head.sessions import session_parameters, summarize_sessions
from lookwalk.head.sight import Surroundings, measure_sight
from lookwalk.head.simulation import Simulation, as_cohort, follow_schedule, simulate, simulate_like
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

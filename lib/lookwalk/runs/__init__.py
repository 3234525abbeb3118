"""Run the notebooks into versioned folders, and give each notebook its place in a run.

A *step* is one notebook, a *study* is a named set of parameter values, and a *run* is one
execution of some steps for a study. Nothing here knows any science.
"""

from lookwalk._core.ledger import declare_input
from lookwalk.runs.configuration.parameters import Parameter, convert_value
from lookwalk.runs.configuration.projects import start_project
from lookwalk.runs.configuration.run_config import read_request
from lookwalk.runs.notebook_start import begin
from lookwalk.runs.run_comparison import Difference, DifferenceKind, compare_runs
from lookwalk.runs.runner import run
from lookwalk.runs.storage.run_folder import find_run
from lookwalk.runs.sweeps.parameter_grid import describe_values, read_axes
from lookwalk.runs.sweeps.sweep_runner import run_sweep
from lookwalk.runs.verification.repetition import verify_run

__all__ = ["begin", "declare_input", "run"]

# For the rest of the library. These may change in any release.
__all__ += [
    "Difference",
    "DifferenceKind",
    "Parameter",
    "compare_runs",
    "convert_value",
    "describe_values",
    "find_run",
    "read_axes",
    "read_request",
    "run_sweep",
    "start_project",
    "verify_run",
]

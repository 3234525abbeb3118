"""Run the notebooks into versioned folders, and give each notebook its place in a run."""

from lookwalk.runs.opening import begin
from lookwalk.runs.runner import run

__all__ = ["begin", "run"]

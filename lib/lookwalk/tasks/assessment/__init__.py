"""Verdicts on tasks and buildings."""

from lookwalk.tasks.assessment.assessing import assess
from lookwalk.tasks.assessment.demands import measure_demand
from lookwalk.tasks.assessment.remedies import find_changes
from lookwalk.tasks.assessment.surveying import reachable_spaces, survey
from lookwalk.tasks.assessment.verdicts import (
    VERDICTS,
    Criteria,
    Verdict,
    barrier_table,
    find_peaks,
    judge,
    verdict_table,
)

__all__ = [
    "VERDICTS",
    "Criteria",
    "Verdict",
    "assess",
    "barrier_table",
    "find_changes",
    "find_peaks",
    "judge",
    "measure_demand",
    "reachable_spaces",
    "survey",
    "verdict_table",
]

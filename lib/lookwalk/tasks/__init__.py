"""A virtual human who carries out tasks."""

from lookwalk.tasks.cycles import load_norms, middle_cycle, published_table
from lookwalk.tasks.footing import measure_footing
from lookwalk.tasks.loads import measure_loads
from lookwalk.tasks.person import Person
from lookwalk.tasks.planning import Plan, plan
from lookwalk.tasks.posture import Gait
from lookwalk.tasks.scenarios import load_scenario
from lookwalk.tasks.steps import STEPS

__all__ = [
    "STEPS",
    "Gait",
    "Person",
    "Plan",
    "load_norms",
    "load_scenario",
    "measure_footing",
    "measure_loads",
    "middle_cycle",
    "plan",
    "published_table",
]

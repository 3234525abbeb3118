"""From steps to a motion."""

from lookwalk.tasks.planner.cycles import load_norms, middle_cycle, published_table
from lookwalk.tasks.planner.footing import measure_footing
from lookwalk.tasks.planner.loads import measure_loads
from lookwalk.tasks.planner.planning import Plan, carry_out, plan
from lookwalk.tasks.planner.scenarios import load_scenario, save_scenario
from lookwalk.tasks.planner.steps import STEPS

__all__ = [
    "STEPS",
    "Plan",
    "carry_out",
    "load_norms",
    "load_scenario",
    "measure_footing",
    "measure_loads",
    "middle_cycle",
    "plan",
    "published_table",
    "save_scenario",
]

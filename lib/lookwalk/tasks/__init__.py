"""A virtual human who carries out tasks, and the verdicts on them."""

from lookwalk.tasks.assessing import assess
from lookwalk.tasks.capacity import Capacity
from lookwalk.tasks.cycles import load_norms, middle_cycle, published_table
from lookwalk.tasks.demands import measure_demand
from lookwalk.tasks.footing import measure_footing
from lookwalk.tasks.habits import Looking
from lookwalk.tasks.loads import measure_loads
from lookwalk.tasks.looking import look_around, watch_signs
from lookwalk.tasks.person import Person
from lookwalk.tasks.personas import describe_persona, load_persona, load_personas
from lookwalk.tasks.planning import Plan, plan
from lookwalk.tasks.posture import Gait
from lookwalk.tasks.remedies import find_changes
from lookwalk.tasks.scenarios import load_scenario
from lookwalk.tasks.steps import STEPS
from lookwalk.tasks.surveying import reachable_spaces, survey
from lookwalk.tasks.verdicts import Criteria, Verdict, barrier_table, verdict_table

__all__ = [
    "STEPS",
    "Capacity",
    "Criteria",
    "Gait",
    "Looking",
    "Person",
    "Plan",
    "Verdict",
    "assess",
    "barrier_table",
    "describe_persona",
    "find_changes",
    "load_norms",
    "load_persona",
    "load_personas",
    "load_scenario",
    "look_around",
    "measure_demand",
    "measure_footing",
    "measure_loads",
    "middle_cycle",
    "plan",
    "published_table",
    "reachable_spaces",
    "survey",
    "verdict_table",
    "watch_signs",
]

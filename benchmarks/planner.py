"""Planning and loads against real time, and against the length of the route."""

import sys
from dataclasses import replace
from functools import partial

from lookwalk import place, tasks
from measuring import best_time, report


def plan_and_load(**scenario: object) -> float:
    """From the scene's triangles to knee contact force. Gives the task's length in seconds."""
    # A fresh copy of the scene remembers nothing from the last repeat.
    plan = tasks.plan(**scenario | {"scene": replace(scenario["scene"])})
    tasks.measure_loads(plan)
    return float(plan.motion["time"][-1])


def slalom(length_m: int) -> dict[str, object]:
    walls = {
        f"wall_{x}": {"path_m": [[x, 0], [x, 2 - 4 * (x // 5 % 2)]]} for x in range(5, length_m, 5)
    }
    floor = {"corners_m": [[-1, -2], [length_m + 1, 2]]}
    scene = place.build_scene({"floors": {"hall": floor}, "walls": walls})
    return {"scene": scene, "start": [0, 0], "steps": [{"go_to": [length_m, 0]}]}


def speed(scenario: dict[str, object]) -> tuple[float, float]:
    work = partial(plan_and_load, **scenario)
    return work(), best_time(work, 3)


if __name__ == "__main__":
    errand, walk, long = (
        speed(x) for x in (tasks.load_scenario("errand"), slalom(70), slalom(280))
    )
    results = [
        report(
            f"An errand of {errand[0]:.0f} s, over real time", errand[0] / errand[1], "×", least=20
        ),
        report(f"A walk of {walk[0]:.0f} s, over real time", walk[0] / walk[1], "×", least=20),
        report("Its time for four times the route", long[1] / walk[1], "×", most=4.8),
    ]
    sys.exit(not all(results))

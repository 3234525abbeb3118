"""How large a visit may be, since every person and every walk has all its frames in memory."""

from lookwalk.errors import InputError
from lookwalk.tasks.planner import Plan

MAX_PEOPLE = 100
MAX_SIGNS = 200
MAX_VISIT_FRAMES = 50_000
MAX_PERSON_FRAMES = 200_000
MAX_WALK_FRAMES = 3 * 10**6
MAX_SIGHT_LINES = 5 * 10**6  # each sign, from each walk, at each sensing frame


def require_small_visit(plan: Plan, *, walks: int, sensing_stride: int) -> None:
    """Refuse a visit with too many people, signs or walks for its length.

    Parameters
    ----------
    plan
        The visitor's plan.
    walks
        How many times it is walked.
    sensing_stride
        The frames from one look at the signs to the next.

    Raises
    ------
    InputError
        If it is past a limit. The message says what to lessen.
    """
    frames = plan.motion.sizes["time"]
    people, signs = len(plan.scene.people), len(plan.scene.signs)
    sight_lines = frames // sensing_stride * walks * signs
    amounts = [
        (frames, MAX_VISIT_FRAMES, "frames", "Shorten its waits"),
        (people, MAX_PEOPLE, "people", "Leave out those who are far from the route"),
        (signs, MAX_SIGNS, "signs", "Leave out those that are far from the route"),
        (frames * (people + 1), MAX_PERSON_FRAMES, "frames of all its people", "Leave some out"),
        (frames * walks, MAX_WALK_FRAMES, "frames of all its walks", "Lower walks"),
        (sight_lines, MAX_SIGHT_LINES, "lines of sight to signs", "Lower walks"),
    ]
    for amount, limit, what, remedy in amounts:
        if amount > limit:
            raise InputError(
                f"The visit has {amount:,} {what}, which is over the limit of {limit:,}. "
                f"{remedy}, or split the visit."
            )

"""Mobility aids, one to a module: `cane`, `walker` and `wheelchair`.

An aid's module holds its dimensions, and a function that returns a `lookwalk.tasks.pose.Gait` for
one journey with it. That gait consists of:

1. The motion of the arms, which `limb_ik.place_hand` puts on the aid, and their grip.
2. The force with which the aid pushes on each hand, in `hand_force`. Inverse dynamics takes that
   off the feet.
3. The aid's contacts, as `touches`.

An aid to walking, such as the cane, accompanies the walk of `lookwalk.tasks.gait` and moves only
the arms. An aid that replaces walking, such as the wheelchair, follows the route by itself and
moves the whole body.

A new aid is a new module here, exported below. These places outside it must also learn of it:

- `people.Person`: its name among the choices of `aid`, and its width, highest step and steepest
  slope in `Person.clearance`.
- The planner's step `go_to`, which picks the gaits of a journey by the person's aid.
- `gait.balance.cop_shift_by_aid`, if it bears weight during a walk.
- `lookwalk.views`, to draw it.
"""

from lookwalk.tasks.aids.cane import CANE_LENGTH_PER_HEIGHT, lean_on_cane
from lookwalk.tasks.aids.walker import push_walker
from lookwalk.tasks.aids.wheelchair import HALF_TRACK_M, WHEEL_RADIUS_M, roll

__all__ = [
    "CANE_LENGTH_PER_HEIGHT",
    "HALF_TRACK_M",
    "WHEEL_RADIUS_M",
    "lean_on_cane",
    "push_walker",
    "roll",
]

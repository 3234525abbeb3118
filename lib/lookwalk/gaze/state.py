"""What each agent remembers between frames, as one record."""

import numpy as np

TICK_S = 0.1  # attention's clock
IDLE = -1
REASONS = (
    "it has the highest utility",
    "no rival is better by the margin of hysteresis",
    "it has not been looked at for the least dwell",
    "it was drawn in the lottery",
    "a saccade is under way",
)
BEST, HELD, DWELLING, DRAWN, SHIFTING = range(len(REASONS))
YAW, PITCH, WEIGHT, TORSO = range(4)

AGENT = np.dtype(
    [
        ("key", np.uint64),  # with a count, it gives each random draw
        # The last frame's pose, and the point that aims are taken from: it is on the line of
        # sight, abreast of the head's joint, so that a target at the eyes does not spin the head.
        *[(name, float, 3) for name in ("base", "ahead", "arm", "arm_speed", "origin", "eyes")],
        *[(name, float, 4) for name in ("chest", "frame")],
        # Attention, as of the last tick.
        *[(name, np.int64) for name in ("target", "reason", "lotteries")],
        *[(name, float) for name in ("since_s", "lottery_s")],
        *[(name, float, 3) for name in ("judged_from", "judged_along")],
        # The point in the world that the eyes hold, the one before it, and the target as last seen.
        *[(name, float, 3) for name in ("anchor", "left_behind", "seen")],
        *[(name, float) for name in ("yaw", "pitch", "side", "side_before")],
        *[(name, float) for name in ("saccade_at_s", "saccade_s", "head_at_s", "torso_at_s")],
        # How long the saccade holds its top speed, and the share of the way that it covers so.
        *[(name, float) for name in ("cruise_s", "cruise_share")],
        # The head's yaw and pitch, their weight against the pose, and the torso's yaw.
        *[(name, float, 4) for name in ("goal", "angle", "speed", "slerped")],
        *[(name, float, 3) for name in ("slip", "facing")],
        *[(name, np.int64) for name in ("microsaccades", "blinks")],
        *[(name, float) for name in ("micro_at_s", "next_micro_s", "blink_at_s", "next_blink_s")],
        *[(name, float, 2) for name in ("micro_from", "micro_to")],
    ]
)

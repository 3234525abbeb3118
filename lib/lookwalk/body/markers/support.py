"""Notice a body that rests on more than its feet."""

import xarray as xr

from lookwalk._core.rotations import norm
from lookwalk._core.signals import true_runs
from lookwalk.body.anatomy import GRAVITY_M_S2
from lookwalk.body.contacts import find_contacts
from lookwalk.body.dynamics import inverse_dynamics
from lookwalk.body.ground import estimate_ground_force
from lookwalk.body.motion import time_step
from lookwalk.errors import listing, warn

# A tipping moment that the feet cannot supply, in body weights times heights, and how long it
# must last. Walks, turns and stairs stay under a third of it.
TIPPING, TIPPING_S = 0.05, 0.3


def check_support(skeleton: xr.Dataset, motion: xr.Dataset, name: str) -> None:
    """`motion` is filtered."""
    ground = estimate_ground_force(skeleton, motion, find_contacts(skeleton, motion))
    residual = inverse_dynamics(skeleton, motion, ground)["torque"].to_numpy()[:, 0, :2]
    is_tipping = norm(residual) > TIPPING * skeleton.mass_kg * GRAVITY_M_S2 * skeleton.height_m
    time_s = motion["time"].to_numpy()
    if spans := [
        f"{time_s[start]:.2f}-{time_s[stop - 1]:.2f} s"
        for start, stop in true_runs(is_tipping)
        if (stop - start) * time_step(motion) > TIPPING_S
    ]:
        warn(
            f"{name}: the feet alone cannot balance the body at {listing(spans, 4)}. A seat or "
            "rail probably bears weight, so loads from the estimated ground force are wrong."
        )

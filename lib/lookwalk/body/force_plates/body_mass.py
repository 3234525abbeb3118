"""Settle the body's mass, and any load that it carries, from what is stated and what is weighed.

Plates weigh the body together with whatever it carries, and less whatever a harness or rail bears.
So a stated mass comes first, then the weight in a static trial, and the trial's own weight last.
"""

from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk.body.anatomy import SEGMENT_INDEX
from lookwalk.errors import InputError, warn

KG_PER_POUND = 0.45359237
# Clothes, shoes and the plates' own error stay within this share of the body's mass.
MASS_TOLERANCE = 0.07
# A stated mass that is over the weighed one by this share needs an explanation.
MAX_MASS_EXCESS = 0.15
# A stated mass is in pounds if it then matches the weighed one within this share.
POUNDS_TOLERANCE = 0.1
# Heavier than all but a powerlifter's barbell, and lighter than forces that are 4.4 times too big.
MAX_LOAD_PER_BODY_MASS = 2.5
ASSUMED_BMI_KG_M2 = 23.0
USUAL_BMI_RANGE_KG_M2 = (11.0, 50.0)
POSSIBLE_BMI_RANGE_KG_M2 = (9.0, 80.0)
# Over this, a weight that only the trial's plates vouch for may well include a load.
MAX_UNDOUBTED_BMI_KG_M2 = 33.0
# Where a load is taken to be, as a backpack or a barbell is.
LOADED_SEGMENT = "upper_chest"


class BodyMass(NamedTuple):
    """A person's mass, apart from their load.

    Attributes
    ----------
    mass_kg
        The body's own.
    source
        Where that is from: given, file, static, plates or assumed.
    load_kg
        What the feet bear besides. It is negative if a harness or rail bears weight throughout.
    """

    mass_kg: float
    source: str
    load_kg: float = 0.0


class Weights(NamedTuple):
    """What force plates read, in kg. NaN stands for no reading.

    Attributes
    ----------
    static_kg
        In the static trial.
    trial_kg
        In the trial itself.
    """

    static_kg: float
    trial_kg: float


def settle_mass(
    stated: BodyMass | None, load_kg: float, weights: Weights, height_m: float, name: str
) -> BodyMass:
    """Choose the body's mass, and take the rest of the trial's weight for a load.

    Parameters
    ----------
    stated
        The mass that the user or the file states, if any.
    load_kg
        The load that the user states, or NaN.
    weights
        What the plates read.
    height_m
        The person's height.
    name
        The trial's file, for messages.

    Returns
    -------
    BodyMass
        A stated mass that the plates show to be in pounds is converted, with a warning.

    Raises
    ------
    InputError
        If the stated mass and the weights cannot all be true.

    Examples
    --------
    >>> settle_mass(None, 40, Weights(static_kg=np.nan, trial_kg=110), 1.75, "squat.trc")
    BodyMass(mass_kg=70.0, source='plates', load_kg=40.0)
    """
    unloaded_kg = float(weights.trial_kg - np.nan_to_num(load_kg))
    is_static_weighed = bool(np.isfinite(weights.static_kg))
    weighed = BodyMass(weights.static_kg, "static")
    if not is_static_weighed:
        weighed = BodyMass(unloaded_kg, "plates")

    if stated:
        body = _check_stated(stated, weighed.mass_kg, height_m, name)
    elif np.isfinite(weighed.mass_kg):
        body = _check_weighed(weighed, height_m, name)
    else:
        body = BodyMass(ASSUMED_BMI_KG_M2 * height_m**2, "assumed")
        warn(
            f"{name}: its mass is neither given nor on the plates. "
            f"{body.mass_kg:.0f} kg is assumed."
        )

    if np.isnan(load_kg):
        load_kg = _infer_load(body.mass_kg, weights.trial_kg, name)
    compared_kg = weights.static_kg if is_static_weighed else weights.trial_kg - load_kg
    if abs(compared_kg / body.mass_kg - 1) > MASS_TOLERANCE:
        warn(f"{name}: the mass is {body.mass_kg:g} kg, but the plates read {compared_kg:.1f} kg.")
    if not _is_within(body.mass_kg / height_m**2, USUAL_BMI_RANGE_KG_M2):
        warn(f"{name}: {_build(body.mass_kg, height_m)}. Check that they are in kg and metres.")
    return body._replace(load_kg=float(load_kg))


def with_load(skeleton: xr.Dataset, load_kg: float) -> xr.Dataset:
    """Add a carried load to the upper trunk, so that the whole has the weight that the feet bear.

    With measured forces, the loads in the legs do not depend on where it is put.

    Parameters
    ----------
    skeleton
        The body alone.
    load_kg
        The load. A negative one is only recorded.

    Returns
    -------
    xarray.Dataset
        With the attribute `load_kg`. Its `mass_kg` is still the body's own.
    """
    mass = skeleton["mass"].copy()
    mass[SEGMENT_INDEX[LOADED_SEGMENT]] += max(0.0, load_kg)
    return skeleton.assign(mass=mass).assign_attrs(load_kg=load_kg)


def _check_stated(stated: BodyMass, weighed_kg: float, height_m: float, name: str) -> BodyMass:
    """The stated mass in kg, unless the plates rule it out."""
    mass_kg = stated.mass_kg
    could_be_body = _is_within(weighed_kg / height_m**2, USUAL_BMI_RANGE_KG_M2)
    if could_be_body and abs(weighed_kg / (KG_PER_POUND * mass_kg) - 1) < POUNDS_TOLERANCE:
        in_kg = KG_PER_POUND * mass_kg
        warn(
            f"{name}: the plates read {weighed_kg:.1f} kg, so the mass of {mass_kg:g} is taken "
            f"to be in pounds: {in_kg:.1f} kg."
        )
        return stated._replace(mass_kg=in_kg)
    is_too_light = could_be_body and mass_kg / height_m**2 < USUAL_BMI_RANGE_KG_M2[0]
    is_too_heavy = mass_kg > (1 + MAX_MASS_EXCESS) * weighed_kg
    if is_too_heavy or (is_too_light and weighed_kg > (1 + MAX_MASS_EXCESS) * mass_kg):
        stated_by = "mass_kg is" if stated.source == "given" else "the file states a mass of"
        remedy = "Give the right mass_kg, and check that the forces are in newtons."
        if is_too_heavy:
            support_kg = weighed_kg - mass_kg
            remedy += f" If a harness or seat bears the rest, set load_kg to {support_kg:.0f}."
        raise InputError(
            f"{name}: {stated_by} {mass_kg:g} kg, but the plates read {weighed_kg:.1f} kg. {remedy}"
        )
    return stated


def _check_weighed(weighed: BodyMass, height_m: float, name: str) -> BodyMass:
    """The mass on the plates, unless no person of this height has it."""
    bmi = weighed.mass_kg / height_m**2
    reading = f"{name}: by the plates, {_build(weighed.mass_kg, height_m)}."
    if not _is_within(bmi, POSSIBLE_BMI_RANGE_KG_M2):
        raise InputError(f"{reading} Check that the forces are in newtons, and give mass_kg.")
    if weighed.source == "plates" and bmi > MAX_UNDOUBTED_BMI_KG_M2:
        warn(f"{reading} If that includes a load, give mass_kg or load_kg.")
    return weighed


def _infer_load(mass_kg: float, trial_kg: float, name: str) -> float:
    """What the trial's plates read beyond the body, if that is more than their error."""
    load_kg = trial_kg - mass_kg
    reading = f"{name}: the body's mass is {mass_kg:.1f} kg, and the plates read {trial_kg:.1f} kg."
    if load_kg > MAX_LOAD_PER_BODY_MASS * mass_kg:
        raise InputError(
            f"{reading} Check mass_kg, and that the forces are in newtons. If the rest is a load, "
            f"set load_kg to {load_kg:.0f}."
        )
    if load_kg > MASS_TOLERANCE * mass_kg:
        warn(f"{reading} The other {load_kg:.1f} kg is taken to be a carried load.")
    elif mass_kg > (1 + MAX_MASS_EXCESS) * trial_kg:
        warn(f"{reading} A harness, rail or seat is taken to bear the rest.")
    else:
        return 0.0
    return load_kg


def _is_within(value: float, bounds: tuple[float, float]) -> bool:
    """Whether a value lies between two bounds, which NaN does not."""
    return bool(bounds[0] < value < bounds[1])


def _build(mass_kg: float, height_m: float) -> str:
    """A mass and a height, for a message."""
    bmi = mass_kg / height_m**2
    return f"{mass_kg:.1f} kg at {height_m:.2f} m is a body mass index of {bmi:.1f}"

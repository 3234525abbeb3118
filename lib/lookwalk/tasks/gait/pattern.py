"""The gait pattern of a healthy adult: step sizes, timing, target joint angles and trunk motion.

Most parameters are given for four types of step. A real step is a weighted mixture of the four, and
gets the same mixture of their parameters (see `step_timing`).

The parameters were shaped on the mean curves of Bovi 2011 and Riener 2002, as docs/planner.md says.
Joint angles are targets, which geometry and smoothness overrule, so some lie beyond what a planned
walk reaches. A length whose name ends in `_per_height` is a multiple of the body's height.
"""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from lookwalk.tasks.people import Person

Parameter = TypeVar("Parameter")

# The columns of an array of step-type weights, in the order of the fields of `ByStepType`.
ON_THE_SPOT = 0
LEVEL = 1
ASCENT = 2
DESCENT = 3
STAIRS = slice(ASCENT, DESCENT + 1)


class ByStepType(NamedTuple, Generic[Parameter]):
    """A parameter, or a row of parameters, for each type of step.

    Attributes
    ----------
    on_the_spot
        For a step that goes nowhere.
    level
        For a level step of natural length.
    ascent, descent
        For a step up and a step down a usual riser.
    """

    on_the_spot: Parameter
    level: Parameter
    ascent: Parameter
    descent: Parameter

    def blend(self, weights: np.ndarray) -> np.ndarray:
        """Mix the parameters of the four types.

        Parameters
        ----------
        weights
            The weight of each type, shape (..., 4).

        Returns
        -------
        numpy.ndarray
            The weighted sum of the parameters, or of the rows.
        """
        return weights @ np.array(self)


class StanceKnee(NamedTuple):
    """Knee flexion through a stance phase, in degrees.

    Attributes
    ----------
    initial_contact, opposite_toe_off, mid_stance, opposite_contact, toe_off
        The angle at each gait event.
    """

    initial_contact: float
    opposite_toe_off: float
    mid_stance: float
    opposite_contact: float
    toe_off: float


class StanceAnkle(NamedTuple):
    """Ankle dorsiflexion through a stance phase, in degrees.

    Attributes
    ----------
    initial_contact, heel_off, opposite_contact, toe_off
        The angle at each gait event.
    """

    initial_contact: float
    heel_off: float
    opposite_contact: float
    toe_off: float


class StanceCop(NamedTuple):
    """The centre of pressure along a foot.

    0 is under the ankle, and 1 under the metatarsophalangeal (MTP) joint.

    Attributes
    ----------
    initial_contact, opposite_contact
        Its place at each gait event.
    """

    initial_contact: float
    opposite_contact: float


class StepSizes(NamedTuple):
    """How long and how wide steps are.

    Attributes
    ----------
    length_per_height, length_exponent
        The step length at the natural speed, and the power of speed that it grows by (Bovi 2011).
    usual_riser_per_height
        The riser that the parameters for ascent and descent hold for.
    half_width_per_height, wide_half_width_per_height
        Half the distance between the ankles: on the level, and on stairs or near a stop.
    toe_out_deg
        The foot progression angle: how far the toes point out from the way ahead.
    downhill_shortening, uphill_shortening
        The fraction of its length that a step loses for each unit of slope.
    sill_shortening
        The fraction that it loses over a sill which is just too low to count as a riser.
    """

    length_per_height: float = 0.39
    length_exponent: float = 0.42
    usual_riser_per_height: float = 0.095
    half_width_per_height: float = 0.032
    wide_half_width_per_height: float = 0.047
    toe_out_deg: float = 5.0
    downhill_shortening: float = 1.7
    uphill_shortening: float = 0.8
    sill_shortening: float = 0.4


class Timing(NamedTuple):
    """When the gait events come. On the level, cadence follows from speed and step length.

    Attributes
    ----------
    stair_step_s, stair_reference_height_m
        The step time up and down stairs, and the body height that it holds for (Riener 2002).
    double_support
        One period of double support, as a fraction of the step time.
    double_support_range
        The least and the most of that fraction, at the natural speed.
    slow_pace_range, slow_pace_exponent
        The fraction is divided by this power of the pace, once the pace is clipped to this range.
    step_to_slowing, step_to_double_support
        For taking stairs one at a time (step-to gait): the fraction by which the step time grows,
        and what is added to the fraction of double support.
    foot_flat
        When the foot is flat after initial contact, in periods of double support.
    heel_off
        The fraction of single support after which the heel may rise.
    swing_progress
        The two parameters of the beta distribution whose cumulative curve gives the fraction of
        its way that a swinging foot has covered. A larger first one makes the foot move later.
    """

    stair_step_s: tuple[float, float] = (0.70, 0.59)
    stair_reference_height_m: float = 1.79
    double_support: ByStepType[float] = ByStepType(
        on_the_spot=0.32, level=0.19, ascent=0.25, descent=0.17
    )
    double_support_range: tuple[float, float] = (0.16, 0.4)
    slow_pace_range: tuple[float, float] = (0.5, 1.0)
    slow_pace_exponent: float = 0.3
    step_to_slowing: float = 0.2
    step_to_double_support: float = 0.1
    foot_flat: ByStepType[float] = ByStepType(on_the_spot=1.5, level=0.85, ascent=1.2, descent=1.8)
    heel_off: ByStepType[float] = ByStepType(on_the_spot=0.95, level=0.5, ascent=0.6, descent=0.3)
    swing_progress: ByStepType[tuple[float, float]] = ByStepType(
        on_the_spot=(2.6, 2.6), level=(1.95, 1.95), ascent=(2.9, 2.1), descent=(2.0, 2.7)
    )


class StanceTargets(NamedTuple):
    """What a leg aims at in its stance phase.

    The step that arrives on a footprint sets the early targets, and the next step the later ones.

    Attributes
    ----------
    knee_deg, ankle_deg, cop
        Knee flexion, ankle dorsiflexion and the centre of pressure, at the gait events.
    standing_knee_deg, standing_cop
        The same while standing, before and after a walk. No knee target is straighter than this.
    """

    knee_deg: ByStepType[StanceKnee] = ByStepType(
        on_the_spot=StanceKnee(10, 10, 8, 10, 22),
        level=StanceKnee(8, 19, 7, 10, 44),
        ascent=StanceKnee(72, 52, 22, 6, 6),
        descent=StanceKnee(7, 42, 35, 20, 80),
    )
    ankle_deg: ByStepType[StanceAnkle] = ByStepType(
        on_the_spot=StanceAnkle(0, 4, 4, -2),
        level=StanceAnkle(-5, 9, 14, -10),
        ascent=StanceAnkle(24, 14, 12, -38),
        descent=StanceAnkle(-30, 33, 27, 6),
    )
    cop: ByStepType[StanceCop] = ByStepType(
        on_the_spot=StanceCop(0.15, 0.25),
        level=StanceCop(-0.3, 1.25),
        ascent=StanceCop(0.4, 0.7),
        descent=StanceCop(0.75, 1.2),
    )
    standing_knee_deg: float = 6.0
    standing_cop: float = 0.05


class SwingTargets(NamedTuple):
    """What a leg aims at in its swing phase.

    Attributes
    ----------
    phases
        When the angles are given, from 0 at toe-off to 1 at initial contact.
    knee_deg, ankle_deg
        Knee flexion and ankle dorsiflexion at those phases.
    passing_gap_per_height
        The least sideways distance at which the swinging foot passes the stance foot.
    """

    phases: tuple[float, ...] = (0.25, 0.5, 0.75, 0.9)
    knee_deg: ByStepType[tuple[float, ...]] = ByStepType(
        on_the_spot=(36, 38, 24, 14),
        level=(61, 54, 20, 7),
        ascent=(56, 90, 92, 84),
        descent=(95, 68, 32, 17),
    )
    ankle_deg: ByStepType[tuple[float, ...]] = ByStepType(
        on_the_spot=(3, 8, 5, 2),
        level=(-10, 2, 3, -3),
        ascent=(-8, 10, 14, 14),
        descent=(4, -4, -18, -32),
    )
    passing_gap_per_height: float = 0.065


class TrunkAngles(NamedTuple):
    """How far the pelvis and the trunk move.

    Attributes
    ----------
    pelvic_rotation_deg
        The pelvis's turn about the vertical, when one foot leads the other by a leg's length.
    pelvic_obliquity_deg
        Its drop on the swinging side.
    stair_lean_deg
        The trunk's forward lean, going up and going down a usual stair.
    walker_lean_deg
        Its lean behind a walker.
    """

    pelvic_rotation_deg: float = 7.0
    pelvic_obliquity_deg: float = 5.0
    stair_lean_deg: tuple[float, float] = (22.0, 0.0)
    walker_lean_deg: float = 14.0


STEP_SIZES = StepSizes()
TIMING = Timing()
STANCE = StanceTargets()
SWING = SwingTargets()
TRUNK_ANGLES = TrunkAngles()


def step_length_m(person: Person) -> float:
    """Give the length of a level step at a person's own speed.

    Parameters
    ----------
    person
        Who walks.

    Returns
    -------
    float
        From one foot's footprint to the other's, along the route.
    """
    return STEP_SIZES.length_per_height * person.height_m * person.pace**STEP_SIZES.length_exponent

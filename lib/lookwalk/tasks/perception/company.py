"""The people who stand in a scene, and who of them speaks when."""

from dataclasses import replace

import numpy as np

from lookwalk._core.rotations import Y, Z, from_axis_angle, rotate
from lookwalk.body import SIDE_SIGN, SIDES, contact_table
from lookwalk.place import Bystander, conversation_partners
from lookwalk.tasks.limb_ik import knuckles
from lookwalk.tasks.people import Person
from lookwalk.tasks.planner import Plan
from lookwalk.tasks.pose import upright

BODY_MASS_INDEX = 24.0
TURN_S, PAUSE_S = (2.5, 6.0), 0.3


def with_company(plan: Plan) -> list[Plan]:
    """The plan, and one of the same length for each person of its scene."""
    return [plan, *(_standing(plan, *each) for each in plan.scene.people.items())]


def _standing(plan: Plan, name: str, bystander: Bystander) -> Plan:
    height_m, time_s = bystander.height_m, plan.motion["time"].to_numpy()
    person = Person(name=name, height_m=height_m, mass_kg=BODY_MASS_INDEX * height_m**2)
    skeleton, facing = person.skeleton(), from_axis_angle(Z, bystander.heading_rad)
    root = np.tile(bystander.point + skeleton["offset"].to_numpy()[0], (len(time_s), 1))
    posture = upright(time_s, root).turned({"pelvis": facing})
    hands = np.stack([knuckles(skeleton, posture, side) for side in SIDES], axis=1)
    aside = rotate(facing, 0.05 * height_m * Y)
    feet = [
        (f"{side}_foot", 0.0, time_s[-1], bystander.point + sign * aside, Z)
        for side, sign in SIDE_SIGN.items()
    ]
    talks = plan.gaits[plan.gaits["gait"] == "talk"]
    frames = np.searchsorted(time_s, talks["start_s"])
    places = plan.motion["position"].to_numpy()[frames, 0]
    places[:, 2] = plan.scene.ground(places - 0.3 * Z)[0]
    return replace(
        plan,
        person=person,
        skeleton=skeleton,
        motion=posture.motion(skeleton).assign(
            finger_flexion=0 * plan.motion["finger_flexion"], door_angle=plan.motion["door_angle"]
        ),
        forces=plan.forces.assign(
            force=0 * plan.forces["force"], point=plan.forces["point"].copy(data=hands)
        ),
        contacts=contact_table(feet),
        footsteps=plan.footsteps[:0],
        gaits=talks.loc[[name in conversation_partners(plan.scene, each) for each in places]],
        routes=(),
    )


def take_turns(cast: list[Plan], random: np.random.Generator) -> np.ndarray:
    """By frame and person: whether they speak. The visitor begins, and another always answers."""
    time_s, gaits = cast[0].motion["time"].to_numpy(), cast[0].gaits
    speaking = np.zeros((len(time_s), len(cast)), bool)
    for talk in gaits[gaits["gait"] == "talk"].itertuples():
        circle = [at for at, each in enumerate(cast) if talk.Index in each.gaits.index]
        speaker, start_s = 0, talk.start_s
        while start_s < talk.end_s:
            end_s = min(start_s + random.uniform(*TURN_S), talk.end_s)
            speaking[(time_s >= start_s) & (time_s < end_s), speaker] = True
            speaker = random.choice([x for x in circle if x != speaker] or circle)
            start_s = end_s + PAUSE_S
    return speaking

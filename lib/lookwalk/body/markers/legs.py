"""Joint centres and axes of the pelvis and legs."""

import numpy as np

from lookwalk._core.rotations import dot, from_axis_angle, norm, rotate, unit
from lookwalk.body.anatomy import SIDE_SIGN
from lookwalk.body.markers.markers import Markers, first_seen, fix_to, typical

# In standing, the line from the PSIS to the ASIS slopes down by about this much.
PELVIC_TILT = np.radians(10)
# With no medial markers: from the lateral marker to the joint's centre, in ASIS-to-heel lengths,
# and the outward twist of the malleoli against the knee's axis. All three are our assumptions.
HALF_KNEE, HALF_ANKLE, TIBIAL_TORSION = 0.06, 0.045, np.radians(20)


def track_pelvis(markers: Markers) -> dict[str, np.ndarray]:
    """Both hip centres, and the pelvis's left and up axes."""
    left_asis, right_asis = markers.point("left_asis"), markers.point("right_asis")
    front, left = (left_asis + right_asis) / 2, unit(left_asis - right_asis)
    spines = (markers.point("left_psis") + markers.point("right_psis")) / 2
    back = first_seen(spines, markers.point("sacrum"))
    up = unit(np.cross(front - back, left))
    forward = np.cross(left, up)
    width, depth = typical(norm(left_asis - right_asis)), typical(dot(front - back, forward))
    found = {
        "pelvis_left": left,
        "pelvis_up": up * np.cos(PELVIC_TILT) - forward * np.sin(PELVIC_TILT),
    }
    # Harrington et al. 2007, who fitted children and adults.
    middle = front - (0.24 * depth + 0.0099) * forward - (0.30 * width + 0.0109) * up
    for side, sign in SIDE_SIGN.items():
        estimate = middle + sign * (0.33 * width + 0.0073) * left
        found[f"{side}_hip"] = first_seen(markers.point(f"{side}_hip"), estimate)
    return found


def track_leg(markers: Markers, side: str, pelvis: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The knee, ankle, heel and toe, and each bone's left axis."""

    def point(name: str) -> np.ndarray:
        return markers.point(f"{side}_{name}")

    def bone(*names: str) -> np.ndarray:
        return markers.cluster(*(f"{side}_{name}" for name in names))

    def axis_of(name: str, cluster: np.ndarray, *others: np.ndarray) -> np.ndarray:
        """The file's own axis, else one that is carried by the bone, else the last as it is."""
        carried = (fix_to(cluster, each, is_direction=True) for each in others)
        axis = unit(first_seen(markers.axis(f"{side}_{name}_axis"), *carried, others[-1]))
        return axis * np.sign(typical(dot(axis, pelvis["pelvis_left"])))

    hip, heel, sign = pelvis[f"{side}_hip"], point("heel"), SIDE_SIGN[side]
    size = typical(norm(point("asis") - heel), 0.9)
    thigh = np.concatenate([hip[:, None], bone("thigh_cluster", "knee_lateral")], axis=1)
    shank = bone("shank_cluster", "knee_lateral", "ankle_lateral")
    condyles = point("knee_lateral") - point("knee_medial")

    thigh_left = axis_of("thigh", thigh, condyles, pelvis["pelvis_left"])
    between = (point("knee_lateral") + point("knee_medial")) / 2
    by_thigh, by_shank = fix_to(thigh, between), fix_to(shank, between)
    inward = -sign * _square_to(thigh_left, hip - point("knee_lateral"))
    knee = first_seen(
        *(point("knee"), between, (by_thigh + by_shank) / 2, by_thigh, by_shank),
        point("knee_lateral") + HALF_KNEE * size * inward,
    )

    shank_left = axis_of("shank", shank, condyles, thigh_left)
    between = (point("ankle_lateral") + point("ankle_medial")) / 2
    shin = unit(knee - point("ankle_lateral"))
    inward = rotate(
        from_axis_angle(shin, sign * TIBIAL_TORSION), -sign * _square_to(shank_left, shin)
    )
    ankle = first_seen(
        *(point("ankle"), between, fix_to(shank, between)),
        point("ankle_lateral") + HALF_ANKLE * size * inward,
    )
    foot_left = axis_of("foot", bone(), shank_left)
    found = {"knee": knee, "ankle": ankle, "heel": heel, "toe": point("toe")}
    found |= {"thigh_left": thigh_left, "shank_left": shank_left, "foot_left": foot_left}
    return {f"{side}_{name}": values for name, values in found.items()}


def _square_to(direction: np.ndarray, bone: np.ndarray) -> np.ndarray:
    return unit(direction - dot(direction, unit(bone))[:, None] * unit(bone))

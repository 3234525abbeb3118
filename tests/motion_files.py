"""Synthetic squats, written as a laboratory's files, and the chain that analyses a trial."""

from dataclasses import replace

import ezc3d
import numpy as np

from lookwalk import body
from lookwalk.body.io.motion_formats import read_capture, read_plates
from lookwalk.body.io.trial_assembly import assemble_trial

MASS_KG = 64.0
HEIGHT_M = 1.7
PLUG_IN_GAIT_LABELS = {
    "asis": "ASI",
    "psis": "PSI",
    "hip": "FEP",
    "knee_lateral": "KNE",
    "knee_medial": "KNM",
    "ankle_lateral": "ANK",
    "ankle_medial": "MED",
    "heel": "HEE",
    "toe": "TOE",
    "shoulder": "SHO",
    "elbow": "ELB",
    "wrist": "WRA",
}
LABELS = {"head": "LFHD"} | {
    f"{side}_{landmark}": side[0].upper() + label
    for side in ("left", "right")
    for landmark, label in PLUG_IN_GAIT_LABELS.items()
}
SQUATS = body.synthesize_squats(mass_kg=MASS_KG, height_m=HEIGHT_M, period_s=1.5, noise_m=0)
# Rotations from our axes to a file's.
Z_UP = np.eye(3)
Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


def markers():
    """A copy of the squats' trajectories, by Plug-in-Gait label."""
    trajectories = SQUATS["markers"].transpose("marker", "time", "space").to_numpy().copy()
    labels = [LABELS[landmark] for landmark in SQUATS["marker"].to_numpy()]
    return dict(zip(labels, trajectories, strict=True))


def markers_with_clusters():
    """The same, with three more markers on each thigh and shank."""
    points = markers()
    corners_of_bones = {"THI": ("FEP", "KNE", "KNM"), "TIB": ("KNE", "ANK", "MED")}
    for side in "LR":
        for bone, corner_labels in corners_of_bones.items():
            corners = np.array([points[side + label] for label in corner_labels])
            for suffix, weights in zip(("", "2", "3"), np.eye(3) * 0.7 + 0.1, strict=True):
                points[side + bone + suffix] = np.tensordot(weights, corners, 1)
    return points


def write_trc(path, points=None, *, axes=Y_UP, unit="mm", scale=1000):
    """Write markers at 100 Hz: by default, the squats'."""
    points = markers() if points is None else points
    values = np.hstack([trajectory @ axes.T * scale for trajectory in points.values()])
    lines = [
        f"PathFileType\t4\t(X/Y/Z)\t{path.name}",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits",
        f"100\t100\t{len(values)}\t{len(points)}\t{unit}",
        "Frame#\tTime\t" + "\t\t\t".join(points),
        "\t\t" + "\t".join(f"{axis}{n + 1}" for n in range(len(points)) for axis in "XYZ"),
        "",
    ]
    for frame, row in enumerate(values.tolist()):
        cells = [str(frame + 1), f"{frame / 100:.3f}", *(f"{value:.5f}" for value in row)]
        lines.append("\t".join(cells))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def write_mot(
    path,
    *,
    axes=Y_UP,
    order=(0, 1),
    name="ground_force_{plate}_{kind}{axis}",
    trial=SQUATS,
    delay_s=0,
    **factors,
):
    """Write a trial's plates. `factors` multiply any of force, point and torque."""
    columns = {"time": trial["time"].to_numpy() + delay_s}
    for number, plate in enumerate(order, 1):
        for kind, signal in {"v": "force", "p": "point", "m": "torque"}.items():
            values = trial[f"plate_{signal}"].to_numpy()[:, plate] @ axes.T * factors.get(signal, 1)
            for axis, column in zip("xyz", values.T, strict=True):
                columns[name.format(plate=number, kind=kind, axis=axis)] = column
    lines = ["forces", "version=1", f"nRows={trial.sizes['time']}", "endheader", "\t".join(columns)]
    for row in zip(*columns.values(), strict=True):
        lines.append("\t".join(f"{value:.6f}" for value in row))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def write_c3d(path, points=None, *, plates=None, mass_kg=MASS_KG):
    """Write markers at 100 Hz, by default the squats', with the person's mass and height.

    `plates` holds the FORCE_PLATFORM parameters, a sample of each channel a frame, and the units.
    """
    points = markers() if points is None else points
    content = ezc3d.c3d()
    content["parameters"]["POINT"]["RATE"]["value"] = [100]
    content["parameters"]["POINT"]["UNITS"]["value"] = ["mm"]
    content["parameters"]["POINT"]["LABELS"]["value"] = [f"Ann:{label}" for label in points]
    values = 1000 * np.array(list(points.values())).transpose(2, 0, 1)
    content["data"]["points"] = np.concatenate([values, np.ones_like(values[:1])])
    if plates:
        group, samples, units = plates
        content["parameters"]["ANALOG"]["RATE"]["value"] = [100]
        content["parameters"]["ANALOG"]["LABELS"]["value"] = [f"A{n}" for n in range(len(units))]
        content["parameters"]["ANALOG"]["UNITS"]["value"] = units
        content["data"]["analogs"] = samples.T[None]
        for name, value in group.items():
            content["parameters"]["FORCE_PLATFORM"][name]["value"] = value
    content.add_parameter("PROCESSING", "Bodymass", [mass_kg])
    content.add_parameter("PROCESSING", "Height", [1000 * HEIGHT_M])
    draft = path.with_name("draft.c3d")
    content.write(str(draft))
    return draft.rename(path)


def real_walk(folder, *, force=1, offset_n=0):
    """The level walk of the data set `stairs`, with its forces scaled and offset vertically."""
    plates = read_plates(folder / "Gait_7_grf.mot")
    plates = replace(plates, force=plates.force * force + [0, offset_n, 0])
    return assemble_trial(replace(read_capture(folder / "Gait_7.trc"), plates=plates))


def stances(trial, **person):
    """The table of stances that the whole chain gives."""
    skeleton, raw = body.fit_body(trial, **person)
    motion = body.filter_motion(raw)
    return body.assign_plates(trial, skeleton, motion, body.find_contacts(skeleton, motion))[1]


def moments(trial, **person):
    """The extension moments that the whole chain gives, with the trial's plates."""
    skeleton, raw = body.fit_body(trial, **person)
    motion = body.filter_motion(raw)
    plates, _ = body.assign_plates(trial, skeleton, motion, body.find_contacts(skeleton, motion))
    loads = body.to_anatomical(body.inverse_dynamics(skeleton, motion, plates), motion)
    return loads["extension"].sel(joint=SQUATS["joint"])


def assert_true_moments(trc, mot, tolerance_nm=0.6, **files):
    """Check that these files of the squats give the moments from which they were made."""
    extension_nm = moments(body.read_trial(trc, forces=mot, **files))
    assert abs(extension_nm - SQUATS["reference"]).max() < tolerance_nm
    assert extension_nm.max() > 30

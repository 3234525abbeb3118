"""Synthetic squats, written as a laboratory's files."""

import ezc3d
import numpy as np

from lookwalk import body

MASS_KG, HEIGHT_M = 64.0, 1.7
LABELS = {"head": "LFHD"} | {
    f"{side}_{landmark}": side[0].upper() + label
    for side in ("left", "right")
    for landmark, label in {
        **{"asis": "ASI", "psis": "PSI", "hip": "FEP", "knee_lateral": "KNE", "knee_medial": "KNM"},
        **{"ankle_lateral": "ANK", "ankle_medial": "MED", "heel": "HEE", "toe": "TOE"},
        **{"shoulder": "SHO", "elbow": "ELB", "wrist": "WRA"},
    }.items()
}
SQUATS = body.synthesize_squats(mass_kg=MASS_KG, height_m=HEIGHT_M, period_s=1.5, noise_m=0)
Z_UP, Y_UP = np.eye(3), np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


def markers():
    return {
        LABELS[x.marker.item()]: x.to_numpy().copy()
        for x in SQUATS["markers"].transpose("marker", "time", "space")
    }


def write_trc(path, points=None, *, axes=Y_UP, unit="mm", scale=1000):
    points = markers() if points is None else points
    frames = len(next(iter(points.values())))
    lines = [
        f"PathFileType\t4\t(X/Y/Z)\t{path.name}",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits",
        f"100\t100\t{frames}\t{len(points)}\t{unit}",
        "Frame#\tTime\t" + "\t\t\t".join(points),
        "\t\t" + "\t".join(f"{axis}{n + 1}" for n in range(len(points)) for axis in "XYZ"),
        "",
    ]
    values = np.hstack([each @ axes.T * scale for each in points.values()])
    for frame, row in enumerate(values):
        lines.append("\t".join([str(frame + 1), f"{frame / 100:.3f}", *(f"{x:.5f}" for x in row)]))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def write_mot(path, *, axes=Y_UP, order=(0, 1), name="ground_force_{plate}_{kind}{axis}", **change):
    columns = {"time": SQUATS["time"].to_numpy() + change.get("delay_s", 0)}
    for number, plate in enumerate(order, 1):
        for kind, variable in {"v": "force", "p": "point", "m": "torque"}.items():
            values = change.get("trial", SQUATS)[f"plate_{variable}"].to_numpy()[:, plate] @ axes.T
            values = values * change.get(variable, 1)
            for axis, column in zip("xyz", values.T, strict=True):
                columns[name.format(plate=number, kind=kind, axis=axis)] = column
    lines = [
        "forces",
        "version=1",
        f"nRows={SQUATS.sizes['time']}",
        "endheader",
        "\t".join(columns),
    ]
    lines += ["\t".join(f"{x:.6f}" for x in row) for row in zip(*columns.values(), strict=True)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def write_c3d(path):
    points, content = markers(), ezc3d.c3d()
    content["parameters"]["POINT"]["RATE"]["value"] = [100]
    content["parameters"]["POINT"]["UNITS"]["value"] = ["mm"]
    content["parameters"]["POINT"]["LABELS"]["value"] = [f"Ann:{label}" for label in points]
    values = 1000 * np.array(list(points.values())).transpose(2, 0, 1)
    content["data"]["points"] = np.concatenate([values, np.ones_like(values[:1])])
    content.add_parameter("PROCESSING", "Bodymass", [MASS_KG])
    content.add_parameter("PROCESSING", "Height", [1000 * HEIGHT_M])
    content.write(str(draft := path.with_name("draft.c3d")))
    return draft.rename(path)


def stances(trial, **person):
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

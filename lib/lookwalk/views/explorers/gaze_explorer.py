"""An explorer in which eyes, head and torso follow a target that the user moves."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk import gaze
from lookwalk.gaze import BODY_AXES, SETTING_CHOICES
from lookwalk.views.explorers.explorer import explore, menu, slider
from lookwalk.views.explorers.playback import WIDTH, moving, picture, timing
from lookwalk.views.style import COLOURS, label

PLAYED_S, SHIFT_S, LOOP_S, RATE_HZ = 1.6, 0.3, 4.0, 100
PLOT_LEFT, PLOT_RIGHT, PLOT_TOP, PLOT_HEIGHT = 530, WIDTH - 20, 60, 190
EYE_APART, EYE_AHEAD, REACH = 13, 24, 135


def explore_gaze(
    rig: gaze.Rig, *, turning: gaze.Turning | None = None, eyes: gaze.Eyes | None = None
) -> None:
    """Move a target, and watch the shift to it from straight ahead, from above and face on."""
    turning, eyes = turning or gaze.Turning(), eyes or gaze.Eyes()

    def draw(
        azimuth_deg: float, elevation_deg: float, distance_m: float, binocular: str, **chosen: Any
    ) -> tuple[str, str]:
        yaw, pitch = np.radians([azimuth_deg, elevation_deg])
        line = np.array([np.cos(yaw) * np.cos(pitch), np.sin(yaw) * np.cos(pitch), np.sin(pitch)])
        point = rig.eyes.mean(axis=0) + distance_m * line
        keys = pd.DataFrame([point], columns=BODY_AXES).assign(time_s=SHIFT_S)
        looks = gaze.simulate_gaze(
            rig,
            gaze.sample_targets(keys, rate_hz=RATE_HZ, duration_s=PLAYED_S),
            attention=gaze.Attention(gaze_fov_deg=360),
            eyes=replace(eyes, binocular=binocular),
            turning=replace(turning, **chosen),
        )
        end = looks.isel(time=-1)
        views = _from_above(looks, azimuth_deg, distance_m) + _face_on(looks, eyes) + _plot(looks)
        return picture(views, 310), (
            f"A simulation, {LOOP_S / PLAYED_S:g} times slower than life. At the end the torso has "
            f"turned {end['torso_yaw']:.0f}° and the head {end['head_yaw']:.0f}°. "
            f"With {label(binocular)}, the eyes use "
            f"{end['eye_range_share'].max():.0%} of their range, and miss a common point by "
            f"{end['vergence_error']:.1f}°."
        )

    controls = {
        "azimuth_deg": slider(100, -180, 180, 1),
        "elevation_deg": slider(0, -80, 80, 1),
        "distance_m": slider(1, 0.02, 3, 0.02),
        "binocular": menu(SETTING_CHOICES["binocular"], eyes.binocular),
        **{
            x: menu(SETTING_CHOICES[x], getattr(turning, x))
            for x in ("head_smoothing", "neck_limit")
        },
    }
    explore(draw, controls)


def _moved(shape: str, kind: str, looks: xr.Dataset, *values: Any) -> str:
    return moving(
        shape, kind, np.transpose(values), timing(looks["time"].values * LOOP_S / PLAYED_S, LOOP_S)
    )


def _from_above(looks: xr.Dataset, azimuth_deg: float, distance_m: float) -> str:
    sight = f'<path d="M0,0 V-{REACH - EYE_AHEAD}" stroke="{COLOURS["eye"]}"/>'
    sight += '<circle r="5" fill="white" stroke="#222"/><circle cy="-3" r="2.5"/>'
    eyes = "".join(
        f'<g transform="translate({x} {-EYE_AHEAD})">{_moved(sight, "rotate", looks, -yaw)}</g>'
        for x, yaw in zip((-EYE_APART, EYE_APART), looks["eye_yaw"].values.T, strict=True)
    )
    head = f'<path d="M-7,-28 0,-42 7,-28 M30,0 a30,32 0 1 0 0,0.1" fill="{COLOURS["head"]}"/>'
    torso = f'<ellipse rx="68" ry="24" fill="{COLOURS["torso"]}"/>'
    away = -EYE_AHEAD - (REACH - EYE_AHEAD) * min(distance_m / 0.25, 1)
    return (
        '<text x="150" y="16" font-weight="bold">From above</text>'
        '<g transform="translate(150 165)">'
        f"{_moved(torso, 'rotate', looks, -looks['torso_yaw'])}"
        f"{_moved(head + eyes, 'rotate', looks, -looks['head_yaw'])}"
        f'<circle transform="rotate({-azimuth_deg})" cy="{away:.0f}" r="6" '
        f'fill="{COLOURS["barrier"]}"/></g>'
    )


def _face_on(looks: xr.Dataset, eyes: gaze.Eyes) -> str:
    """One unit is a degree."""
    parts = ['<text x="390" y="16" font-weight="bold">The eyes in their range, face on</text>']
    pupil = f'<circle r="11" fill="{COLOURS["eye"]}"/><circle r="5"/>'
    for eye, x, sign in (("left", 440, 1), ("right", 340, -1)):
        out, inward = eyes.eye_out_deg, eyes.eye_in_deg
        turn = np.linspace(0, 2 * np.pi, 49)
        across = sign * np.cos(turn) * np.where(np.cos(turn) > 0, out, inward)
        down = np.sin(turn) * np.where(np.sin(turn) > 0, eyes.eye_down_deg, eyes.eye_up_deg)
        rim = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(across, down, strict=True))
        own = looks.sel(eye=eye)
        parts.append(
            f'<g transform="translate({x} 150)">'
            f'<polygon points="{rim}" fill="#f6f6f6" stroke="#444"/>'
            f"{_moved(pupil, 'translate', looks, own['eye_yaw'], -own['eye_pitch'])}"
            f'<text y="{eyes.eye_down_deg + 28}">{eye}</text></g>'
        )
    return "".join(parts)


def _plot(looks: xr.Dataset) -> str:
    yaws = {x: looks[f"{x}_yaw"].values for x in ("gaze", "head", "torso")}
    yaws["eye"] = looks["eye_yaw"].mean("eye").values
    low, high = min(-5, np.min([*yaws.values()])), max(5, np.max([*yaws.values()]))
    across, bottom = np.linspace(PLOT_LEFT, PLOT_RIGHT, looks.sizes["time"]), PLOT_TOP + PLOT_HEIGHT
    parts = [
        f'<text x="{(PLOT_LEFT + PLOT_RIGHT) / 2}" y="16" font-weight="bold">Yaw</text>',
        f'<path d="M{PLOT_LEFT},{PLOT_TOP} V{bottom} H{PLOT_RIGHT}" fill="none" stroke="#ccc"/>',
        *(
            f'<text x="{PLOT_LEFT - 16}" y="{y + 4}">{x:.0f}°</text>'
            for x, y in ((high, PLOT_TOP), (low, bottom))
        ),
        *(
            f'<text x="{across[at]}" y="{bottom + 18}">{looks["time"][at]:g} s</text>'
            for at in (0, -1)
        ),
        _moved(f'<path d="M0,{PLOT_TOP} V{bottom}" stroke="#444"/>', "translate", looks, across),
    ]
    for at, (name, yaw) in enumerate(yaws.items()):
        down = bottom - PLOT_HEIGHT * (yaw - low) / (high - low)
        points = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(across, down, strict=True))
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{COLOURS[name]}" stroke-width="2"/>'
            f'<text x="{PLOT_LEFT + 40 + 60 * at}" y="40" fill="{COLOURS[name]}">{name}</text>'
        )
    return "".join(parts)

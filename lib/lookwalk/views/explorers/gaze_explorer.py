"""An explorer in which eyes, head and torso shift to a target that the user moves."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk import gaze
from lookwalk.gaze import BODY_AXES, SETTING_CHOICES
from lookwalk.views.explorers.svg_animation import (
    animate_translation,
    animate_yaw,
    loop_timing,
    point_list,
    svg_document,
)
from lookwalk.views.explorers.widgets import PICTURE_WIDTH_PX, explore, menu, slider
from lookwalk.views.style import COLOURS, label

SIMULATED_S = 1.6
TARGET_ONSET_S = 0.3
RATE_HZ = 100
LOOP_S = 4.0  # the simulation plays in slow motion
PICTURE_HEIGHT_PX = 310

# The view from above. Distances are from the centre of the head.
EYE_ASIDE_PX = 13
EYE_AHEAD_PX = 24
SIGHT_LINE_PX = 111
SIGHT_LINE_M = 0.25  # a target that is further away is drawn at this distance

# The view of the face, in which the left eye is on the right of the page.
EYE_CENTRE_X_PX = {"left": 440, "right": 340}
OUTWARD_SIGN = {"left": 1, "right": -1}
RANGE_OUTLINE_POINTS = 49

PLOT_LEFT_PX = 530
PLOT_RIGHT_PX = PICTURE_WIDTH_PX - 20
PLOT_TOP_PX = 60
PLOT_HEIGHT_PX = 190
PLOT_BOTTOM_PX = PLOT_TOP_PX + PLOT_HEIGHT_PX
MIN_YAW_LIMIT_DEG = 5
LEGEND_LEFT_PX = PLOT_LEFT_PX + 40
LEGEND_SPACING_PX = 60


def explore_gaze(
    rig: gaze.Rig, *, turning: gaze.Turning | None = None, eyes: gaze.Eyes | None = None
) -> None:
    """Animate a gaze shift from straight ahead to a target, with sliders that move the target.

    The shift is shown from above, on the face, and as a plot of yaw.

    Parameters
    ----------
    rig
        A character with two eyes.
    turning
        The settings of the head and the torso. Menus change its smoothing and its neck limit.
    eyes
        The settings of the eyes. A menu changes how the two are coordinated.
    """
    turning = turning or gaze.Turning()
    eyes = eyes or gaze.Eyes()

    def draw(
        azimuth_deg: float,
        elevation_deg: float,
        distance_m: float,
        binocular: str,
        **turning_choices: Any,
    ) -> tuple[str, str]:
        shift = gaze.simulate_gaze(
            rig,
            _step_target(rig, azimuth_deg, elevation_deg, distance_m),
            attention=gaze.Attention(gaze_fov_deg=360),  # a target behind is noticed too
            eyes=replace(eyes, binocular=binocular),
            turning=replace(turning, **turning_choices),
        )
        timing = loop_timing(shift["time"].values * LOOP_S / SIMULATED_S, LOOP_S)
        panels = [
            _top_view(shift, azimuth_deg, distance_m, timing),
            _face_view(shift, eyes, timing),
            _yaw_plot(shift, timing),
        ]
        return svg_document("".join(panels), PICTURE_HEIGHT_PX), _caption(shift, binocular)

    controls = {
        "azimuth_deg": slider(100, low=-180, high=180, step=1),
        "elevation_deg": slider(0, low=-80, high=80, step=1),
        "distance_m": slider(1, low=0.02, high=3, step=0.02),
        "binocular": menu(SETTING_CHOICES["binocular"], eyes.binocular),
        "head_smoothing": menu(SETTING_CHOICES["head_smoothing"], turning.head_smoothing),
        "neck_limit": menu(SETTING_CHOICES["neck_limit"], turning.neck_limit),
    }
    explore(draw, controls)


def _step_target(
    rig: gaze.Rig, azimuth_deg: float, elevation_deg: float, distance_m: float
) -> xr.Dataset:
    """A target that appears after a short wait, and stays at a position relative to the eyes."""
    azimuth_rad, elevation_rad = np.radians([azimuth_deg, elevation_deg])
    direction = np.array(
        [
            np.cos(azimuth_rad) * np.cos(elevation_rad),
            np.sin(azimuth_rad) * np.cos(elevation_rad),
            np.sin(elevation_rad),
        ]
    )
    position = rig.eyes.mean(axis=0) + distance_m * direction
    keyframes = pd.DataFrame([position], columns=BODY_AXES).assign(time_s=TARGET_ONSET_S)
    return gaze.sample_targets(keyframes, rate_hz=RATE_HZ, duration_s=SIMULATED_S)


def _caption(shift: xr.Dataset, binocular: str) -> str:
    """Where the torso, the head and the eyes end up."""
    end = shift.isel(time=-1)
    return (
        f"A simulation, {LOOP_S / SIMULATED_S:g} times slower than life. At the end the torso has "
        f"turned {end['torso_yaw']:.0f}° and the head {end['head_yaw']:.0f}°. "
        f"With {label(binocular)}, the eyes use {end['eye_range_share'].max():.0%} of their range, "
        f"and miss a common point by {end['vergence_error']:.1f}°."
    )


def _top_view(shift: xr.Dataset, azimuth_deg: float, distance_m: float, timing: str) -> str:
    """The torso, the head and each eye's line of sight from above, with the target."""
    eye = (
        f'<path d="M0,0 V-{SIGHT_LINE_PX}" stroke="{COLOURS["eye"]}"/>'
        '<circle r="5" fill="white" stroke="#222"/><circle cy="-3" r="2.5"/>'
    )
    # The eyes are inside the head's group, since their yaw is relative to the head.
    head = f'<path d="M-7,-28 0,-42 7,-28 M30,0 a30,32 0 1 0 0,0.1" fill="{COLOURS["head"]}"/>'
    for side, x_px in (("left", -EYE_ASIDE_PX), ("right", EYE_ASIDE_PX)):
        turning_eye = animate_yaw(eye, shift["eye_yaw"].sel(eye=side), timing)
        head += f'<g transform="translate({x_px} {-EYE_AHEAD_PX})">{turning_eye}</g>'
    torso = f'<ellipse rx="68" ry="24" fill="{COLOURS["torso"]}"/>'
    target_y_px = -EYE_AHEAD_PX - SIGHT_LINE_PX * min(distance_m / SIGHT_LINE_M, 1)
    target = (
        f'<circle transform="rotate({-azimuth_deg})" cy="{target_y_px:.0f}" r="6" '
        f'fill="{COLOURS["barrier"]}"/>'
    )
    turning_torso = animate_yaw(torso, shift["torso_yaw"], timing)
    turning_head = animate_yaw(head, shift["head_yaw"], timing)
    return (
        '<text x="150" y="16" font-weight="bold">From above</text>'
        f'<g transform="translate(150 165)">{turning_torso}{turning_head}{target}</g>'
    )


def _face_view(shift: xr.Dataset, eyes: gaze.Eyes, timing: str) -> str:
    """Each pupil inside the outline of its oculomotor range. One pixel is a degree."""
    elements = ['<text x="390" y="16" font-weight="bold">The eyes in their range, face on</text>']
    pupil = f'<circle r="11" fill="{COLOURS["eye"]}"/><circle r="5"/>'
    # The range is a quarter of an ellipse in each quadrant.
    angle_rad = np.linspace(0, 2 * np.pi, RANGE_OUTLINE_POINTS)
    outward = np.cos(angle_rad)
    downward = np.sin(angle_rad)
    outward_deg = outward * np.where(outward > 0, eyes.eye_out_deg, eyes.eye_in_deg)
    downward_deg = downward * np.where(downward > 0, eyes.eye_down_deg, eyes.eye_up_deg)
    for side, centre_x_px in EYE_CENTRE_X_PX.items():
        outline = point_list(OUTWARD_SIGN[side] * outward_deg, downward_deg)
        eye = shift.sel(eye=side)
        pupil_offsets = np.column_stack([eye["eye_yaw"], -eye["eye_pitch"]])
        elements.append(
            f'<g transform="translate({centre_x_px} 150)">'
            f'<polygon points="{outline}" fill="#f6f6f6" stroke="#444"/>'
            f"{animate_translation(pupil, pupil_offsets, timing)}"
            f'<text y="{eyes.eye_down_deg + 28}">{side}</text></g>'
        )
    return "".join(elements)


def _yaw_plot(shift: xr.Dataset, timing: str) -> str:
    """The yaw of gaze, head, torso and eyes against time, with a moving cursor."""
    yaws_deg = {part: shift[f"{part}_yaw"].values for part in ("gaze", "head", "torso")}
    yaws_deg["eye"] = shift["eye_yaw"].mean("eye").values
    all_yaws_deg = np.array(list(yaws_deg.values()))
    low_deg = min(-MIN_YAW_LIMIT_DEG, all_yaws_deg.min())
    high_deg = max(MIN_YAW_LIMIT_DEG, all_yaws_deg.max())
    time_s = shift["time"].values
    x_px = np.linspace(PLOT_LEFT_PX, PLOT_RIGHT_PX, len(time_s))

    axes = f"M{PLOT_LEFT_PX},{PLOT_TOP_PX} V{PLOT_BOTTOM_PX} H{PLOT_RIGHT_PX}"
    cursor = f'<path d="M0,{PLOT_TOP_PX} V{PLOT_BOTTOM_PX}" stroke="#444"/>'
    elements = [
        f'<text x="{(PLOT_LEFT_PX + PLOT_RIGHT_PX) / 2}" y="16" font-weight="bold">Yaw</text>',
        f'<path d="{axes}" fill="none" stroke="#ccc"/>',
        f'<text x="{PLOT_LEFT_PX - 16}" y="{PLOT_TOP_PX + 4}">{high_deg:.0f}°</text>',
        f'<text x="{PLOT_LEFT_PX - 16}" y="{PLOT_BOTTOM_PX + 4}">{low_deg:.0f}°</text>',
        f'<text x="{x_px[0]}" y="{PLOT_BOTTOM_PX + 18}">{time_s[0]:g} s</text>',
        f'<text x="{x_px[-1]}" y="{PLOT_BOTTOM_PX + 18}">{time_s[-1]:g} s</text>',
        animate_translation(cursor, x_px[:, None], timing),
    ]
    for number, (part, yaw_deg) in enumerate(yaws_deg.items()):
        y_px = PLOT_BOTTOM_PX - PLOT_HEIGHT_PX * (yaw_deg - low_deg) / (high_deg - low_deg)
        points = point_list(x_px, y_px)
        legend_x_px = LEGEND_LEFT_PX + LEGEND_SPACING_PX * number
        elements.append(
            f'<polyline points="{points}" fill="none" stroke="{COLOURS[part]}" stroke-width="2"/>'
            f'<text x="{legend_x_px}" y="40" fill="{COLOURS[part]}">{part}</text>'
        )
    return "".join(elements)

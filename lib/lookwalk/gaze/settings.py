"""What an agent attends to, how its head turns, and how its eyes move."""

from dataclasses import dataclass, fields

import numpy as np

from lookwalk.errors import InputError, require_choice, require_range

SOLVERS = ("weighted", "ccd", "fabrik")
SMOOTHINGS = ("spring", "slerp")
LIMITS = ("hard", "hermite", "tanh")
BINOCULAR = ("shared_focus", "per_eye", "unclamped")
CHOOSERS = ("utility", "lottery")
SETTING_CHOICES = {
    "solver": SOLVERS,
    "head_smoothing": SMOOTHINGS,
    "neck_limit": LIMITS,
    "eye_limit": LIMITS,
    "binocular": BINOCULAR,
    "chooser": CHOOSERS,
}


def _check(settings: object, ranges: dict[str, tuple[float, float]]) -> None:
    for field in fields(settings):  # type: ignore[arg-type]
        name, value = field.name, getattr(settings, field.name)
        if name in SETTING_CHOICES:
            require_choice(name, value, SETTING_CHOICES[name])
        else:
            require_range(name, value, *ranges.get(name, (0, np.inf)))


@dataclass(frozen=True, kw_only=True)
class Attention:
    """A target's utility is the weighted sum of five terms, times its novelty.

    `lottery` is the baseline instead: a draw every 2-4 s, weighted by nearness, sound and motion.
    """

    chooser: str = "utility"
    angle_weight: float = 1.0
    distance_weight: float = 0.5
    priority_weight: float = 2.0
    sound_weight: float = 1.0
    motion_weight: float = 0.5
    novelty_decay_s: float = 4.0
    novelty_recovery_s: float = 8.0
    novelty_floor: float = 0.4
    hysteresis: float = 0.25  # a rival must be better by this share
    min_dwell_s: float = 0.5
    idle_utility: float = 0.0  # of looking where the pose does
    gaze_fov_deg: float = 220.0  # a cone about the way that the chest faces

    def __post_init__(self) -> None:
        times = dict.fromkeys(("novelty_decay_s", "novelty_recovery_s"), (0.01, np.inf))
        _check(self, times | {"novelty_floor": (0, 1), "gaze_fov_deg": (1, 360)})


@dataclass(frozen=True, kw_only=True)
class Turning:
    """Of an angle e to the target, head and torso take `head_share` · e / (e + `half_share_deg`).

    That pair, `head_time_s` and `head_lead_s` were fitted to the five people of Hooge et al. 2024.
    """

    solver: str = "weighted"
    spine_weight: float = 0.15
    neck_weight: float = 0.30
    head_weight: float = 0.55
    neck_limit: str = "hermite"
    neck_yaw_deg: float = 80.0  # Ferrario 2002
    neck_up_deg: float = 60.0
    neck_down_deg: float = 60.0
    torso_yaw_deg: float = 60.0
    torso_onset_deg: float = 45.0  # the torso takes what the head turns beyond this
    head_share: float = 0.814
    half_share_deg: float = 7.5
    head_smoothing: str = "spring"
    head_time_s: float = 0.106  # the spring's time constant
    slerp_deg_s: float = 180.0
    head_lag_s: float = 0.06  # after the eyes, to a surprise
    head_lead_s: float = 0.051  # before the eyes, to a predictable target
    torso_lag_s: float = 0.1  # after the head

    def __post_init__(self) -> None:
        ranges = {
            **dict.fromkeys(("neck_up_deg", "neck_down_deg"), (1.0, 85.0)),
            **dict.fromkeys(("head_share", "head_lag_s", "head_lead_s", "torso_lag_s"), (0, 1)),
            **{"neck_yaw_deg": (1, 110), "torso_yaw_deg": (0, 65), "head_weight": (0.01, np.inf)},
            **{"head_time_s": (0.005, 10), "slerp_deg_s": (1, np.inf)},
        }
        _check(self, ranges)


@dataclass(frozen=True, kw_only=True)
class Eyes:
    """The ranges are Lee et al.'s (2019). `per_eye` and `unclamped` are there for comparison."""

    binocular: str = "shared_focus"
    eye_limit: str = "hermite"
    eye_in_deg: float = 44.9
    eye_out_deg: float = 44.2
    eye_up_deg: float = 27.9
    eye_down_deg: float = 47.1
    nearest_focus_m: float = 0.07  # for eyes that are 63 mm apart, and else in proportion
    saccade_base_s: float = 0.017
    saccade_s_per_deg: float = 0.0026
    pursuit_deg_s: float = 90.0  # a faster target is lost, and caught by saccades
    vor_gain: float = 0.97
    microsaccades_per_s: float = 1.5
    microsaccade_deg: float = 0.5  # the largest
    blinks_per_min: float = 17.0

    def __post_init__(self) -> None:
        ranges = {
            **{f"eye_{way}_deg": (1.0, 70.0) for way in ("in", "out", "up", "down")},
            **{"nearest_focus_m": (0.01, 10), "saccade_base_s": (0.001, 1), "vor_gain": (0.5, 1)},
            **{"saccade_s_per_deg": (0, 0.1), "pursuit_deg_s": (1, np.inf)},
            **{"microsaccades_per_s": (0, 5), "microsaccade_deg": (0, 2)},
            "blinks_per_min": (0, 100),
        }
        _check(self, ranges)


def _short(name: str) -> str:
    return name if name == "saccade_s_per_deg" else name.replace("_deg", "_rad")


RECORD = np.dtype(
    [(_short(x.name), float) for kind in (Attention, Turning, Eyes) for x in fields(kind)]
)


def pack(attention: Attention, turning: Turning, eyes: Eyes) -> np.ndarray:
    """One record for compiled code: angles in radians, and a choice as its position."""
    values = []
    for settings, kind in ((attention, Attention), (turning, Turning), (eyes, Eyes)):
        if not isinstance(settings, kind):
            name = kind.__name__
            raise InputError(f"{name.lower()} must be a gaze.{name}, not {settings!r}.")
        for name, value in vars(settings).items():
            number = SETTING_CHOICES[name].index(value) if name in SETTING_CHOICES else value
            values.append(number if _short(name) == name else np.radians(number))
    return np.array([tuple(values)], RECORD)

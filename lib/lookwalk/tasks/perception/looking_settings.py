"""The settings of a virtual human's head movement and visual attention."""

from dataclasses import dataclass

from lookwalk.errors import require_range


@dataclass(frozen=True, kw_only=True)
class Looking:
    """How a virtual human looks about.

    Attributes
    ----------
    turn_lead_s
        How long before the trunk the head makes a turn.
    head_fov_horizontal_deg, head_fov_vertical_deg
        The whole width and height of the head's field of view, in which a sign is noticed.
    sign_slant_deg
        The largest angle from a sign's front at which it can be read.
    sign_look_s
        A sign that has been watched for this long draws the eyes no more.
    attending
        Whether handles, treads, signs and people draw the eyes at all.
    tread_priority, sign_priority, speaker_priority, listener_priority
        The priority of the next tread, of a legible sign, of the speaker's face, and for the
        speaker of a listener's face. The higher it is, the longer its target is watched.

    Notes
    -----
    The head leads a turn by 0.2-1 s in Grasso 1996 and 1998. The other defaults are assumptions.

    Examples
    --------
    >>> Looking(attending=False).turn_lead_s
    0.5
    """

    turn_lead_s: float = 0.5
    head_fov_horizontal_deg: float = 90.0
    head_fov_vertical_deg: float = 60.0
    sign_slant_deg: float = 60.0
    sign_look_s: float = 1.5
    attending: bool = True
    tread_priority: float = 2.0
    sign_priority: float = 0.5
    speaker_priority: float = 1.1
    listener_priority: float = 0.45

    def __post_init__(self) -> None:
        require_range("turn_lead_s", self.turn_lead_s, 0, 2)
        require_range("head_fov_horizontal_deg", self.head_fov_horizontal_deg, 1, 220)
        require_range("head_fov_vertical_deg", self.head_fov_vertical_deg, 1, 180)
        require_range("sign_slant_deg", self.sign_slant_deg, 1, 90)
        for name, value in vars(self).items():
            require_range(name, value, 0)

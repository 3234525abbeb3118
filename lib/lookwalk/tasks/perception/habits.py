"""How a virtual human looks about. Apart from the lead into turns, these are assumptions."""

from dataclasses import dataclass

from lookwalk.errors import require_range


@dataclass(frozen=True, kw_only=True)
class Looking:
    """A sign is noticed once it is in the head's view, and no more aslant than `sign_slant_deg`.

    The higher a priority, the longer its target is watched before it goes stale.
    """

    turn_lead_s: float = 0.5  # 0.2-1 s in Grasso 1996 and 1998
    head_fov_horizontal_deg: float = 90.0
    head_fov_vertical_deg: float = 60.0
    sign_slant_deg: float = 60.0
    sign_look_s: float = 1.5  # after this, a sign draws the eyes no more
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

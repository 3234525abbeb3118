"""An explorer for the user's own export."""

import re
import tempfile
import warnings
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import xarray as xr

from lookwalk import head
from lookwalk.errors import InputError, InputWarning
from lookwalk.head import SECONDS_PER
from lookwalk.views.explorers.explorer import CONTROL_STYLE, explore, menu, slider
from lookwalk.views.explorers.head_explorers import setting_sliders, show_states

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Files = tuple[tuple[str, bytes], ...]
INVITATION = (
    "Choose an export, or a gyroscope file with its accelerometer file; until then, this is an "
    "example. Jupyter takes 100 MB under make lab or Binder, and otherwise 10 MB. If nothing "
    "happens, the file was too large: reload the page and run this cell again.\n"
)


def explore_upload(
    cleaning: head.Cleaning | None = None, segmentation: head.Segmentation | None = None
) -> None:
    """Upload an export and see it segmented, by thresholds taken from itself."""
    import ipywidgets

    starts = (
        replace(cleaning or head.Cleaning(), travel_actions=()),
        segmentation or head.Segmentation(),
    )
    example = head.resample(
        head.synthesize_recordings(participants=1, sessions=1, actions=["standing"])
    )
    read = lru_cache(maxsize=1)(read_upload)
    typed = {"continuous_update": False, **CONTROL_STYLE}
    hints = {
        "device": ipywidgets.Text(placeholder="if the file holds several", **typed),
        "imu_columns": ipywidgets.Text(placeholder="as in time:Clock,yaw:Heading", **typed),
        "imu_time_unit": menu(["", *SECONDS_PER]),
        "imu_rate_hz": ipywidgets.FloatText(0, **typed),
        "imu_angle_unit": menu(["", "deg", "rad"]),
        "imu_gyro_unit": menu(["", "deg/s", "rad/s"]),
        "imu_yaw_positive": menu(["", "left", "right"]),
    }

    def draw(upload: Any, from_pct: float, **values: Any) -> tuple["Figure", str]:
        given = {name: values.pop(name) for name in hints}
        given["imu_columns"] = tuple(filter(None, given["imu_columns"].split(",")))
        files = tuple((each["name"], bytes(each["content"])) for each in upload)
        cohort, about = read(files, head.Hints(**given)) if files else (example, INVITATION)
        from_s = from_pct / 100 * float(cohort["time"].max())
        figure, caption = show_states(cohort, 0, from_s, *starts, values)
        return figure, about + caption

    upload = ipywidgets.FileUpload(
        multiple=True, description="Your export", layout={"width": "425px"}
    )
    explore(
        draw,
        {"upload": upload, **hints, "from_pct": slider(0, 0, 100, 1)} | setting_sliders(*starts),
    )


def read_upload(files: Files, hints: head.Hints) -> tuple[xr.Dataset, str]:
    """A cohort of the uploaded recording, and a sentence on how it was read."""
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        folder = Path(scratch, "you", "upload")
        folder.mkdir(parents=True)
        for name, content in files:
            # The browser chooses the name, so it is not trusted as a path.
            (folder / (re.sub(r"[^\w. -]", "_", name).strip(". ") or "export")).write_bytes(content)
        try:
            recordings, table = head.read_recordings(scratch, hints=hints)
        except InputError as error:
            faults = [line.strip() for line in str(error).splitlines() if line.startswith("  ")]
            message = "\n".join(faults) or "That file is not a table."
            raise InputError(message.replace("you/upload/", "")) from None
    row = table[table["file"] == recordings[0].file].iloc[0]
    notes = [row["notes"], *(str(each.message) for each in caught if each.category is InputWarning)]
    timing = f"{row['duration_s']:.0f} s at {row['rate_hz']:.1f} Hz"
    about = f"{row['file']}: {timing}, from {row['source']}. {' '.join(filter(None, notes))}"
    return head.resample(recordings[:1]), about.replace("you/upload/", "") + "\n"

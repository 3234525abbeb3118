"""An explorer that reads and segments a head tracker's export, which the user uploads."""

import re
import tempfile
import warnings
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import xarray as xr

from lookwalk import head
from lookwalk.errors import InputError, InputWarning
from lookwalk.head import FRAMES, SECONDS_PER
from lookwalk.views.explorers.recording_controls import apply_sliders, setting_sliders
from lookwalk.views.explorers.recording_explorers import states_view
from lookwalk.views.explorers.widgets import CONTROL_STYLE, explore, menu, slider

if TYPE_CHECKING:
    from ipywidgets import Widget
    from matplotlib.figure import Figure

INSTRUCTIONS = (
    "Choose an export, or a gyroscope file with its accelerometer file; until then, this is an "
    "example. Jupyter takes 100 MB under make lab or Binder, and otherwise 10 MB. If nothing "
    "happens, the file was too large: reload the page and run this cell again.\n"
)
# The reader wants <participant>/<action>/<file>. The user is not shown these two folders.
UPLOAD_FOLDER = "you/upload/"
UNSAFE_IN_FILE_NAME = re.compile(r"[^\w. -]")


class UploadedFile(NamedTuple):
    """A file from the browser.

    Attributes
    ----------
    name
        The name that the browser gave, which is not trusted as a path.
    content
        Its bytes.
    """

    name: str
    content: bytes


def explore_upload(
    cleaning: head.Cleaning | None = None, segmentation: head.Segmentation | None = None
) -> None:
    """Let the user upload an export, and show it segmented by thresholds fitted to it alone.

    Until a file is chosen, a synthetic recording is shown. An upload is read and then deleted.

    Parameters
    ----------
    cleaning, segmentation
        The settings that the sliders start from. `travel_actions` is ignored.
    """
    import ipywidgets

    cleaning = replace(cleaning or head.Cleaning(), travel_actions=())
    segmentation = segmentation or head.Segmentation()
    example_recordings = head.synthesize_recordings(
        participants=1, sessions=1, actions=["standing"]
    )
    example = head.resample(example_recordings)
    cached_read = lru_cache(maxsize=1)(read_upload)  # so that moving a slider reads nothing
    hint_controls = _hint_controls()

    def draw(upload: Any, from_pct: float, **values: Any) -> tuple["Figure", str]:
        hints = {name: values.pop(name) for name in hint_controls}
        hints["imu_columns"] = tuple(filter(None, hints["imu_columns"].split(",")))
        files = tuple(UploadedFile(file["name"], bytes(file["content"])) for file in upload)
        if files:
            cohort, introduction = cached_read(files, head.Hints(**hints))
        else:
            cohort, introduction = example, INSTRUCTIONS
        figure, caption = states_view(
            cohort,
            recording=0,
            from_s=from_pct / 100 * float(cohort["time"].max()),
            cleaning=apply_sliders(cleaning, values),
            segmentation=apply_sliders(segmentation, values),
        )
        return figure, introduction + caption

    controls = {
        "upload": ipywidgets.FileUpload(
            multiple=True, description="Your export", layout=CONTROL_STYLE["layout"]
        ),
        **hint_controls,
        "from_pct": slider(0, low=0, high=100, step=1),
        **setting_sliders(cleaning, segmentation),
    }
    explore(draw, controls)


def _hint_controls() -> dict[str, "Widget"]:
    """A control for each field of `head.Hints` that settles an ambiguous file."""
    import ipywidgets

    on_enter = {"continuous_update": False, **CONTROL_STYLE}
    return {
        "device": ipywidgets.Text(placeholder="if the file holds several", **on_enter),
        "imu_columns": ipywidgets.Text(placeholder="as in time:Clock,yaw:Heading", **on_enter),
        "imu_time_unit": menu(["", *SECONDS_PER]),
        "imu_rate_hz": ipywidgets.FloatText(0, **on_enter),
        "imu_angle_unit": menu(["", "deg", "rad"]),
        "imu_gyro_unit": menu(["", "deg/s", "rad/s"]),
        "imu_yaw_positive": menu(["", "left", "right"]),
        "imu_frame": menu(["", *FRAMES]),
        "imu_sheet": ipywidgets.Text(placeholder="if several hold recordings", **on_enter),
    }


def read_upload(files: tuple[UploadedFile, ...], hints: head.Hints) -> tuple[xr.Dataset, str]:
    """Read uploaded files as one recording.

    Parameters
    ----------
    files
        An export, or a gyroscope's file with its accelerometer's.
    hints
        What the files themselves leave open.

    Returns
    -------
    cohort
        The first recording among them, resampled.
    description
        A line on how it was read, with the reader's warnings.

    Raises
    ------
    InputError
        If a file cannot be read. The message names it as it was uploaded.
    """
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        _save_files(files, Path(scratch, UPLOAD_FOLDER))
        try:
            recordings, file_table = head.read_recordings(scratch, hints=hints)
        except head.UnreadableFilesError as error:
            raise InputError("\n".join(error.problems).replace(UPLOAD_FOLDER, "")) from None
        except InputError as error:
            raise InputError(str(error).replace(scratch, "The upload")) from None
    facts = file_table[file_table["file"] == recordings[0].file].iloc[0]
    warned = [str(warning.message) for warning in caught if warning.category is InputWarning]
    notes = " ".join(filter(None, [facts["notes"], *warned]))
    description = (
        f"{facts['file']}: {facts['duration_s']:.0f} s at {facts['rate_hz']:.1f} Hz, "
        f"from {facts['source']}. {notes}\n"
    )
    return head.resample(recordings[:1]), description.replace(UPLOAD_FOLDER, "")


def _save_files(files: tuple[UploadedFile, ...], folder: Path) -> None:
    """Write the files into a new folder, under names that cannot lead out of it."""
    folder.mkdir(parents=True)
    for name, content in files:
        safe_name = UNSAFE_IN_FILE_NAME.sub("_", name).strip(". ") or "export"
        (folder / safe_name).write_bytes(content)

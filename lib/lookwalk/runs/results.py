"""The files of a step: tables as CSV, datasets as netCDF, figures as PNG and SVG."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lookwalk._io import FORMAT_VERSIONS, check_format
from lookwalk.errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr
    from matplotlib.figure import Figure

# A spreadsheet runs a cell that starts like this as a formula; an apostrophe keeps it text.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
WHOLE_TABLE_ROWS = 48
PREVIEW_ROWS = 6


def require_plain_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w-]*", name):
        raise InputError(f"A result's name may hold only letters, digits, _ and -, not {name!r}.")


def write_table(
    table: "pd.DataFrame", path: Path, *, preview_rows: int | None = None
) -> dict[str, Any]:
    """Save the table, and give what is needed to show it and to read it back."""
    if any(table.index.names):
        table = table.reset_index()
    table = table.rename(columns=str)
    text = [name for name in table if any(isinstance(cell, str) for cell in table[name])]
    safe = table.assign(**{name: table[name].astype(object).map(as_text) for name in text})
    safe.rename(columns=as_text).to_csv(path, index=False, lineterminator="\n")
    if preview_rows is None:
        preview_rows = len(table) if len(table) <= WHOLE_TABLE_ROWS else PREVIEW_ROWS
    shown = table.head(preview_rows)
    cells = shown.astype(object).where(shown.notna(), "").to_numpy()
    return {
        "columns": list(table.columns),
        "text_columns": text,
        "rows": len(table),
        "preview": [[_shown(cell) for cell in row] for row in cells],
    }


def read_table(path: Path, text_columns: list[str]) -> "pd.DataFrame":
    """A saved table, in which a participant called 007 or NA is still that."""
    import pandas as pd

    texts = dict.fromkeys(map(as_text, text_columns), str)
    table = pd.read_csv(path, dtype=texts, keep_default_na=False, na_values="")
    for name in table.columns.intersection(list(texts)):
        table[name] = table[name].fillna("").map(_from_text)
    return table.rename(columns=_from_text)


def guess_text_columns(path: Path) -> list[str]:
    """For a CSV that a notebook wrote itself: words are text, and so is a number like 007."""
    import pandas as pd

    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    number = r"|-?(?:0|[1-9]\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?|nan|-?inf|True|False"
    return [_from_text(name) for name in table if not table[name].str.fullmatch(number).all()]


def as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _shown(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    return f"{cell:.0f}" if abs(cell) >= 1000 else f"{cell:.3g}"


def write_dataset(dataset: "xr.Dataset", path: Path) -> None:
    saved = dataset.copy().drop_encoding().assign_attrs(format_version=FORMAT_VERSIONS["netcdf"])
    for name, variable in saved.variables.items():
        if variable.dtype.kind == "f" and "units" not in variable.attrs:
            raise InputError(f"{path.name}: the variable {name} needs a units attribute.")
        variable.attrs = {"units": "1"} | variable.attrs
        if variable.dtype.kind in "fiu" and variable.size > 1000:
            variable.encoding = {"zlib": True, "complevel": 1}
    # Through memory, because netCDF's own file handling fails on non-ASCII paths on Windows.
    path.write_bytes(saved.to_netcdf(engine="netcdf4"))


def read_dataset(path: Path) -> "xr.Dataset":
    import xarray as xr

    dataset = xr.load_dataset(path.read_bytes(), engine="netcdf4", decode_timedelta=False)
    check_format("netcdf", dataset.attrs.get("format_version"), path)
    names = [name for name, variable in dataset.coords.items() if variable.dtype.kind == "U"]
    return dataset.assign_coords({name: dataset[name].variable.astype(object) for name in names})


def write_figure(figure: "Figure", path: Path, origin: str) -> None:
    """Save as PNG and SVG, with nothing in either that differs between identical runs."""
    import matplotlib

    if origin:
        # On the figure itself, so that it stays labelled when pasted elsewhere.
        figure.supxlabel(f"from {origin} data", x=0.995, ha="right", size=8, color="0.45")
    figure.savefig(f"{path}.png", dpi=120, metadata={"Software": None})
    # The first save settled the layout.
    figure.set_layout_engine("none")
    with matplotlib.rc_context({"svg.hashsalt": "lookwalk", "svg.fonttype": "none"}):
        figure.savefig(f"{path}.svg", metadata={"Date": None, "Creator": None})

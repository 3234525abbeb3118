"""Join a sweep's points into one tidy table for each result, with figures and a report."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lookwalk._io import write_atomically
from lookwalk.errors import warn
from lookwalk.runs import results
from lookwalk.runs.fingerprints import hash_files, hash_path
from lookwalk.runs.folders import DONE
from lookwalk.runs.grids import as_cell
from lookwalk.runs.pages import render
from lookwalk.runs.report import embedded
from lookwalk.runs.step import read_contents

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

# Takes a tidy table and its swept columns. Gives None if no figure would say anything.
DrawSweep = Callable[["pd.DataFrame", list[str]], "Figure | None"]
Record = dict[str, Any]


def gather(sweep: Path, manifest: Record, draw: DrawSweep) -> None:
    import pandas as pd

    points, records = manifest["points"], manifest["steps"]
    table = pd.DataFrame(
        _swept_cells(point, ["status", "error"])
        | {"status": point["status"], "error": point.get("error", "")}
        for point in points
    )
    results.write_table(table, sweep / "points.csv")
    manifest["results"] = {"points.csv": hash_path(sweep / "points.csv")}
    sections = []
    for step in points[0]["steps"]:
        done = [point for point in points if records[point["steps"][step]]["status"] in DONE]
        if done:
            sections.append(_gather_step(sweep, step, done, records, draw))
            manifest["results"] |= {
                f"{step}/{name}": x for name, x in hash_files(sweep / step).items()
            }
    page = render("sweep.html", run=sweep.name, manifest=manifest, steps=sections)
    write_atomically(sweep / "report.html", page)


def _swept_cells(point: Record, taken: list[str]) -> dict[str, Any]:
    """A parameter gives way to a result's own column of the same name."""
    return {
        f"swept_{name}" if name in taken else name: as_cell(value)
        for name, value in point["values"].items()
    }


def _gather_step(
    sweep: Path, step: str, points: list[Record], records: dict[str, Record], draw: DrawSweep
) -> Record:
    folders = dict.fromkeys(point["steps"][step] for point in points)
    contents = {folder: read_contents(sweep / folder) for folder in folders}
    items = [item for each in contents.values() for item in each["items"]]
    origins = sorted({each["origin"] for each in contents.values()} - {""})
    names = dict.fromkeys(item["name"] for item in items if item["kind"] == "table")
    files = (file for folder in folders for file in records[folder]["results"])
    names |= dict.fromkeys(file[:-4] for file in files if file.endswith(".csv") and "/" not in file)
    (sweep / step).mkdir()
    entries = []
    for name in names:
        saved = [item for item in items if (item["kind"], item["name"]) == ("table", name)]
        try:
            tidy, swept = _tidy(sweep, step, name, points, saved)
            about = results.write_table(tidy, sweep / step / f"{name}.csv", preview_rows=0)
            caption = saved[0]["caption"] if saved else ""
            entries.append({"kind": "table", "name": name, "caption": caption, **about})
            if figure := draw(tidy, swept):
                results.write_figure(figure, sweep / step / name, " and ".join(origins))
                caption = f"{name}.csv: a dot a point, and lines through their means."
                entries.append({"kind": "figure", "name": name, "caption": caption})
        except Exception as error:  # one odd table must not cost the others, or the report
            problem = f"{step}/{name}.csv could not be joined or drawn ({error}): see steps/."
            warn(problem)
            entries.append({"kind": "warning", "name": problem})
    warnings = {item["name"]: item for item in items if item["kind"] == "warning"}
    return {
        "step": step,
        "title": records[next(iter(folders))]["title"],
        "origins": origins,
        "credit": " ".join(dict.fromkeys(each["credit"] for each in contents.values())),
        "entries": embedded(sweep / step, [*warnings.values(), *entries]),
    }


def _tidy(
    sweep: Path, step: str, name: str, points: list[Record], saved: list[Record]
) -> tuple["pd.DataFrame", list[str]]:
    """Every point's table, one below another, after columns for the swept parameters."""
    import pandas as pd

    paths = [sweep / point["steps"][step] / f"{name}.csv" for point in points]
    present = [path for path in dict.fromkeys(paths) if path.exists() and path.read_bytes().strip()]
    texts = [item["text_columns"] for item in saved] or map(results.guess_text_columns, present)
    text_columns = list(dict.fromkeys(column for each in texts for column in each))
    tables = {path: results.read_table(path, text_columns) for path in present}
    own = list(dict.fromkeys(column for path in paths if path in tables for column in tables[path]))
    swept = list(_swept_cells(points[0], own))
    parts = [
        tables[path].assign(**_swept_cells(point, own))
        for point, path in zip(points, paths, strict=True)
        if path in tables
    ]
    joined = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    return joined.reindex(columns=swept + own), swept

"""The one page that tells a run's results, and opens offline."""

import base64
from pathlib import Path
from typing import Any

from lookwalk.formats import write_atomically
from lookwalk.runs.pages import render
from lookwalk.runs.step import read_contents


def write_report(run: Path, manifest: dict[str, Any]) -> None:
    steps = [record | section(run, name) for name, record in sorted(manifest["steps"].items())]
    page = render("report.html", run=run.name, manifest=manifest, steps=steps)
    write_atomically(run / "report.html", page)


def section(run: Path, folder: str) -> dict[str, Any]:
    """A step's contents, with its figures inside, so that the page can be sent on its own."""
    contents = read_contents(run / folder)
    for item in contents["items"]:
        if item["kind"] == "figure":
            picture = (run / folder / f"{item['name']}.png").read_bytes()
            item["picture"] = base64.b64encode(picture).decode()
    return {
        "folder": folder,
        "origin": contents["origin"],
        "credit": contents["credit"],
        "entries": contents["items"],
    }

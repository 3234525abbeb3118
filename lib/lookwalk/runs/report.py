"""The one page that tells a run's results, and opens offline."""

import base64
from pathlib import Path
from typing import Any

from lookwalk._io import write_atomically
from lookwalk.runs.pages import render
from lookwalk.runs.step import read_contents


def write_report(run: Path, manifest: dict[str, Any]) -> None:
    steps = [record | section(run, name) for name, record in sorted(manifest["steps"].items())]
    page = render("report.html", run=run.name, manifest=manifest, steps=steps)
    write_atomically(run / "report.html", page)


def section(run: Path, folder: str) -> dict[str, Any]:
    contents = read_contents(run / folder)
    return contents | {"folder": folder, "entries": embedded(run / folder, contents["items"])}


def embedded(folder: Path, items: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The items with their figures inside, so that the page can be sent on its own."""
    return [item | _content(folder, item) for item in items]


def _content(folder: Path, item: dict[str, Any]) -> dict[str, str]:
    if item["kind"] == "figure":
        return {"picture": base64.b64encode((folder / f"{item['name']}.png").read_bytes()).decode()}
    if item["kind"] == "page":
        return {"page": (folder / f"{item['name']}.html").read_text(encoding="utf-8")}
    return {}

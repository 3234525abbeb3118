"""The one page that tells a run's results, and opens offline."""

import base64
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lookwalk._io import write_atomically
from lookwalk.runs.storage.result_files import Item, read_contents
from lookwalk.runs.storage.run_folder import REPORT_FILE, Manifest

if TYPE_CHECKING:
    import jinja2

TEMPLATES = Path(__file__).with_name("templates")


def write_report(run: Path, manifest: Manifest) -> None:
    """Write a run's `report.html`.

    Parameters
    ----------
    run
        The run's folder.
    manifest
        Its manifest, with every step in it.
    """
    sections = []
    for folder, record in sorted(manifest["steps"].items()):
        contents = read_contents(run / folder)
        entries = embed_files(run / folder, contents["items"])
        sections.append(record | contents | {"folder": folder, "entries": entries})
    page = render_template("report.html", run=run.name, manifest=manifest, steps=sections)
    write_atomically(run / REPORT_FILE, page)


def embed_files(folder: Path, items: list[Item]) -> list[Item]:
    """Put figures and pages inside their items, so that the report can be sent on its own.

    Parameters
    ----------
    folder
        Where the files are.
    items
        A step's items.

    Returns
    -------
    list of dict
        The items, with a base64 `picture` in each figure and the HTML `page` in each page.
    """
    return [item | _file_content(folder, item) for item in items]


def render_template(template: str, **values: Any) -> str:
    """Fill an HTML template, escaping everything, since names come from users' files.

    Parameters
    ----------
    template
        A file's name in `templates/`.
    **values
        The template's variables.

    Returns
    -------
    str
        HTML.
    """
    return _jinja_environment().get_template(template).render(**values)


def _file_content(folder: Path, item: Item) -> dict[str, str]:
    """What the report embeds for one item."""
    if item["kind"] == "figure":
        png = (folder / f"{item['name']}.png").read_bytes()
        return {"picture": base64.b64encode(png).decode()}
    if item["kind"] == "page":
        return {"page": (folder / f"{item['name']}.html").read_text(encoding="utf-8")}
    return {}


@cache
def _jinja_environment() -> "jinja2.Environment":
    """The templates, loaded once."""
    import jinja2

    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )

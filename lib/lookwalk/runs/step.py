"""What a notebook uses to read its upstream steps' results and to write its own."""

import dataclasses
import html
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from lookwalk._io import read_json, write_json
from lookwalk.errors import InputError, require_choice, valid_choices
from lookwalk.runs import results
from lookwalk.runs.pages import render

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr
    from matplotlib.figure import Figure

CONTENTS = "step.json"
ORIGINS = ("measured", "synthetic", "published")
Settings = TypeVar("Settings")


def read_contents(folder: Path) -> dict[str, Any]:
    """A step's label, findings, warnings, tables and figures, in the order it gave them."""
    path = folder / CONTENTS
    return read_json(path) if path.exists() else {"origin": "", "credit": "", "items": []}


class Step:
    """One notebook's place in a run, from `begin`. What it saves is shown, and is in the report."""

    def __init__(self, folder: Path, upstream: list[Path], parameters: dict[str, Any]) -> None:
        self.folder = folder
        self._upstream = upstream
        self._parameters = parameters
        self._contents: dict[str, Any] = {"origin": "", "credit": "", "items": []}
        labelled = [each for each in map(read_contents, upstream) if each["origin"]]
        if labelled:
            # A page is no more real than the least real of its inputs.
            source = max(labelled, key=lambda each: each["origin"] == "synthetic")
            self.label(source["origin"], credit=source["credit"])

    @property
    def origin(self) -> str:
        return self._contents["origin"]

    def label(self, origin: str, *, credit: str = "") -> None:
        """Say if the inputs are measured, synthetic or published. Later steps inherit it."""
        require_choice("origin", origin, ORIGINS)
        self._contents |= {"origin": origin, "credit": credit}
        write_json(self.folder / CONTENTS, self._contents)
        _show(f"<p><b>{origin.capitalize()} data.</b> {html.escape(credit)}</p>")

    def settings(self, kind: type[Settings], **changes: Any) -> Settings:
        """A settings dataclass, filled by name from this step's and upstream steps' parameters."""
        for name in changes:
            require_choice("The parameter", name, self._parameters)
        values = self._parameters | changes
        names = [field.name for field in dataclasses.fields(kind)]  # type: ignore[arg-type]
        return kind(**{name: values[name] for name in names if name in values})

    def parameter(self, name: str) -> Any:
        """The value of a parameter of this step or of an upstream one."""
        require_choice("The parameter", name, self._parameters)
        return self._parameters[name]

    def finding(self, text: str, *, headline: bool = False) -> None:
        """State a result in a sentence. Headlines open the report, and NaN reads "undefined"."""
        text = re.sub(r"\bnan\b%?", "undefined", text)
        self._add({"kind": "finding", "name": text, "headline": headline})

    def warn(self, text: str) -> None:
        """Tell the user of a doubt about the input: here, on the command line and in the report."""
        self._add({"kind": "warning", "name": text})

    def save_table(self, name: str, table: "pd.DataFrame", caption: str) -> None:
        results.require_plain_name(name)
        about = results.write_table(table, self.folder / f"{name}.csv")
        self._add({"kind": "table", "name": name, "caption": caption, **about})

    def save_figure(self, name: str, figure: "Figure", caption: str, *, origin: str = "") -> None:
        """Give `origin` only if the figure's data is of another kind than the step's."""
        from IPython.display import Image, display

        results.require_plain_name(name)
        results.write_figure(figure, self.folder / name, origin or self.origin)
        display(Image((self.folder / f"{name}.png").read_bytes(), format="png", alt=caption))
        self._add({"kind": "figure", "name": name, "caption": caption})
        if figure.canvas.manager:
            from matplotlib import pyplot

            pyplot.close(figure)

    def save_page(self, name: str, page: str, caption: str) -> None:
        """Keep and show HTML that stands on its own, such as a playback."""
        results.require_plain_name(name)
        (self.folder / f"{name}.html").write_text(page, encoding="utf-8", newline="\n")
        self._add({"kind": "page", "name": name, "caption": caption}, page=page)

    def offer_file(self, name: str, caption: str) -> None:
        """Link to a file that was written into this step's folder."""
        self._add({"kind": "file", "name": name, "caption": caption})

    def save_dataset(self, name: str, dataset: "xr.Dataset") -> None:
        results.require_plain_name(name)
        results.write_dataset(dataset, self.folder / f"{name}.nc")

    def find(self, file: str) -> Path:
        """The path of a file that an upstream step wrote."""
        for folder in reversed(self._upstream):
            if (folder / file).is_file():
                return folder / file
        names = [path.name for folder in self._upstream for path in sorted(folder.iterdir())]
        data = [name for name in names if name.endswith((".csv", ".nc", ".json"))]
        raise InputError(f"No upstream step wrote {file}. {valid_choices(file, data)}")

    def load_table(self, name: str) -> "pd.DataFrame":
        path = self.find(f"{name}.csv")
        items = read_contents(path.parent)["items"]
        saved = [item for item in items if (item["kind"], item["name"]) == ("table", name)]
        return results.read_table(path, saved[0]["text_columns"] if saved else [])

    def load_dataset(self, name: str) -> "xr.Dataset":
        return results.read_dataset(self.find(f"{name}.nc"))

    def _add(self, item: dict[str, Any], **content: str) -> None:
        """Running a cell again replaces what it gave before."""
        items = self._contents["items"]
        items[:] = [
            old for old in items if (old["kind"], old["name"]) != (item["kind"], item["name"])
        ]
        items.append(item)
        write_json(self.folder / CONTENTS, self._contents)
        _show(render("item.html", item=item | content))


def _show(markup: str) -> None:
    from IPython.display import HTML, display

    display(HTML(markup))

"""Ready the notebooks for a commit: clear outputs, record defaults, and list the parameters."""

from pathlib import Path

import nbformat

from lookwalk._core.bundled import bundled
from lookwalk.runs.configuration.notebooks import Notebook, load_notebooks
from lookwalk.runs.configuration.parameters import SHARED_PARAMETERS, parse_cell
from lookwalk.runs.configuration.unused_parameters import describe_condition


def tidy(path: Path) -> None:
    """Keep only a notebook's sources, its tags and lookwalk's own metadata."""
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
        "lookwalk": notebook.metadata.get("lookwalk", {}),
    }
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata.tags} if cell.metadata.get("tags") else {}
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if "parameters" in cell.metadata.get("tags", []):
            declared = parse_cell(cell.source, str(path))
            defaults = {name: parameter.value for name, parameter in declared.items()}
            notebook.metadata["lookwalk"]["defaults"] = defaults
    nbformat.write(notebook, path)


def parameter_table(notebook: Notebook) -> list[str]:
    """The lines of one notebook's section in docs/parameters.md; none if it has no parameters."""
    rows = []
    for name, parameter in notebook.declared.items():
        if name not in SHARED_PARAMETERS:
            is_list = isinstance(parameter.value, list)
            default = ", ".join(map(str, parameter.value)) if is_list else parameter.value
            rows.append(f"| `{name}` | {parameter.type} | {default} | {parameter.help} |")
    for dependence in notebook.dependences:
        names = ", ".join(f"`{name}`" for name in dependence.names)
        conditions = [describe_condition(f"`{name}`", to) for name, to in dependence.when.items()]
        otherwise = "an error" if dependence.refuse else "a warning"
        rows.append(f"\nUsed only if {' and '.join(conditions)}, else {otherwise}: {names}.")
    heading = [f"## {notebook.title}\n", "| Name | Type | Default | Meaning |", "|---|---|---|---|"]
    return [*heading, *rows, ""] if rows else []


for notebook_path in sorted(bundled("notebooks").glob("*.ipynb")):
    tidy(notebook_path)

page = bundled("docs", "parameters.md")
introduction = page.read_text(encoding="utf-8").partition("\n## ")[0]
notebooks = load_notebooks(bundled("notebooks")).values()
tables = [line for notebook in notebooks for line in parameter_table(notebook)]
page.write_text("\n".join([introduction, *tables]), encoding="utf-8", newline="\n")

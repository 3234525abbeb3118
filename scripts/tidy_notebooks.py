"""Ready the notebooks for a commit: clear outputs, record defaults, and list the parameters."""

import nbformat

from lookwalk._core.bundled import bundled
from lookwalk.runs.configuration.notebooks import load_notebooks
from lookwalk.runs.configuration.parameters import SHARED_PARAMETERS, parse_cell

for path in sorted(bundled("notebooks").glob("*.ipynb")):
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

page = bundled("docs", "parameters.md")
lines = [page.read_text(encoding="utf-8").partition("\n## ")[0]]
for step in load_notebooks(bundled("notebooks")).values():
    if own := [each for each in step.declared.values() if each.name not in SHARED_PARAMETERS]:
        lines += [f"## {step.title}\n", "| Name | Type | Default | Meaning |", "|---|---|---|---|"]
        for each in own:
            default = (
                ", ".join(map(str, each.value)) if isinstance(each.value, list) else each.value
            )
            lines.append(f"| `{each.name}` | {each.type} | {default} | {each.help} |")
        lines.append("")
page.write_text("\n".join(lines), encoding="utf-8", newline="\n")

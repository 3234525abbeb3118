"""Ready the notebooks for a commit: no outputs, and their parameters recorded as the defaults."""

import nbformat

from lookwalk.bundled import bundled
from lookwalk.runs.parameters import parse_cell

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

"""Rules for the notebooks as they are committed."""

import ast
import importlib
from dataclasses import fields

import nbformat
import papermill
import pytest

from lookwalk import head, tasks
from lookwalk.runs.configuration.notebooks import load_notebooks
from lookwalk.runs.configuration.run_config import configure_run, read_request
from support import ROOT

PATHS = sorted((ROOT / "notebooks").glob("*.ipynb"))
STEPS = load_notebooks(ROOT / "notebooks")
each_notebook = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


@each_notebook
def test_no_outputs_and_short_cells(path):
    for cell in code_cells(path):
        assert not cell.outputs, "run make notebooks"
        assert len(cell.source.splitlines()) <= 30 or "parameters" in cell.metadata.get("tags", [])


@each_notebook
def test_only_public_names_are_used(path):
    nodes = [node for cell in code_cells(path) for node in ast.walk(ast.parse(cell.source))]
    modules = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            assert not any(alias.name.startswith("lookwalk") for alias in node.names)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("lookwalk"):
            assert node.module == "lookwalk"
            for alias in node.names:
                if alias.name not in importlib.import_module("lookwalk").__all__:
                    modules[alias.name] = importlib.import_module(f"lookwalk.{alias.name}")
    assert modules
    for node in (node for node in nodes if isinstance(node, ast.Attribute)):
        assert not node.attr.startswith("_")
        if isinstance(node.value, ast.Name) and node.value.id in modules:
            assert node.attr in modules[node.value.id].__all__


@pytest.mark.parametrize("name", STEPS)
def test_parameters_are_recorded_explained_and_visible_to_papermill(name):
    notebook = STEPS[name]
    assert notebook.committed_defaults == {
        key: each.value for key, each in notebook.declared.items()
    }, "run make notebooks"
    assert all(each.help for each in notebook.declared.values())
    assert list(papermill.inspect_notebook(str(notebook.path))) == list(notebook.declared)
    opening = nbformat.read(notebook.path, 4).cells[0].source
    assert all(part in opening for part in ("?**", "**Reads**", "**Writes**"))


@pytest.mark.parametrize(
    "kind",
    [
        head.Hints,
        head.Cleaning,
        head.Segmentation,
        head.Simulation,
        head.Rules,
        head.Surroundings,
        tasks.Looking,
    ],
)
def test_the_library_and_the_notebooks_have_the_same_defaults(kind):
    defaults = configure_run(read_request("demo")).parameters
    for field in fields(kind):
        assert defaults[field.name] == (
            list(field.default) if isinstance(field.default, tuple) else field.default
        )

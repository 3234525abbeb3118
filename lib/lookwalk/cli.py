"""The command line."""

import json
import sys
import warnings
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from lookwalk import __version__, runs
from lookwalk.errors import InputError, InputWarning, LookwalkError, listing, require_choice
from lookwalk.runs import sweeps, verification
from lookwalk.runs.differences import Difference, compare_runs
from lookwalk.runs.folders import find_run
from lookwalk.runs.grids import describe_values, read_axes
from lookwalk.runs.parameters import Parameter, convert
from lookwalk.runs.plans import read_request
from lookwalk.runs.projects import start_project

Pairs = tuple[tuple[str, str], ...]
parameter_option = click.option(
    "-p",
    "parameters",
    nargs=2,
    multiple=True,
    metavar="NAME VALUE",
    help="Set a parameter. Give a list as a,b.",
)


jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Notebooks to run at once."
)


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    decorators = [
        click.argument("study", default="demo"),
        click.option(
            "--only",
            default="",
            metavar="STEPS",
            help="As in 01-04,09. Their upstream steps run too.",
        ),
        parameter_option,
        click.option("--out", metavar="DIR", help="Where run folders go.  [default: outputs]"),
        jobs_option,
        click.option("--force", is_flag=True, help="Reuse nothing from earlier runs."),
    ]
    for decorator in reversed(decorators):
        command = decorator(command)
    return command


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def lookwalk() -> None:
    """Virtual humans that are checked against measured people."""


@lookwalk.command()
@run_options
def run(study: str, parameters: Pairs, **options: Any) -> None:
    """Run the notebooks into a new run folder, and print its path.

    STUDY is demo (synthetic, offline), public (real data, downloaded once), smoke (tiny) or a YAML
    file of parameters.
    """
    folder = runs.run(study, parameters=dict(parameters), **options)
    _announce(folder)


@lookwalk.command()
@run_options
@click.option(
    "--grid", multiple=True, metavar="NAME=V1,V2", help="A parameter to sweep, and its values."
)
@click.option(
    "--scheduler", default="", metavar="ADDRESS", help="Run on this dask.distributed cluster."
)
def sweep(
    study: str, only: str, parameters: Pairs, out: str | None, grid: tuple[str, ...], **options: Any
) -> None:
    """Run every combination of the grid, and gather one tidy table for each result.

    The same command resumes a sweep that was stopped. A study file can hold a grid too.
    """
    from lookwalk.views import draw_sweep

    request = read_request(study, only, dict(parameters), out)
    folder, failed = sweeps.sweep(request, read_axes(request, grid), draw_sweep, **options)
    for error in dict.fromkeys(point["error"] for point in failed):
        where = (describe_values(point["values"]) for point in failed if point["error"] == error)
        click.echo(f"Failed at {listing(where, most=4)} in {error}", err=True)
    _announce(folder)
    if failed:
        sys.exit(2 if all(point["bad_input"] for point in failed) else 1)


@lookwalk.command()
@click.argument("folders", nargs=2, metavar="RUN RUN", type=click.Path(path_type=Path))
def compare(folders: tuple[Path, Path]) -> None:
    """Show which parameters, software, inputs and results differ between two runs."""
    differences = compare_runs(*map(find_run, folders))
    _print_differences(differences)
    if not differences:
        click.echo("The runs do not differ.")
    elif not any(each.kind in ("input", "result") for each in differences):
        click.echo("Their inputs and results are the same.")


@lookwalk.command()
@click.argument("folder", metavar="RUN", type=click.Path(path_type=Path))
@jobs_option
def verify(folder: Path, jobs: int | None) -> None:
    """Run it again from its manifest, reusing nothing. Exit 1 if an input or result differs."""
    from lookwalk.views import draw_sweep

    differences = verification.verify(find_run(folder), draw_sweep, jobs)
    _print_differences(differences)
    if any(difference.kind in verification.DECISIVE for difference in differences):
        click.echo("Not verified.")
        sys.exit(1)
    click.echo("Verified: the same inputs gave the same results.")


@lookwalk.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Write editable notebooks and a study file to DIR."""
    start_project(folder)
    click.echo(
        f"Wrote notebooks/ and study.yaml. In {folder}, these now use your notebooks:\n"
        "  lookwalk run study.yaml\n  jupyter lab notebooks/00_start_here.ipynb",
        err=True,
    )
    click.echo(folder.resolve())


def _announce(folder: Path) -> None:
    click.echo(f"Open {folder / 'report.html'}", err=True)
    click.echo(folder)


def _print_differences(differences: list[Difference]) -> None:
    for kind in dict.fromkeys(difference.kind for difference in differences):
        texts = [difference.text for difference in differences if difference.kind == kind]
        if kind == "figure":
            texts = [listing(dict.fromkeys(text.rpartition(".")[0] for text in texts), most=3)]
        click.echo(f"{kind.capitalize()} differences:\n" + "\n".join(f"  {text}" for text in texts))


@lookwalk.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@parameter_option
def inspect(file: Path, as_json: bool, parameters: Pairs) -> None:
    """Show what was understood of a recording, a trial, a building or a rig.

    -p settles what the file leaves open.
    """
    from lookwalk.body import is_trial
    from lookwalk.gaze import is_rig
    from lookwalk.place import SCENE_SUFFIXES

    if is_rig(file) or any(name.startswith("rig_") for name, _ in parameters):
        _inspect_rig(file, as_json, parameters)
        return
    if file.suffix.lower() in SCENE_SUFFIXES:
        _inspect_building(file, as_json, parameters)
        return
    found = (_inspect_trial if is_trial(file) else _inspect_recording)(file, parameters)
    entries = found if isinstance(found, list) else [found]
    click.echo(json.dumps(found, indent=2) if as_json else "\n\n".join(map(_as_lines, entries)))
    for problem in dict.fromkeys(entry["problem"] for entry in entries if entry["problem"]):
        click.echo(f"Warning: {file}: {problem}.", err=True)
    if len(entries) > 1:
        click.echo(f"It holds {len(entries)} devices: to run it, set -p device NAME.", err=True)


def _inspect_rig(file: Path, as_json: bool, parameters: Pairs) -> None:
    from lookwalk import gaze

    kinds = {"rig_bones": "list[str]", "rig_eyes": "list[str]", "rig_facing": "str"}
    hints = {name.removeprefix("rig_"): x for name, x in _convert(parameters, kinds).items()}
    found = gaze.describe_rig(gaze.load_rig(file, **hints))
    plain = {name: "none" if x == [] else x for name, x in found.items()}
    click.echo(json.dumps(found, indent=2) if as_json else _as_lines(plain))


def _inspect_building(file: Path, as_json: bool, parameters: Pairs) -> None:
    from lookwalk import place
    from lookwalk.place import short_name

    scene = place.load_scene(file, **_convert(parameters, {"additions": "Path"}))
    tables = place.describe_scene(scene)
    if as_json:
        found = {name: json.loads(x.to_json(orient="records")) for name, x in tables.items()}
        click.echo(json.dumps(found, indent=2))
    else:
        for name, table in tables.items():
            if "guid" in table and "element" in table:
                table["element"] = table["element"].map(short_name)
            rows = table.round(3).to_string(index=False, na_rep="") + "\n" if len(table) else ""
            click.echo(f"{name.capitalize()}: {len(table)}\n{rows}")
    if scene.missing:
        click.echo(f"Warning: {file}: {len(scene.missing)} elements are missing.", err=True)


def _inspect_recording(file: Path, parameters: Pairs) -> list[dict[str, Any]]:
    from lookwalk import head

    kinds = {
        field.name: "list[str]"
        if isinstance(field.default, tuple)
        else type(field.default).__name__
        for field in fields(head.Hints)
    }
    from lookwalk.head import describe_export

    return describe_export(file, hints=head.Hints(**_convert(parameters, kinds)))


def _inspect_trial(file: Path, parameters: Pairs) -> dict[str, Any]:
    from lookwalk.body import TRIAL_OPTIONS, describe_trial

    return describe_trial(file, **_convert(parameters, dict.fromkeys(TRIAL_OPTIONS, "Path")))


def _convert(parameters: Pairs, kinds: dict[str, str]) -> dict[str, Any]:
    for name, _ in parameters:
        require_choice("A parameter of inspect", name, kinds)
    return {
        name: convert(Parameter(name, kinds[name], None), text, "-p", Path.cwd())
        for name, text in parameters
    }


def _as_lines(entry: dict[str, Any]) -> str:
    shown = {
        name: "; ".join(map(str, x)) if isinstance(x, list) else x for name, x in entry.items()
    }
    return "\n".join(f"{name:<14} {x}" for name, x in shown.items() if x not in ("", None))


def main() -> None:
    """Exit with 0 for success, 2 for bad input and 1 for anything else."""
    for stream in (sys.stdout, sys.stderr):
        # A console that cannot show a device's Chinese name should not end the run.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    plain = warnings.formatwarning
    warnings.formatwarning = lambda message, category, *rest, **named: (
        f"Warning: {message}\n"
        if category is InputWarning
        else plain(message, category, *rest, **named)
    )
    try:
        lookwalk(prog_name="lookwalk")
    except (LookwalkError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2 if isinstance(error, InputError) else 1)

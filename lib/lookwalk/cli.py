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
from lookwalk.errors import InputError, InputWarning, LookwalkError, require_choice
from lookwalk.runs.parameters import Parameter, convert

Pairs = tuple[tuple[str, str], ...]
parameter_option = click.option(
    "-p",
    "parameters",
    nargs=2,
    multiple=True,
    metavar="NAME VALUE",
    help="Set a parameter. Give a list as a,b.",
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
        click.option(
            "--jobs", type=click.IntRange(min=1), metavar="N", help="Notebooks to run at once."
        ),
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
    click.echo(f"Open {folder / 'report.html'}", err=True)
    click.echo(folder)


@lookwalk.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@parameter_option
def inspect(file: Path, as_json: bool, parameters: Pairs) -> None:
    """Show what was understood of a recording. -p settles what the file leaves open."""
    from lookwalk import head

    kinds = {field.name: type(field.default) for field in fields(head.Hints)}
    hints = {}
    for name, text in parameters:
        require_choice("A parameter of inspect", name, kinds)
        kind = "list[str]" if kinds[name] is tuple else kinds[name].__name__
        hints[name] = convert(Parameter(name, kind, None), text, "-p", Path.cwd())
    devices = head.describe_export(file, hints=head.Hints(**hints))
    if as_json:
        click.echo(json.dumps(devices, indent=2))
    else:
        click.echo("\n\n".join(map(_as_lines, devices)))
    for problem in dict.fromkeys(device["problem"] for device in devices if device["problem"]):
        click.echo(f"Warning: {file}: {problem}.", err=True)
    if len(devices) > 1:
        click.echo(f"It holds {len(devices)} devices: to run it, set -p device NAME.", err=True)


def _as_lines(entry: dict[str, Any]) -> str:
    shown = {name: "; ".join(x) if isinstance(x, list) else x for name, x in entry.items()}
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

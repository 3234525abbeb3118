"""The command line."""

from lookwalk.cli.commands import main

__all__ = ["main"]

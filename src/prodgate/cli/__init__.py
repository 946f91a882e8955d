"""The command line. Each command calls the API and prints its result."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated

import typer
from typer import Option

from prodgate import reports, terminal
from prodgate.cli import integrations, reference, showing, validating
from prodgate.cli.exits import CANNOT_CHECK, PASSED, cause_of
from prodgate.cli.options import Command
from prodgate.model import CannotCheck
from prodgate.version import VERSION

COMMANDS: dict[str, Callable[..., None]] = {
    "validate": validating.validate,
    "show": showing.show,
    "diff": showing.diff,
    "init": integrations.init,
    "explain": reference.explain,
    "schema": reference.schema,
    "server": integrations.server,
}


def run(arguments: Sequence[str]) -> int:
    """Run a command, and return its exit code."""
    if terminal.ON_WINDOWS:
        # Otherwise a `git.exe` in the checked repository would be started in place of git.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    names = list(COMMANDS)
    if arguments and arguments[0] in COMMANDS:
        # Building the other commands' options would slow every start.
        names = [arguments[0]]
    command = typer.main.get_command(create_app(names))
    try:
        command.main(list(arguments), prog_name="prodgate")
    except SystemExit as system_exit:
        return int(system_exit.code or PASSED)
    except CannotCheck as error:
        problem = str(error)
    except Exception as error:
        problem = cause_of(error)
        terminal.flush_or_discard()
    terminal.show_on_stderr(reports.error_message(problem, terminal.style_of(sys.stderr)))
    return CANNOT_CHECK


def create_app(names: Iterable[str]) -> typer.Typer:
    """The command line, with the named commands."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_main)
    for name in names:
        app.command(name, cls=Command)(COMMANDS[name])
    return app


def _print_version(is_asked: bool) -> None:
    if is_asked:
        terminal.show(f"prodgate {VERSION}\n")
        raise typer.Exit


def _main(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find the configuration mistakes that would break a dlt, dbt, ETLantic or SAYN pipeline in
    production.

    prodgate never runs your code, connects to nothing and prints no secret. Start with:

    \b
      prodgate validate --profile production
    """

"""The `init` and `server` commands, which bring prodgate into hooks, CI and editors."""

from typing import Annotated

from typer import Option

from prodgate import terminal
from prodgate.cli.options import ConfigPath, EnvFiles, RuleFolders
from prodgate.model import CannotCheck


def init() -> None:
    """Write prodgate.toml, a pre-commit hook and a workflow.

    Nothing is overwritten: where a file exists, this prints what to add to it.
    """
    from prodgate.scaffold.init import scaffold

    terminal.show(scaffold())


def server(
    profile: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Check only this profile; repeatable. Default: all of them."),
    ] = None,
    rules: RuleFolders = None,
    config: ConfigPath = None,
    env_file: EnvFiles = None,
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = False,  # some editors always pass it
) -> None:
    """Run the language server, for an editor to start.

    It talks over standard input and output.
    """
    from importlib.util import find_spec

    if find_spec("pygls") is None:
        raise CannotCheck(
            "the language server needs pygls, which is not installed\n"
            'help: install the `server` extra: `pip install "path/to/prodgate[server]"`'
        )
    from prodgate.server.checker import ServerOptions
    from prodgate.server.language_server import serve

    serve(ServerOptions(profile or (), env_file or (), config, rules or ()))

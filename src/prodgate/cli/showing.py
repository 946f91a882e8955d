"""The `show` and `diff` commands, which print resolved profiles."""

import sys
from enum import StrEnum
from typing import Annotated

import typer
from typer import Argument, Option

from prodgate import api, terminal
from prodgate.cli.exits import FAILED
from prodgate.cli.options import (
    Committed,
    ConfigPath,
    EnvFiles,
    Live,
    ManifestFiles,
    Target,
    view_for,
)


class ShowFormat(StrEnum):
    """The formats of `show`."""

    TEXT = "text"
    JSON = "json"


def show(
    target: Target = None,
    profile: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A profile's name or file, or a dbt target. Default: the tool's own default.",
        ),
    ] = None,
    run_name: Annotated[
        str | None,
        Option("--run", metavar="FILE:NAME", help="Resolve one run, as `validate` lists it."),
    ] = None,
    form: Annotated[
        ShowFormat, Option("--format", help="JSON also lists the defaults.")
    ] = ShowFormat.TEXT,
    config: ConfigPath = None,
    committed: Committed = False,
    live: Live = False,
    env_file: EnvFiles = None,
    manifests: ManifestFiles = None,
) -> None:
    """Print a resolved profile, with each value's origin.

    Secrets are masked. Exits with 1 if the tool could not load the profile.
    """
    from prodgate.reports import profiles

    resolved = api.resolve(
        *filter(None, [target]),
        profiles=profile or (),
        run=run_name,
        view=view_for(committed=committed, live=live),
        env_files=env_file or (),
        config=config,
        manifests=manifests or (),
    )
    if form is ShowFormat.JSON:
        terminal.show(profiles.as_json(resolved))
    else:
        terminal.show(profiles.as_text(resolved, terminal.style_of(sys.stdout)))
    if not all(item.loaded for item in resolved):
        raise typer.Exit(FAILED)


def diff(
    before: Annotated[
        str, Argument(metavar="A", help="A profile's name or file, or a dbt target.")
    ],
    after: Annotated[str, Argument(metavar="B", help="Another one.")],
    target: Target = None,
    config: ConfigPath = None,
    committed: Committed = False,
    live: Live = False,
    env_file: EnvFiles = None,
) -> None:
    """Print what differs between two resolved profiles.

    Secrets are masked. Exits with 1 if the tool could not load one of them.
    """
    from prodgate.reports import profiles

    comparisons = api.diff(
        before,
        after,
        *filter(None, [target]),
        view=view_for(committed=committed, live=live),
        env_files=env_file or (),
        config=config,
    )
    terminal.show(profiles.differences(comparisons, terminal.style_of(sys.stdout)))
    if not all(item.before.loaded and item.after.loaded for item in comparisons):
        raise typer.Exit(FAILED)

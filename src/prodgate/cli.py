"""The commands. Each one calls the API and prints a report."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from prodgate import api, reports, schema_validation, terminal
from prodgate.engine.rulebook import Rulebook, describe_crash
from prodgate.model import CannotCheck, FailOn, did_you_mean, quoted
from prodgate.reports import Format
from prodgate.version import VERSION
from prodgate.workspace import View

FAILED, CANNOT_CHECK = 1, 2


class ShowFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


_TARGET_HELP = (
    "A folder to search, a file, or an ETLantic package.module:Class. Default: the working folder."
)
Target = Annotated[str | None, Argument(metavar="[TARGET]", help=_TARGET_HELP, show_default=False)]
Committed = Annotated[
    bool, Option("--committed", help="See only what is staged in git, as a fresh clone would.")
]
Live = Annotated[
    bool, Option("--live", help="Trust no declaration: every value must be on this machine.")
]
EnvFiles = Annotated[
    list[str] | None,
    Option(
        "--env-file",
        metavar="FILE",
        help="Add the variables of a dotenv, workflow or compose file.",
    ),
]
ConfigPath = Annotated[
    str | None, Option(metavar="FILE", help="Use this configuration instead of the repository's.")
]
RuleFolders = Annotated[
    list[str] | None,
    Option("--rules", metavar="DIR", help="Also run the rule modules in a folder."),
]

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(wanted: bool) -> None:
    if wanted:
        terminal.show(f"prodgate {VERSION}\n")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find the configuration mistakes that would break an ETLantic, dlt or SAYN pipeline in production.

    prodgate never runs your code, connects to nothing and prints no secret. Start with:

    \b
      prodgate validate --profile production
    """


def _view(committed: bool, live: bool) -> View:
    if committed and live:
        raise CannotCheck(
            "--committed and --live exclude each other: the first is for hooks, the second for deploys"
        )
    return View.COMMITTED if committed else View.LIVE if live else View.DEFAULT


@app.command()
def validate(
    targets: Annotated[
        list[str] | None, Argument(metavar="[TARGET]...", help=_TARGET_HELP, show_default=False)
    ] = None,
    profile: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="A profile's name or file; repeatable. Default: every profile."
        ),
    ] = None,
    form: Annotated[Format, Option("--format", help="How to write the report.")] = Format.TEXT,
    output: Annotated[
        str | None, Option(metavar="FILE", help="Write the report there, and text to the terminal.")
    ] = None,
    fail_on: Annotated[
        FailOn | None, Option(help="The lowest level that fails the run. Default: error.")
    ] = None,
    select: Annotated[
        list[str] | None, Option(metavar="RULE", help="Run only this rule; repeatable.")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="RULE", help="Skip this rule; repeatable.")
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="FILE", help="Accept the findings of an earlier JSON report.")
    ] = None,
    no_suppressions: Annotated[
        bool, Option("--no-suppressions", help="Report suppressed findings too.")
    ] = False,
    rules: RuleFolders = None,
    config: ConfigPath = None,
    committed: Committed = False,
    live: Live = False,
    env_file: EnvFiles = None,
) -> None:
    """Check profiles before they are deployed.

    Exits with 0 if the check passed, 1 if findings fail it, and 2 if it could not be made.

    \b
      prodgate validate --profile production --format sarif --output out.sarif
      prodgate validate --committed    # in a hook or a pull request
      prodgate validate --live         # in the deploy job
    """
    with terminal.progress() as progress:
        report = api.validate(
            *targets or (),
            profiles=profile or (),
            view=_view(committed, live),
            env_files=env_file or (),
            config=config,
            select=select or (),
            ignore=ignore or (),
            fail_on=fail_on,
            baseline=baseline,
            suppressions=not no_suppressions,
            rule_folders=rules or (),
            progress=progress,
        )
    if output:
        terminal.write_whole(Path(output), reports.render(report, form))
    terminal.show(
        reports.render(report, Format.TEXT if output else form, terminal.style_of(sys.stdout))
    )
    raise typer.Exit(0 if report.passed else FAILED)


@app.command()
def show(
    target: Target = None,
    profile: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="A profile's name or file. Default: the tool's default profile."
        ),
    ] = None,
    form: Annotated[
        ShowFormat, Option("--format", help="JSON also lists the defaults.")
    ] = ShowFormat.TEXT,
    config: ConfigPath = None,
    committed: Committed = False,
    live: Live = False,
    env_file: EnvFiles = None,
) -> None:
    """Print a resolved profile, with each value's origin.

    Secrets are masked. Exits with 1 if the tool could not load the profile.
    """
    from prodgate.reports import profiles

    targets = [target] if target else []
    found = api.resolve(
        *targets,
        profiles=profile or (),
        view=_view(committed, live),
        env_files=env_file or (),
        config=config,
    )
    terminal.show(
        profiles.as_json(found)
        if form is ShowFormat.JSON
        else profiles.as_text(found, terminal.style_of(sys.stdout))
    )
    raise typer.Exit(0 if all(one.loaded for one in found) else FAILED)


@app.command()
def diff(
    before: Annotated[str, Argument(metavar="A", help="A profile's name or file.")],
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

    targets = [target] if target else []
    found = api.diff(
        before,
        after,
        *targets,
        view=_view(committed, live),
        env_files=env_file or (),
        config=config,
    )
    terminal.show(profiles.differences(found, terminal.style_of(sys.stdout)))
    raise typer.Exit(0 if all(one.before.loaded and one.after.loaded for one in found) else FAILED)


@app.command()
def init() -> None:
    """Write prodgate.toml, a pre-commit hook and a workflow.

    Nothing is overwritten: where a file exists, this prints what to add to it.
    """
    from prodgate.scaffold import scaffold

    terminal.show(scaffold())


@app.command()
def explain(
    rule: Annotated[str | None, Argument(help="A rule's name or id.", show_default=False)] = None,
    rules: RuleFolders = None,
) -> None:
    """Print a rule's page, or list the rules."""
    from prodgate.reports import rule_pages

    rulebook = Rulebook(rules or ())
    terminal.show(
        rule_pages.page(rulebook.find(rule)) if rule else rule_pages.listing(rulebook.rules)
    )


@app.command()
def schema(
    name: Annotated[str | None, Argument(help="A schema's name.", show_default=False)] = None,
) -> None:
    """Print a bundled JSON Schema, or list them."""
    names = schema_validation.schema_names()
    if name is None:
        terminal.show(
            "".join(f"{other:<18}{schema_validation.schema(other)['title']}\n" for other in names)
        )
    elif name in names:
        terminal.show(schema_validation.schema_text(name))
    else:
        raise CannotCheck(
            f"there is no schema `{name}`\nhelp: {did_you_mean(name, names) or 'use ' + quoted(names, 'or')}"
        )


def run(arguments: Sequence[str]) -> int:
    """Run a command and give its exit code. No exception's text is printed, since it may quote a secret."""
    command = typer.main.get_command(app)
    try:
        command.main(list(arguments), prog_name="prodgate")
    except SystemExit as stop:
        return int(stop.code or 0)
    except CannotCheck as refusal:
        problem = str(refusal)
    except Exception as error:
        problem = f"this is a bug in prodgate, not in your project: {describe_crash(error)}"
    terminal.show(reports.refusal(problem, terminal.style_of(sys.stderr)), sys.stderr)
    return CANNOT_CHECK

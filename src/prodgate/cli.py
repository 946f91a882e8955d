"""The commands. Each one calls the API and prints a report."""

import errno
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from prodgate import api, reports, schema_validation, terminal
from prodgate.engine.crashes import describe_crash
from prodgate.engine.rulebook import Rulebook
from prodgate.model import CannotCheck, FailOn, Report, did_you_mean, quoted
from prodgate.reports import ReportFormat
from prodgate.version import VERSION
from prodgate.workspace import View

PASSED, FAILED, CANNOT_CHECK = 0, 1, 2

# These errors say that something is wrong with the machine, wherever they are raised.
_MACHINE_ERRORS = {
    errno.EDQUOT,
    errno.EFBIG,
    errno.EIO,
    errno.EMFILE,
    errno.ENFILE,
    errno.ENOMEM,
    errno.ENOSPC,
    errno.EROFS,
}


CheckWithUnsaved = Callable[[Mapping[str, str]], Report]


class ShowFormat(StrEnum):
    """The formats of `show`."""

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


def _print_version(is_asked: bool) -> None:
    if is_asked:
        terminal.show(f"prodgate {VERSION}\n")
        raise typer.Exit


@app.callback()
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


@app.command()
def validate(
    context: Context,
    targets: Annotated[
        list[str] | None, Argument(metavar="[TARGET]...", help=_TARGET_HELP, show_default=False)
    ] = None,
    profile: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A profile's name or file, or a dbt target; repeatable. Default: all of them.",
        ),
    ] = None,
    form: Annotated[
        ReportFormat, Option("--format", help="How to write the report.")
    ] = ReportFormat.TEXT,
    output: Annotated[
        str | None, Option(metavar="FILE", help="Write the report there, and text to the terminal.")
    ] = None,
    fail_on: Annotated[
        FailOn | None, Option(help="The lowest level that fails the check. Default: error.")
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
    fix: Annotated[bool, Option("--fix", help="Make the safe fixes, then check again.")] = False,
    unsafe_fixes: Annotated[
        bool,
        Option(
            "--unsafe-fixes",
            help="With --fix or --diff: also those that guess, or change what production does.",
        ),
    ] = False,
    show_diff: Annotated[
        bool, Option("--diff", help="Print the fixes, masked, and write nothing.")
    ] = False,
    rules: RuleFolders = None,
    config: ConfigPath = None,
    committed: Committed = False,
    live: Live = False,
    env_file: EnvFiles = None,
) -> None:
    """Check profiles and runs before they are deployed.

    Exits with 0 if no finding fails the check, 1 if one does, and 2 if it could not be made.

    \b
      prodgate validate --profile production --format sarif --output out.sarif
      prodgate validate --committed    # in a hook or a pull request
      prodgate validate --live         # in the deploy job
      prodgate validate --fix          # make the safe fixes
    """
    _refuse_empty_values(context)
    view = _view(committed=committed, live=live)
    if unsafe_fixes and not (fix or show_diff):
        raise CannotCheck("--unsafe-fixes needs --fix to make the fixes, or --diff to print them")
    if show_diff and (output or form is not ReportFormat.TEXT):
        raise CannotCheck("--diff prints the fixes and no report: leave out --format and --output")

    def check(unsaved: Mapping[str, str]) -> Report:
        with terminal.progress() as progress:
            return api.validate(
                *(targets or ()),
                profiles=profile or (),
                view=view,
                env_files=env_file or (),
                config=config,
                select=select or (),
                ignore=ignore or (),
                fail_on=fail_on,
                baseline=baseline,
                suppressions=not no_suppressions,
                rule_folders=rules or (),
                progress=progress,
                unsaved=unsaved,
            )

    if show_diff:
        report = _print_fixes(check, view, unsafe=unsafe_fixes)
    elif fix:
        report = _make_fixes(check, view, unsafe=unsafe_fixes)
        _print_report(report, form, output)
    else:
        report = check({})
        _print_report(report, form, output)
    if not report.passed:
        raise typer.Exit(FAILED)


def _print_report(report: Report, form: ReportFormat, output: str | None) -> None:
    if output:
        terminal.write_whole(Path(output), reports.render(report, form))
        form = ReportFormat.TEXT
    terminal.show(reports.render(report, form, terminal.style_of(sys.stdout)))


def _print_fixes(check: CheckWithUnsaved, view: View, *, unsafe: bool) -> Report:
    from prodgate.fixes.applying import plan_fixes
    from prodgate.reports import fixes

    plan = plan_fixes(check, unsafe=unsafe, view=view)
    terminal.show(fixes.masked_diff(plan, terminal.style_of(sys.stdout)))
    terminal.show_on_stderr(fixes.would_fix(plan, terminal.style_of(sys.stderr)))
    return plan.report


def _make_fixes(check: CheckWithUnsaved, view: View, *, unsafe: bool) -> Report:
    """Writes the fixed files, and returns the report of what is left."""
    from prodgate.fixes.applying import plan_fixes, read_content
    from prodgate.reports import fixes

    plan = plan_fixes(check, unsafe=unsafe, view=view)
    for file in plan.files:
        if read_content(file.path) != file.before:
            raise CannotCheck(f"{file.shown_path} changed during the check, so nothing was fixed")
    for file in plan.files:
        terminal.write_whole(Path(file.path), file.after)
    needs_staging = view is View.COMMITTED
    terminal.show_on_stderr(fixes.fixed(plan, needs_staging=needs_staging))
    if not plan.files:
        return plan.report
    return check({})


@app.command()
def show(
    context: Context,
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
) -> None:
    """Print a resolved profile, with each value's origin.

    Secrets are masked. Exits with 1 if the tool could not load the profile.
    """
    from prodgate.reports import profiles

    _refuse_empty_values(context)
    resolved = api.resolve(
        *_as_list(target),
        profiles=profile or (),
        run=run_name,
        view=_view(committed=committed, live=live),
        env_files=env_file or (),
        config=config,
    )
    if form is ShowFormat.JSON:
        terminal.show(profiles.as_json(resolved))
    else:
        terminal.show(profiles.as_text(resolved, terminal.style_of(sys.stdout)))
    if not all(item.loaded for item in resolved):
        raise typer.Exit(FAILED)


@app.command()
def diff(
    context: Context,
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

    _refuse_empty_values(context)
    comparisons = api.diff(
        before,
        after,
        *_as_list(target),
        view=_view(committed=committed, live=live),
        env_files=env_file or (),
        config=config,
    )
    terminal.show(profiles.differences(comparisons, terminal.style_of(sys.stdout)))
    if not all(item.before.loaded and item.after.loaded for item in comparisons):
        raise typer.Exit(FAILED)


@app.command()
def init() -> None:
    """Write prodgate.toml, a pre-commit hook and a workflow.

    Nothing is overwritten: where a file exists, this prints what to add to it.
    """
    from prodgate.scaffold import scaffold

    terminal.show(scaffold())


@app.command()
def explain(
    context: Context,
    rule: Annotated[str | None, Argument(help="A rule's name or id.", show_default=False)] = None,
    rules: RuleFolders = None,
) -> None:
    """Print a rule's page, or list the rules."""
    from prodgate.reports import rule_pages

    _refuse_empty_values(context)
    rulebook = Rulebook(rules or ())
    if rule is None:
        terminal.show(rule_pages.listing(rulebook.rules))
    else:
        terminal.show(rule_pages.page(rulebook.find(rule)))


@app.command()
def schema(
    context: Context,
    name: Annotated[str | None, Argument(help="A schema's name.", show_default=False)] = None,
) -> None:
    """Print a bundled JSON Schema, or list them."""
    _refuse_empty_values(context)
    names = schema_validation.schema_names()
    if name is None:
        width = max(map(len, names))
        for listed in names:
            terminal.show(f"{listed:<{width}}  {schema_validation.schema(listed)['title']}\n")
    elif name in names:
        terminal.show(schema_validation.schema_text(name))
    else:
        hint = did_you_mean(name, names) or f"use {quoted(names, 'or')}"
        raise CannotCheck(f"there is no schema `{name}`\nhelp: {hint}")


@app.command()
def server(
    context: Context,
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

    _refuse_empty_values(context)
    if find_spec("pygls") is None:
        raise CannotCheck(
            "the language server needs pygls, which is not installed\n"
            'help: install the `server` extra: `pip install "path/to/prodgate[server]"`'
        )
    from prodgate.server.checker import ServerOptions
    from prodgate.server.language_server import serve

    serve(ServerOptions(profile or (), env_file or (), config, rules or ()))


def _refuse_empty_values(context: Context) -> None:
    """An unset shell variable gives an empty value, which must not quietly mean the default."""
    for parameter in context.command.params:
        values = context.params.get(parameter.name or "")
        if not isinstance(values, list | tuple):
            values = [values]
        if any(isinstance(value, str) and not value.strip() for value in values):
            name = parameter.opts[0]
            if not name.startswith("-"):
                name = parameter.human_readable_name.strip("[].").upper()
            raise CannotCheck(
                f"{name} is empty\n"
                "help: give it a value or leave it out; if it comes from a variable, set that"
            )


def _view(*, committed: bool, live: bool) -> View:
    if committed and live:
        raise CannotCheck(
            "--committed and --live exclude each other: "
            "the first is for hooks, the second for deploys"
        )
    if committed:
        return View.COMMITTED
    if live:
        return View.LIVE
    return View.DEFAULT


def _as_list(target: str | None) -> list[str]:
    if target is None:
        return []
    return [target]


def run(arguments: Sequence[str]) -> int:
    """Run a command, and return its exit code."""
    command = typer.main.get_command(app)
    try:
        command.main(list(arguments), prog_name="prodgate")
    except SystemExit as system_exit:
        return int(system_exit.code or PASSED)
    except CannotCheck as error:
        problem = str(error)
    except Exception as error:
        problem = _cause_of(error)
        terminal.flush_or_discard()
    terminal.show_on_stderr(reports.error_message(problem, terminal.style_of(sys.stderr)))
    return CANNOT_CHECK


def _cause_of(error: Exception) -> str:
    """Why a command stopped. The exception's own text is left out, since it may quote a secret."""
    try:
        os.getcwd()
    except FileNotFoundError:
        return "the working folder has been deleted\nhelp: change to a folder that exists"
    if isinstance(error, MemoryError):
        return "this machine ran out of memory"
    if isinstance(error, OSError) and error.errno in _MACHINE_ERRORS:
        return f"this machine could not read or write a file: {os.strerror(error.errno)}"
    return f"this is a bug in prodgate, not in your project: {describe_crash(error)}"

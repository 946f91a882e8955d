"""The `validate` command, which also makes and prints fixes."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from prodgate import api, reports, terminal
from prodgate.cli.exits import FAILED
from prodgate.cli.options import (
    TARGET_HELP,
    Committed,
    ConfigPath,
    EnvFiles,
    Live,
    ManifestFiles,
    RuleFolders,
    view_for,
)
from prodgate.engine.projects.manifests import content_of
from prodgate.model import CannotCheck, FailOn, Report
from prodgate.reports import ReportFormat
from prodgate.workspace import View

CheckWithUnsaved = Callable[[Mapping[str, str]], Report]


def validate(
    targets: Annotated[
        list[str] | None, Argument(metavar="[TARGET]...", help=TARGET_HELP, show_default=False)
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
    manifests: ManifestFiles = None,
) -> None:
    """Check profiles and runs before they are deployed.

    Exits with 0 if no finding fails the check, 1 if one does, and 2 if it could not be made.

    \b
      prodgate validate --profile production --format sarif --output out.sarif
      prodgate validate --committed    # in a hook or a pull request
      prodgate validate --live         # in the deploy job
      prodgate validate --fix          # make the safe fixes
    """
    view = view_for(committed=committed, live=live)
    if unsafe_fixes and not (fix or show_diff):
        raise CannotCheck("--unsafe-fixes needs --fix to make the fixes, or --diff to print them")
    if show_diff and (output or form is not ReportFormat.TEXT):
        raise CannotCheck("--diff prints the fixes and no report: leave out --format and --output")
    # A pipe can be read only once, and --fix checks again.
    rendered = [content_of(given) for given in manifests or ()]

    def check(unsaved: Mapping[str, str]) -> Report:
        with terminal.only_stderr(), terminal.progress() as progress:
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
                manifests=rendered,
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
    written = []
    try:
        for file in plan.files:
            terminal.write_whole(Path(file.path), file.after)
            written.append(file)
    finally:
        terminal.show_on_stderr(
            fixes.fixed(plan.only(written), needs_staging=view is View.COMMITTED)
        )
    if not plan.files:
        return plan.report
    return check({})

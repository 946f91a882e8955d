"""The options that several commands share, and the checks of their values."""

from typing import Annotated, Any

from typer import Argument, Context, Option
from typer.core import TyperCommand

from prodgate.model import CannotCheck
from prodgate.workspace import View

TARGET_HELP = (
    "A folder to search, a file, or an ETLantic package.module:Class. Default: the working folder."
)
Target = Annotated[str | None, Argument(metavar="[TARGET]", help=TARGET_HELP, show_default=False)]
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
ManifestFiles = Annotated[
    list[str] | None,
    Option(
        metavar="FILE",
        help="Check the output of `helm template` or `kustomize build`. `-` reads standard input.",
    ),
]
ConfigPath = Annotated[
    str | None, Option(metavar="FILE", help="Use this configuration instead of the repository's.")
]
RuleFolders = Annotated[
    list[str] | None,
    Option("--rules", metavar="DIR", help="Also run the rule modules in a folder."),
]


class Command(TyperCommand):
    """A command that refuses empty values."""

    def invoke(self, context: Any) -> Any:
        _refuse_empty_values(context)
        return super().invoke(context)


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


def view_for(*, committed: bool, live: bool) -> View:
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

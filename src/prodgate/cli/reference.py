"""The `explain` and `schema` commands, which print what prodgate ships with."""

from typing import Annotated

from typer import Argument

from prodgate import schema_validation, terminal
from prodgate.cli.options import RuleFolders
from prodgate.engine.config.rulebook import Rulebook
from prodgate.model import CannotCheck, did_you_mean, quoted


def explain(
    rule: Annotated[str | None, Argument(help="A rule's name or id.", show_default=False)] = None,
    rules: RuleFolders = None,
) -> None:
    """Print a rule's page, or list the rules."""
    from prodgate.reports import rule_pages

    rulebook = Rulebook(rules or ())
    if rule is None:
        terminal.show(rule_pages.listing(rulebook.rules))
    else:
        terminal.show(rule_pages.page(rulebook.find(rule)))


def schema(
    name: Annotated[str | None, Argument(help="A schema's name.", show_default=False)] = None,
) -> None:
    """Print a bundled JSON Schema, or list them."""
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

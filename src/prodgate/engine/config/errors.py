"""Ends a check over a mistake in a file that configures prodgate, and says how to mend it."""

from collections.abc import Sequence
from typing import NoReturn

from prodgate import schema_validation
from prodgate.documents import Document
from prodgate.model import (
    CannotCheck,
    Duplicate,
    KeyPath,
    Location,
    Mismatch,
    Node,
    Origin,
    UnknownKey,
    Unreadable,
    did_you_mean,
    dotted,
    quoted,
)
from prodgate.secrets import mask_text


def refuse(origin: Origin, problem: str, help: str = "") -> NoReturn:
    message = f"{origin.describe()}: {mask_text(problem)}"
    if help:
        message += f"\nhelp: {mask_text(help)}"
    location = None
    if origin.source is not None:
        line, column = origin.source.position(origin.span[0])
        location = Location("", origin.source.path, line, column)
    raise CannotCheck(message, location)


def root_of(document: Document) -> Node:
    """The values of a file that configures prodgate, which must be free of faults."""
    match document.faults:
        case [Unreadable(reason, origin, help), *_]:
            refuse(origin, f"cannot read this file: {reason}", help)
        case [Duplicate(name, origin), *_]:
            refuse(origin, f"`{name}` is given twice", "delete one, or merge the two")
    return document.root or Node(None, document.origin)


def refuse_invalid(faults: Sequence[Mismatch | UnknownKey], table: KeyPath) -> NoReturn:
    """Refuse a configuration for its first fault. `table` is its own key in its file."""
    # An unknown key often explains why another is absent, so it comes first.
    fault = min(faults, key=lambda fault: (isinstance(fault, Mismatch), fault.origin.start))
    key = fault.origin.key[len(table) :]

    # In TOML, a key that is written below a table's header falls into that table.
    if isinstance(fault, UnknownKey) or key[:-1] in (("rules",), ("profile",)):
        right_place = _right_place(key[-1], table)
        if right_place:
            refuse(fault.origin, f"`{key[-1]}` does not belong here", f"move it {right_place}")

    if isinstance(fault, Mismatch):
        names = tuple(part for part in fault.origin.key if isinstance(part, str))
        subject = f"`{dotted(names)}`"
        if isinstance(fault.origin.key[-1], int):
            subject = f"each entry of {subject}"
        refuse(fault.origin, f"{subject} must be {fault.expected}", fault.fix)

    help = did_you_mean(fault.name, fault.known) or f"use {quoted(fault.known, 'or')}"
    if key == ("tool",):
        help = "delete `tool.prodgate`, which only pyproject.toml needs"
    refuse(fault.origin, f"unknown key `{fault.name}`", help)


def _right_place(key: str | int, table: KeyPath) -> str | None:
    top_keys = schema_validation.schema("prodgate")["properties"]
    if key in top_keys and table:
        return f"directly under `[{dotted(table)}]`"
    if key in top_keys:
        return "above the first table"
    if key in top_keys["profile"]["additionalProperties"]["properties"]:
        return f"under `[{dotted((*table, 'profile', 'NAME'))}]`"
    return None

"""The syntax of a Makefile."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.deployments.text import EMPTY, Text

MAX_NESTING = 10
# Text in which parentheses are balanced, as deep as calls of functions are followed.
BALANCED = r"(?:[^()]|\(" * MAX_NESTING + r"[^()]*+" + r"\))*+" * MAX_NESTING
_CALL = rf"\$\({BALANCED}\)|\$\{{[^{{}}]*\}}"

_LINE = (
    r"(?m)^ *(?P<prefix>(?:export +|override +)*)define +(?P<name>[\w.-]+) *(?P<operator>\S*=)?.*\n"
    r"(?P<body>(?:(?! *(?:define |endef)).*\n)*+) *endef.*|(?:\\\n|[^\n])+"
)
_ASSIGNMENT = rf"((?:export\s+|override\s+)*)((?:{_CALL}|[^\s:=?+!])++)\s*([?+!]=|:{{0,2}}=)[ \t]*"
_DIRECTIVE = r"(ifn?eq|ifn?def|else|endif|[-s]?include|(?:un)?export|vpath)(?:\s+|$|(?=\())"


class Assignment(NamedTuple):
    """A line that sets a variable."""

    name: Text
    operator: str
    value: Text
    prefix: str = ""  # `export` or `override`


class Directive(NamedTuple):
    """A condition, an `include` or an `export`."""

    keyword: str
    rest: Text


class Rule(NamedTuple):
    """Targets, and what they need."""

    targets: Text
    pattern: Text | None  # in `TARGETS: PATTERN: PREREQUISITES`
    prerequisites: Text
    assignment: Assignment | None  # of a variable that only these targets have
    command: Text | None  # after a `;`
    adds_commands: bool  # whether it has two colons


class Line(NamedTuple):
    """A line as it is written, and what it means unless it belongs to a recipe."""

    text: Text
    statement: Assignment | Directive | Rule | Text


def parse_makefile(text: Text) -> Iterator[Line]:
    for match in re.finditer(_LINE, text.value):
        line = text.slice(*match.span())
        if match["name"]:
            name, body = text.slice(*match.span("name")), text.slice(*match.span("body"))
            body = body.slice(0, len(body.value) - 1)
            yield Line(name, Assignment(name, match["operator"] or "=", body, match["prefix"]))
        else:
            yield Line(line, _statement(line))


def parse_directive(line: Text) -> Directive | None:
    match = re.match(_DIRECTIVE, line.value)
    return match and Directive(match[1], line.slice(match.end()).strip())


def parse_assignment(line: Text) -> Assignment | None:
    match = re.match(_ASSIGNMENT, line.value)
    if match is None:
        return None
    return Assignment(line.slice(*match.span(2)), match[3], line.slice(match.end()), match[1])


def _statement(line: Text) -> Assignment | Directive | Rule | Text:
    line = line.substitute(r"[ \t]*\\\n\s*", lambda _: Text.plain(" ")).without(r"^\s+")
    code, _ = _until("#", line)
    code = code.without(r"\\(?=#)")
    statement = parse_assignment(code) or parse_directive(code)
    targets, rest = _until(":", code)
    if statement or rest is None:
        return statement or code.strip()
    adds_commands = rest.value.startswith(":")
    rest = rest.without(r"^:?\s*")
    assignment = parse_assignment(rest)
    if assignment:
        return Rule(targets, None, EMPTY, assignment, None, adds_commands)
    rest, command = _until(";", rest)
    pattern, prerequisites = _until(":", rest)
    if prerequisites is None:
        return Rule(targets, None, rest, None, command, adds_commands)
    return Rule(targets, pattern, prerequisites, None, command, adds_commands)


def _until(mark: str, text: Text) -> tuple[Text, Text | None]:
    """Like `partition`, for a mark that is not escaped and not inside a call."""
    match = re.match(rf"(?:{_CALL}|\\.|[^{mark}])*+{mark}", text.value)
    if match is None:
        return text, None
    return text.slice(0, match.end() - 1), text.slice(match.end())

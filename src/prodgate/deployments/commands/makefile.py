"""The syntax of a Makefile."""

import re
from typing import NamedTuple

from prodgate.deployments.text import Text

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
CONDITIONS = ("ifeq", "ifneq", "ifdef", "ifndef")
INCLUDES = ("include", "-include", "sinclude")
EXPORTS = ("export", ".EXPORT_ALL_VARIABLES:")

_LINE = r"(?:\\\n|[^\n])+"
_DEFINITION = r"(?m)^(export +)?define +([\w.-]+).*\n((?:(?!define |endef).*\n)*+)endef"
_ASSIGNMENT = r"(?:(export|override) +)?([\w.-]+)[ \t]*(\?=|\+=|!=|:{0,2}=)[ \t]*"
# A word, in which a call such as `$(wildcard a b)` may hold spaces.
_WORD = r"(?:\$\([^()]*\)|\S)+"


class Assignment(NamedTuple):
    """A line that sets a variable."""

    name: Text
    operator: str
    value: Text
    exported: bool


class Directive(NamedTuple):
    """A condition, an `include` or an `export`."""

    keyword: str
    words: list[Text]


class Recipe(NamedTuple):
    """The targets of one rule, what they need, and the commands that build them."""

    targets: list[Text]
    prerequisites: list[Text]
    assignment: Assignment | None  # of a variable that only these targets have
    commands: list[Text]


Statement = Assignment | Directive | Recipe


def parse_makefile(text: Text) -> list[Statement]:
    statements: list[Statement] = []
    for match in re.finditer(_DEFINITION, text.value):
        name, body = text.slice(*match.span(2)), text.slice(*match.span(3)).strip()
        statements.append(Assignment(name, "=", body, exported=bool(match[1])))
    recipe = None
    for line in text.without(_DEFINITION).split(_LINE):
        if line.value.startswith("\t") and recipe:
            recipe.commands.append(line.slice(1))
            continue
        if line.value.startswith("#"):
            continue
        joined = line.without(r"(?s)#.*").substitute(r"\\\n\s*", lambda _: Text.plain(" "))
        statement = _statement(joined.strip())
        if isinstance(statement, Recipe):
            recipe = statement
        if statement:
            statements.append(statement)
    return statements


def _statement(line: Text) -> Statement | None:
    assignment = _assignment(line)
    if assignment or not line.value:
        return assignment
    keyword, *words = line.split(_WORD)
    if keyword.value in (*CONDITIONS, *INCLUDES, *EXPORTS, "else", "endif"):
        return Directive(keyword.value, words)
    targets, rest = line.partition(":")
    if rest is None:
        return None
    rest = rest.without("^:").strip()
    assignment = _assignment(rest)
    if assignment:
        return Recipe(targets.split(_WORD), [], assignment, [])
    prerequisites, command = rest.partition(";")
    recipe = Recipe(targets.split(_WORD), prerequisites.split(_WORD), None, [])
    if command:
        recipe.commands.append(command)
    return recipe


def _assignment(line: Text) -> Assignment | None:
    match = re.match(_ASSIGNMENT, line.value)
    if match is None:
        return None
    name, value = line.slice(*match.span(2)), line.slice(match.end())
    return Assignment(name, match[3], value, exported=match[1] == "export")

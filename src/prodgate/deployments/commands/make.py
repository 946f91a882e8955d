"""Follows `make` through the targets and variables of a Makefile."""

import re
from collections.abc import Iterator, Sequence

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands.makefile import (
    CONDITIONS,
    EXPORTS,
    INCLUDES,
    MAKEFILES,
    Assignment,
    Directive,
    Recipe,
    parse_makefile,
)
from prodgate.deployments.commands.options import Options
from prodgate.deployments.commands.starts import report_missing_name
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import COMPUTED, EMPTY, HOLE, Text, first_or
from prodgate.model import Unknown

_MAX_NESTING = 10
# Text in which parentheses are balanced, as deep as calls of functions are followed.
_BALANCED = r"(?:[^()]|\(" * _MAX_NESTING + r"[^()]*+" + r"\))*+" * _MAX_NESTING
_REFERENCE = rf"\$(?:\(({_BALANCED})\)|\{{([^{{}}]*)\}}|([^(]))"


def make(process: Process, command: CommandLine) -> Result:
    options = Options(command.arguments, "-C --directory -f --file", anywhere=True)
    inner = process.child(command)
    for directory in options.values("-C", "--directory"):
        inner.directory = inner.absolute(directory.value)
    names = options.values("-f", "--file") or [Text.plain(name) for name in MAKEFILES]
    texts = [text for text in map(inner.read, names) if text]
    if not texts:
        process.machine.add_unseen_step(command.origin, "its Makefile is out of sight")
        return Result()
    invocation = _Make(inner, command)
    goals = []
    for word in options.rest:
        name, value = word.partition("=")
        if value is not None:
            inner.assign(name, value, export=True)
            invocation.fixed.add(name.value)
        elif not word.value.isdigit():
            goals.append(word.value)
    invocation.read(texts[0])
    if not options.has("-n", "--dry-run"):
        for goal in goals or invocation.default_goals():
            invocation.build_goal(goal)
    return Result()


class _Make:
    """One use of `make`. The variables of its process are not yet expanded."""

    def __init__(self, process: Process, command: CommandLine) -> None:
        self.process = process
        self.command = command
        self.fixed: set[str] = set()  # variables from the command line, which the file cannot set
        self._recipes: dict[str, list[Recipe]] = {}  # by target
        self._patterns: list[str] = []  # the targets with a `%`
        self._has_unseen_targets = False
        self._lazy: set[str] = set()
        self._built: set[str] = set()
        self._open_conditions = 0

    def read(self, text: Text) -> None:
        snapshot = self.process.machine.repository.snapshot
        key = (parse_makefile, text.pieces)
        for statement in snapshot.cached(key, lambda: parse_makefile(text)):
            if isinstance(statement, Assignment):
                self._assign(self.process, statement)
            elif isinstance(statement, Directive):
                self._follow(statement)
            else:
                self._add(statement)

    def default_goals(self) -> list[str]:
        if ".DEFAULT_GOAL" in self.process.variables:
            return self.process.variables[".DEFAULT_GOAL"].text.value.split()
        return [name for name in self._recipes if not name.startswith(".")][:1]

    def build_goal(self, name: str) -> None:
        if self._recipes_for(name):
            self._build(self.process, name)
            return
        is_file = self.process.read(Text.plain(name)) is not None
        if not (is_file or self._has_unseen_targets or HOLE in name):
            report_missing_name(self.process, self.command, f"make {name}", name)
        self.process.machine.add_unseen_step(self.command.origin, "its target is out of sight")

    def _recipes_for(self, name: str) -> list[Recipe]:
        pattern, _ = self._pattern_for(name)
        return [*self._recipes.get(name, ()), *self._recipes.get(pattern, ())]

    def _pattern_for(self, name: str) -> tuple[str, str]:
        """The pattern rule of a target without commands of its own, and what `%` stands for."""
        if not any(recipe.commands for recipe in self._recipes.get(name, ())):
            for pattern in sorted(self._patterns, key=len, reverse=True):
                prefix, _, suffix = pattern.partition("%")
                match = re.fullmatch(f"{re.escape(prefix)}(.+){re.escape(suffix)}", name)
                if match:
                    return pattern, match[1]
        return "", ""

    def _add(self, recipe: Recipe) -> None:
        for name in self._names(recipe.targets):
            if HOLE in name or name == ".DEFAULT":
                self._has_unseen_targets = True
            elif "%" in name:
                self._patterns.append(name)
            self._recipes.setdefault(name, []).append(recipe)

    def _follow(self, directive: Directive) -> None:
        if directive.keyword in CONDITIONS:
            self._open_conditions += 1
        elif directive.keyword == "endif":
            self._open_conditions -= 1
        elif directive.keyword in EXPORTS:
            self._export(list(self._names(directive.words)))
        elif directive.keyword in INCLUDES:
            for path in self._names(directive.words):
                self._include(path)

    def _include(self, path: str) -> None:
        text = self.process.read(Text.plain(path))
        if text is None or not text.is_known:
            why = "its Makefile includes a file that is out of sight"
            self.process.doubt(self.command.origin, why, Unknown.VARIABLES)
            self._has_unseen_targets = True
        elif self.process.may_continue(self.command.origin):
            self.process.depth += 1
            self.read(text)
            self.process.depth -= 1

    def _export(self, names: list[str]) -> None:
        if not names or HOLE in names:
            self.process.exports_all = True
            names = list(self.process.variables)
        for name in names:
            self.process.export(name)

    def _assign(self, process: Process, assignment: Assignment) -> None:
        name, operator, value = assignment.name.value, assignment.operator, assignment.value
        if name in self.fixed or (operator == "?=" and name in process.variables):
            return
        if operator == "!=" or self._open_conditions:
            value = COMPUTED
        elif operator == "?=" and assignment.exported and not process.is_complete:
            # Something out of sight may have set it already.
            value = COMPUTED
        elif operator == "+=" and name in process.variables:
            value = Text.join([process.variables[name].text, value], " ")
        elif operator.startswith(":"):
            value = self._expand(process, value).substitute(r"\$", lambda _: Text.plain("$$"))
        process.assign(assignment.name, value, export=assignment.exported)
        self._lazy.add(name)

    def _build(self, outer: Process, name: str) -> None:
        if name in self._built or not outer.may_continue(self.command.origin):
            return
        self._built.add(name)
        process = outer.subshell()
        lines: list[Text] = []
        recipes = self._recipes_for(name)
        _, stem = self._pattern_for(name)
        for recipe in recipes:
            if recipe.assignment:
                self._assign(process, recipe.assignment)
        prerequisites = []
        for recipe in recipes:
            lines += recipe.commands
            prerequisites += [each.replace("%", stem) for each in self._names(recipe.prerequisites)]
        for prerequisite in prerequisites:
            if prerequisite in self._recipes or self._is_made_by_pattern(prerequisite):
                self._build(process, prerequisite)
        automatic = {"@": name, "*": stem, "^": " ".join(prerequisites)}
        automatic["<"] = automatic["^"].partition(" ")[0]
        for symbol, value in automatic.items():
            process.variables[symbol] = Variable(Text.plain(value), exported=False)
        if ".ONESHELL" in self._recipes:
            lines = [Text.join([line.without(r"^[@+-]+") for line in lines], "\n")]
        for line in lines:
            self._run_line(process, line)

    def _is_made_by_pattern(self, name: str) -> bool:
        return bool(self._recipes_for(name)) and self.process.read(Text.plain(name)) is None

    def _run_line(self, process: Process, line: Text) -> None:
        shell = process.child(self.command)
        for name in self._lazy & shell.variables.keys():
            variable = shell.variables[name]
            shell.variables[name] = Variable(self._expand(process, variable.text), variable.origin)
        script = self._expand(process, line)
        if re.match(r"[\s@+]*-", script.value):
            shell.may_fail = True
        shell.run_script(script.without(r"(?<!\\\n)(?<![^\n])[ \t]*[@+-][@+-]*"))

    def _names(self, words: Sequence[Text]) -> Iterator[str]:
        for word in words:
            if "$" in word.value:
                yield from self._expand(self.process, word).value.split()
            else:
                yield word.value

    def _expand(self, process: Process, text: Text, depth: int = 0) -> Text:
        if "$" not in text.value:
            return text
        return text.substitute(_REFERENCE, lambda match: self._value(process, match, depth))

    def _value(self, process: Process, reference: re.Match[str], depth: int) -> Text:
        name = reference[1] or reference[2] or reference[3] or ""
        if name == "$":
            return Text.plain("$")
        if name == "MAKE":
            return Text.plain("make")
        if name.startswith("call "):
            return self._call(process, Text.plain(name.removeprefix("call ")), depth)
        if name in ("CURDIR", "shell pwd"):
            return process.get("PWD") or COMPUTED
        if not re.fullmatch(r"[\w.-]+|[@*<^]", name) or depth > _MAX_NESTING:
            return COMPUTED
        if not process.may_continue(self.command.origin):
            return COMPUTED
        value = process.get(name) or EMPTY
        if name in self._lazy:
            return self._expand(process, value, depth + 1)
        return value

    def _call(self, process: Process, call: Text, depth: int) -> Text:
        """The value of `$(call name,argument,...)`."""
        if depth > _MAX_NESTING or not process.may_continue(self.command.origin):
            return COMPUTED
        inner = process.subshell()
        arguments = self._expand(process, call, depth + 1).split(r"[^,]+")
        for index, argument in enumerate(arguments):
            inner.variables[str(index)] = Variable(argument, exported=False)
        body = process.get(first_or(arguments, EMPTY).value.strip()) or COMPUTED
        return self._expand(inner, body, depth + 1)

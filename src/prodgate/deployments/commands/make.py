"""Follows `make` through the targets and variables of a Makefile."""

import re
from typing import NamedTuple

from prodgate.deployments.commands.options import Options
from prodgate.deployments.commands.starts import report_missing_name
from prodgate.deployments.machine import Command, Process, Result, Variable
from prodgate.deployments.text import COMPUTED, EMPTY, Text

_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_MAX_NESTING = 10
_LINE = r"(?:\\\n|[^\n])+"
_ASSIGNMENT = r"(?:(export|override) +)?([\w.-]+)[ \t]*(\?=|\+=|!=|:{0,2}=)[ \t]*"
_REFERENCE = r"\$(?:\(((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+)\)|\{([^{}]*)\}|(.))"


class Target(NamedTuple):
    """A rule of a Makefile."""

    prerequisites: list[Text]
    recipe: list[Text]
    assignments: list[Text]  # of variables that only this target has


def make(process: Process, command: Command) -> Result:
    options = Options(command.arguments, "-C --directory -f --file", anywhere=True)
    inner = process.child(command)
    for directory in options.values("-C", "--directory"):
        inner.directory = inner.absolute(directory.value)
    names = options.values("-f", "--file") or [Text.plain(name) for name in _MAKEFILES]
    text = next(filter(None, map(inner.read, names)), None)
    if text is None:
        process.machine.add_unseen_step(command.origin)
        return Result()
    makefile = Makefile(inner, command)
    goals = []
    for word in options.rest:
        name, value = word.partition("=")
        if value is not None:
            inner.assign(name, value, export=True)
            makefile.fixed.add(name.value)
        elif not word.value.isdigit():
            goals.append(word.value)
    makefile.read(text)
    if not options.has("-n", "--dry-run"):
        for goal in goals or makefile.default_goals():
            makefile.build_goal(goal)
    return Result()


class Makefile:
    """The targets of a Makefile. Its variables are those of its process, not yet expanded."""

    def __init__(self, process: Process, command: Command) -> None:
        self.process = process
        self.command = command
        self.targets: dict[str, Target] = {}
        self.fixed: set[str] = set()  # variables from the command line, which the file cannot set
        self.has_unseen_targets = False
        self._lazy: set[str] = set()
        self._built: set[str] = set()
        self._open_conditions = 0

    def read(self, text: Text) -> None:
        current: list[Target] = []
        for line in text.without(r"(?ms)^define .*?^endef").split(_LINE):
            if line.value.startswith("\t") and current:
                for target in current:
                    target.recipe.append(line.slice(1))
                continue
            line = line.without(r"(?s)#.*").substitute(r"\\\n\s*", lambda _: Text.plain(" "))
            line = line.strip()
            if line.value and not self._directive(line) and not self._assign(self.process, line):
                current = self._rule(line)

    def default_goals(self) -> list[str]:
        if ".DEFAULT_GOAL" in self.process.variables:
            return self.process.variables[".DEFAULT_GOAL"].text.value.split()
        return [name for name in self.targets if not name.startswith(".")][:1]

    def build_goal(self, name: str) -> None:
        if name in self.targets:
            self._build(self.process, name)
            return
        is_file = self.process.read(Text.plain(name)) is not None
        if not (is_file or self.has_unseen_targets or COMPUTED.value in name):
            report_missing_name(self.process, self.command, f"make {name}", name)
        self.process.machine.add_unseen_step(self.command.origin)

    def _directive(self, line: Text) -> bool:
        keyword, *words = line.split()
        if keyword.value in ("ifeq", "ifneq", "ifdef", "ifndef"):
            self._open_conditions += 1
        elif keyword.value == "endif":
            self._open_conditions -= 1
        elif keyword.value in ("include", "-include", "sinclude"):
            for path in self._expand(self.process, Text.join(words, " ")).split():
                self._include(path)
        elif keyword.value in ("export", ".EXPORT_ALL_VARIABLES:") and "=" not in line.value:
            self._export([word.value for word in words])
        else:
            return keyword.value == "else"
        return True

    def _include(self, path: Text) -> None:
        text = self.process.read(path)
        if text is None or not text.is_known:
            self.process.complete = False
            self.has_unseen_targets = True
        elif self.process.may_continue(self.command.origin):
            self.process.depth += 1
            self.read(text)
            self.process.depth -= 1

    def _export(self, names: list[str]) -> None:
        variables = self.process.variables
        if not names or any("$" in name for name in names):
            self.process.exports_all = True
            names = list(variables)
        for name in variables.keys() & names:
            variables[name] = variables[name]._replace(exported=True)

    def _assign(self, process: Process, line: Text) -> bool:
        match = re.match(_ASSIGNMENT, line.value)
        if match is None:
            return False
        keyword, name, operator = match.groups()
        value = line.slice(match.end())
        earlier = process.get(name)
        if name in self.fixed or (operator == "?=" and name in process.variables):
            return True
        if operator == "!=" or self._open_conditions:
            value = COMPUTED
        elif operator == "?=" and earlier is not None and "python" not in value.value:
            value = earlier
        elif operator == "+=" and earlier is not None:
            value = Text.join([earlier, value], " ")
        elif operator.startswith(":"):
            value = self._expand(process, value).substitute(r"\$", lambda _: Text.plain("$$"))
        process.assign(line.slice(*match.span(2)), value, export=keyword == "export")
        self._lazy.add(name)
        return True

    def _rule(self, line: Text) -> list[Target]:
        names, rest = line.partition(":")
        if rest is None:
            return []
        rest, recipe = rest.without("^:").strip().partition(";")
        targets = []
        for name in self._expand(self.process, names).split():
            if "%" in name.value or not name.is_known:
                self.has_unseen_targets = True
            target = self.targets.setdefault(name.value, Target([], [], []))
            if re.match(_ASSIGNMENT, rest.value):
                target.assignments.append(rest)
            else:
                target.prerequisites.extend(self._expand(self.process, rest).split())
            if recipe:
                target.recipe.append(recipe)
            targets.append(target)
        return targets

    def _build(self, outer: Process, name: str) -> None:
        if name in self._built or not outer.may_continue(self.command.origin):
            return
        self._built.add(name)
        target = self.targets[name]
        process = outer.subshell()
        for assignment in target.assignments:
            self._assign(process, assignment)
        for prerequisite in target.prerequisites:
            if prerequisite.value in self.targets:
                self._build(process, prerequisite.value)
        process.variables["@"] = Variable(Text.plain(name), exported=False)
        lines = target.recipe
        if ".ONESHELL" in self.targets:
            lines = [Text.join([line.without(r"^[@+-]+") for line in lines], "\n")]
        for line in lines:
            self._run_line(process, line)

    def _run_line(self, process: Process, line: Text) -> None:
        shell = process.child(self.command)
        for name in self._lazy & shell.variables.keys():
            variable = shell.variables[name]
            shell.variables[name] = Variable(self._expand(process, variable.text), variable.origin)
        script = self._expand(process, line)
        if re.match(r"[\s@+]*-", script.value):
            shell.may_fail = True
        shell.run_script(script.without(r"^[\s@+-]+"))

    def _expand(self, process: Process, text: Text, depth: int = 0) -> Text:
        def replace(match: re.Match[str]) -> Text:
            name = match[1] or match[2] or match[3] or ""
            if name == "$":
                return Text.plain("$")
            if name == "MAKE":
                return Text.plain("make")
            if name in ("CURDIR", "shell pwd"):
                return process.get("PWD") or COMPUTED
            if not re.fullmatch(r"[\w.-]+|@", name) or depth > _MAX_NESTING:
                return COMPUTED
            if not process.may_continue(self.command.origin):
                return COMPUTED
            value = process.get(name) or EMPTY
            if name in self._lazy:
                return self._expand(process, value, depth + 1)
            return value

        return text.substitute(_REFERENCE, replace)

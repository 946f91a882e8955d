"""Follows `make` through the conditions and targets of a Makefile."""

import re
from typing import NamedTuple

from prodgate.deployments.command_line import CommandLine, Result, Status
from prodgate.deployments.commands.conditions import negated
from prodgate.deployments.commands.make_variables import MakeVariables, stem_of
from prodgate.deployments.commands.makefile import (
    BALANCED,
    MAKEFILES,
    Assignment,
    Directive,
    Line,
    Rule,
    parse_assignment,
    parse_directive,
    parse_makefile,
)
from prodgate.deployments.commands.options import known_options
from prodgate.deployments.commands.starts import report_missing_name
from prodgate.deployments.facts import Cause, Obstacle
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import COMPUTED, EMPTY, HOLE, Text
from prodgate.model import Doubt, Unknown

_FLAGS = (
    "-n|--just-print|--dry-run -i|--ignore-errors -B|--always-make -s|--quiet|--silent -j|--jobs "
    "-k|--keep-going -r -R -w --no-print-directory -O|--output-sync -v|--version"
)
# The variables of the command line, which reach a nested make and beat its file too.
_OVERRIDES = "MAKEOVERRIDES"
_UNFOLLOWED_TARGETS = (".SECONDEXPANSION", ".IGNORE", ".POSIX")
_COMPARISON = rf"""\(((?:\({BALANCED}\)|[^,(])*?)\s*,\s*(.*)\)|["'](.*)["']\s+["'](.*)["']"""
_COMMAND_LINE = r"(?:\\\n|[^\n])+"

_Command = tuple[Text, Doubt | None]  # with the condition that it stands under


class _Recipe(NamedTuple):
    """What one rule says of one target."""

    rule: Rule
    prerequisites: list[str]
    commands: list[_Command]
    stem: str = ""


def _combined(recipes: list[_Recipe]) -> _Recipe:
    """All that the rules of a target say."""
    commands: list[_Command] = []
    prerequisites: list[str] = []
    stem = ""
    for recipe in recipes:
        needed = [each.replace("%", recipe.stem, 1) for each in recipe.prerequisites]
        if not recipe.commands:
            prerequisites += needed
            continue
        # A later recipe replaces an earlier one, unless it may not be there.
        if not recipe.rule.adds_commands and not recipe.commands[0][1]:
            commands = []
        commands += recipe.commands
        prerequisites, stem = [*needed, *prerequisites], recipe.stem
    return _Recipe(recipes[-1].rule, prerequisites, commands, stem)


def make(process: Process, command: CommandLine) -> Result:
    inner = process.child(command)
    words = [word for word in command.words if not re.fullmatch(r"(?:-j|--jobs=)?\d+", word.value)]
    values = "-C|--directory -f|--makefile|--file"
    options = known_options(inner, command.with_words(words), values, flags=_FLAGS, anywhere=True)
    if options.has("--dry-run", "--version"):
        return Result()
    for directory in options.values("--directory"):
        inner.directory = inner.absolute(directory.value)
    present = [Text.plain(name) for name in MAKEFILES if inner.read(Text.plain(name))]
    texts = [text for text in map(inner.read, options.values("--file") or present[:1]) if text]
    if not texts or any(text.value.strip() == HOLE for text in texts):
        process.machine.add_unseen_step(command.origin, "its Makefile is out of sight")
        process.report(command.origin, Obstacle.UNKNOWN_LAUNCHER)
        return Result()
    inner.may_fail |= options.has("--ignore-errors")
    invocation = _Make(inner, command, MakeVariables(process, inner, command.origin))
    invocation.always_makes = options.has("--always-make")
    goals = invocation.take_variables(options.rest)
    for text in texts:
        invocation.read(text)
    for goal in goals or invocation.default_goals():
        invocation.build(inner, goal)
    return inner.outcome(Result())


class _Make:
    """One use of `make`."""

    def __init__(self, process: Process, command: CommandLine, variables: MakeVariables) -> None:
        self.process = process
        self.command = command
        self.variables = variables
        self.always_makes = False
        self._recipes: dict[str, list[_Recipe]] = {}  # by target
        self._targets: list[str] = []  # those that may be the default
        self._patterns: list[str] = []  # the targets with a `%`
        self._commands: list[_Command] | None = None  # of the last rule
        self._has_unseen_targets = False
        self._built = {"|"}  # which only separates two kinds of prerequisites
        self._unexported: set[str] = set()
        # For each open condition, the answer of each of its tests so far.
        self._conditions: list[list[Status]] = []
        self._doubt: Doubt | None = None  # about the innermost one that is unknown

    def take_variables(self, words: list[Text]) -> list[str]:
        """Sets the variables of the command line. Gives its other words."""
        inherited = self.process.variables.get(_OVERRIDES, Variable(EMPTY)).text.split("[^\0]+")
        goals, overrides = [], []
        for word in [*inherited, *words]:
            assignment = parse_assignment(word)
            if assignment:
                self.variables.from_command_line.discard(assignment.name.value)
                self.variables.assign(self.process, assignment._replace(prefix="export"))
                self.variables.from_command_line.add(assignment.name.value)
                overrides.append(word)
            else:
                goals.append(word.value)
        self.process.variables[_OVERRIDES] = Variable(Text.join(overrides, "\0"))
        return goals

    def read(self, text: Text) -> None:
        snapshot = self.process.machine.repository.snapshot
        for line in snapshot.cached((Line, text.pieces), lambda: list(parse_makefile(text))):
            statement = line.statement
            is_command = line.text.value.startswith("\t") and self._commands is not None
            if not is_command and isinstance(statement, Directive):
                self._follow(statement)
            elif self._is_active is not Status.FAILURE:
                self._read_line(line, is_command=is_command)

    def _read_line(self, line: Line, *, is_command: bool) -> None:
        text, statement = line
        is_indented = text.value.startswith(" ") and not self._commands
        # With spaces in place of its tab, a command may also read as a rule or an assignment.
        is_misread = is_indented and re.match(
            r" +(?!export |override )(?:\w+=\S+ +)*[\w./-]+ +[\w./-]", text.value
        )
        if self._commands is not None and (is_command or is_misread):
            self._commands.append((text, self._condition))
        if is_command:
            return
        if isinstance(statement, Assignment):
            self._commands = None
            if "export" in statement.prefix:
                self._unexported.discard(statement.name.value)
            self.variables.assign(self.process, statement, is_certain=not self._condition)
            if re.match(r"\.RECIPEPREFIX|MAKEFLAGS.*(?:=.*=|\s-[a-z]*[eint])", text.value):
                self.process.add_unknown_form(text.origin, "this form is not understood")
        elif isinstance(statement, Rule):
            self._add(statement)
        elif isinstance(statement, Text) and statement.value:
            self._read_other(statement, text)

    def _read_other(self, code: Text, line: Text) -> None:
        if self._condition:
            return
        if re.match(r"\$|undefine |define |private |-?load ", code.value) or not code.is_known:
            if self.variables.expand(self.process, code).value.strip():
                self.process.add_unknown_form(code.origin, "this form is not understood")
        else:
            self.process.stop_at(code.origin, Cause.MAKE_SYNTAX)
            if self._commands is not None and (line, None) not in self._commands:
                self._commands.append((line, None))

    @property
    def _is_active(self) -> Status:
        answers = set()
        for *earlier, last in self._conditions:
            answers.update([last, *map(negated, earlier)])
        for status in (Status.FAILURE, Status.UNKNOWN):
            if status in answers:
                return status
        return Status.SUCCESS

    @property
    def _condition(self) -> Doubt | None:
        if self._is_active is Status.UNKNOWN:
            return self._doubt
        return None

    def _follow(self, directive: Directive) -> None:
        keyword = directive.keyword
        if keyword.startswith("if"):
            self._conditions.append([self._test(directive)])
        elif keyword in ("else", "endif") and not self._conditions:
            self.process.add_unknown_form(self.command.origin, "its Makefile has a stray `endif`")
        elif keyword == "endif":
            self._conditions.pop()
        elif keyword == "else":
            test = parse_directive(directive.rest)
            self._conditions[-1].append(Status.SUCCESS)
            if test:
                self._conditions[-1][-1] = self._test(test)
        elif self._is_active is Status.FAILURE:
            return
        elif keyword.endswith("export"):
            self._export(directive)
        elif keyword.endswith("include"):
            for path in self._names(directive.rest):
                self._include(path, directive)

    def _test(self, directive: Directive) -> Status:
        keyword, rest = directive
        if self._is_active is Status.FAILURE:
            return Status.FAILURE
        sides = [COMPUTED, EMPTY]
        if keyword.endswith("def"):
            sides[0] = self.process.get(" ".join(self._names(rest))) or EMPTY
        elif match := re.fullmatch(_COMPARISON, rest.value):
            spans = [match.span(index) for index in range(1, 5) if match[index] is not None]
            sides = [self.variables.expand(self.process, rest.slice(*span)) for span in spans]
        if not all(side.is_certain for side in sides):
            self._doubt = Doubt(Unknown.REACH, rest.origin, "this condition may go either way")
            return Status.UNKNOWN
        if (sides[0].value == sides[1].value) == (keyword in ("ifeq", "ifndef")):
            return Status.SUCCESS
        return Status.FAILURE

    def _names(self, text: Text) -> list[str]:
        return self.variables.expand(self.process, text).value.split()

    def _add(self, rule: Rule) -> None:
        commands = []
        if rule.command:
            commands.append((Text.join([Text.plain("\t"), rule.command]), self._condition))
        self._commands = commands
        if rule.assignment:
            self._commands = None
            rule = rule._replace(assignment=self._for_target(rule.assignment))
        prerequisites = self._names(rule.prerequisites)
        for name in self._names(rule.targets):
            stem = ""
            if rule.pattern:
                stem = stem_of(" ".join(self._names(rule.pattern)), name) or ""
            self._note_target(name, rule)
            self._recipes.setdefault(name, []).append(_Recipe(rule, prerequisites, commands, stem))

    def _for_target(self, assignment: Assignment) -> Assignment:
        """A target's own variable, as far as it is settled when the file is read."""
        if assignment.prefix and assignment.operator == "?=":
            self.process.doubt(
                assignment.name.origin, "this may export it for every target", Unknown.VARIABLES
            )
        if self._condition:
            return assignment._replace(value=COMPUTED)
        if assignment.operator.startswith(":"):
            return assignment._replace(value=self.variables.settled(self.process, assignment.value))
        return assignment

    def _note_target(self, name: str, rule: Rule) -> None:
        if HOLE in name or name == ".DEFAULT":
            self._has_unseen_targets = True
        elif name == ".EXPORT_ALL_VARIABLES":
            self._export(Directive("export", EMPTY))
        elif name in _UNFOLLOWED_TARGETS:
            self.process.add_unknown_form(rule.targets.origin, "this target changes every rule")
        elif "%" in name:
            self._patterns.append(name)
        elif not name.startswith(".") and not rule.assignment:
            self._targets.append(name)

    def _include(self, path: str, directive: Directive) -> None:
        text = self.process.read(Text.plain(path))
        if text is None or not text.is_known:
            self.process.doubt(
                directive.rest.origin, "this file is out of sight", Unknown.VARIABLES
            )
            self._has_unseen_targets = True
        elif self.process.may_continue(self.command.origin):
            self.process.depth += 1
            self.read(text)
            self.process.depth -= 1

    def _export(self, directive: Directive) -> None:
        names = self._names(directive.rest)
        if self._condition or HOLE in names:
            why = "it is not known which variables its Makefile exports"
            self.process.doubt(self.command.origin, why, Unknown.VARIABLES)
        for name in names:
            if name not in self.process.variables:
                # make defines it, as empty.
                value = self.process.get(name) or EMPTY
                if self._condition:
                    value = COMPUTED
                self.process.put(name, Variable(value, directive.rest.origin, exported=False))
        if directive.keyword == "unexport":
            self._unexported.update(names)
            if not names:
                self.process.add_unknown_form(self.command.origin, "its Makefile exports nothing")
            return
        self._unexported.difference_update(names)
        if HOLE in names or not directive.rest.value:
            self.process.options |= {"a"}
            names = list(self.process.variables)
        for name in names:
            self.process.export(name)

    def default_goals(self) -> list[str]:
        if ".DEFAULT_GOAL" in self.process.variables:
            return self._names(self.process.variables[".DEFAULT_GOAL"].text)
        return self._targets[:1]

    def _recipes_for(self, name: str) -> list[_Recipe]:
        """A pattern gives its variables to any target, and its commands to one that has none."""
        recipes = list(self._recipes.get(name, ()))
        is_open = not self._is_phony(name) and not any(recipe.commands for recipe in recipes)
        for pattern in sorted(set(self._patterns), key=lambda each: (-len(each), each)):
            stem = stem_of(pattern, name)
            if not stem or (pattern == "%" and self._exists(name)):
                continue
            for recipe in self._recipes[pattern]:
                if recipe.rule.assignment or (is_open and recipe.commands):
                    recipes.insert(0, recipe._replace(stem=stem))
                    is_open = is_open and not recipe.commands
        return recipes

    def _is_phony(self, name: str) -> bool:
        for recipe in self._recipes.get(".PHONY", ()):
            if name in recipe.prerequisites or HOLE in recipe.prerequisites:
                return True
        return False

    def _exists(self, name: str) -> bool:
        path = self.process.absolute(name) or ""
        return self.process.machine.files.has_file(path) or self.process.machine.files.is_folder(
            path
        )

    def build(self, outer: Process, name: str) -> None:
        if name in self._built or not outer.may_continue(self.command.origin):
            return
        self._built.add(name)
        recipes = self._recipes_for(name)
        if not recipes:
            self._build_without_rule(outer, name)
            return
        process = outer.subshell()
        for recipe in recipes:
            if recipe.rule.assignment:
                self.variables.assign_for_target(process, recipe.rule.assignment, self.process)
        _, prerequisites, commands, stem = _combined(recipes)
        for prerequisite in prerequisites:
            self.build(process, prerequisite)
        inputs = list(dict.fromkeys(" ".join(prerequisites).partition("|")[0].split()))
        automatic = {"@": name, "*": stem, "^": " ".join(inputs), "<": "".join(inputs[:1])}
        for symbol, value in automatic.items():
            process.variables[symbol] = Variable(Text.plain(value), exported=False)
        origin = recipes[-1].rule.targets.origin
        if not self._may_be_up_to_date(name, inputs):
            self._run_commands(process, commands, stops_make=True)
        elif inputs:
            process.depend_on(Doubt(Unknown.REACH, origin, "this target may be up to date"))
            self._run_commands(process, commands, stops_make=False)
        elif outer is self.process:
            process.stop_at(origin, Cause.UP_TO_DATE, name)
            self._run_commands(process, commands, stops_make=False)

    def _may_be_up_to_date(self, name: str, inputs: list[str]) -> bool:
        if self.always_makes:
            return False
        return all(self._exists(each) and not self._is_phony(each) for each in [name, *inputs])

    def _build_without_rule(self, outer: Process, name: str) -> None:
        if self._exists(name) or (self._is_phony(name) and not self._has_unseen_targets):
            return
        if outer is self.process and not (self._has_unseen_targets or HOLE in name):
            report_missing_name(self.process, self.command, f"make {name}", name)
        elif outer is self.process or HOLE in name:
            self.process.report(self.command.origin, Obstacle.UNKNOWN_LAUNCHER)
        self.process.machine.add_unseen_step(self.command.origin, "its target is out of sight")

    def _run_commands(
        self, process: Process, commands: list[_Command], *, stops_make: bool
    ) -> None:
        scripts = []
        for line, condition in commands:
            if not line.value.startswith("\t"):
                process.stop_at(line.origin, Cause.MAKE_SYNTAX)
            inner = process.subshell()
            if condition:
                inner.depend_on(condition)
            text = self.variables.expand(inner, line.without(r"(?m)^\t"))
            process.stop = inner.stop
            process.doubts |= inner.doubts.without(Unknown.REACH)
            scripts += [(each, condition) for each in text.split(_COMMAND_LINE)]
        if ".ONESHELL" in self._recipes and scripts:
            whole = Text.join([each.without(r"^\s*[@+-]*") for each, _ in scripts], "\n")
            scripts = [(whole, next(filter(None, (each for _, each in scripts)), None))]
        for script, condition in scripts:
            shell = self._shell(process)
            if condition:
                shell.depend_on(condition)
            may_fail = re.match(r"[\s@+]*-", script.value) is not None
            shell.may_fail |= may_fail
            result = shell.outcome(shell.run_script(script.without(r"^[\s@+-]+")))
            if result.status is Status.FAILURE and stops_make and not (shell.may_fail or condition):
                self.process.stop = self.process.stop or result.stop
                self.process.stop_at(script.origin, Cause.FAILED_TEST)

    def _shell(self, process: Process) -> Process:
        shell = process.child(self.command)
        shell.stop = process.stop or self.process.stop
        self.variables.expand_exported(process, shell)
        for name in self._unexported & shell.variables.keys():
            if process.variables[name] != self.process.variables.get(name):
                why = "a target sets this variable, which the file does not export"
                shell.doubt(shell.variables[name].origin, why, Unknown.VARIABLES)
        for name in (*self._unexported, "SHELL", "PWD"):
            shell.variables.pop(name, None)
        settings = [
            process.variables.get(name, Variable(EMPTY)).text for name in ("SHELL", ".SHELLFLAGS")
        ]
        program = self.variables.expand(process, Text.join(settings, " "))
        if re.match(r"\s*(?:/bin/sh\b|-|$)", program.value):
            shell.options |= {"posix"}
        elif program.is_known and not re.search(r"\b(?:ba|z)sh\b", program.value):
            shell.add_unknown_form(program.origin, "this shell is not known")
        for group in re.findall(r"\s-([a-z]+)", program.value):
            shell.options |= set(group)
        return shell

"""The `ifeq`, `ifdef`, `else` and `endif` of a Makefile."""

import re

from prodgate.deployments.command_line import Status
from prodgate.deployments.commands.conditions import negated
from prodgate.deployments.commands.make.syntax import BALANCED, Directive, parse_directive
from prodgate.deployments.commands.make.variables import MakeVariables
from prodgate.deployments.process import Process
from prodgate.deployments.text import COMPUTED, EMPTY
from prodgate.model import Doubt, Origin, Unknown

_COMPARISON = rf"""\(((?:\({BALANCED}\)|[^,(])*?)\s*,\s*(.*)\)|["'](.*)["']\s+["'](.*)["']"""


class Conditions:
    """The conditions that are open at a line."""

    def __init__(self, process: Process, variables: MakeVariables) -> None:
        self.process = process
        self.variables = variables
        self._answers: list[list[Status]] = []  # for each, the answer of each of its tests so far
        self._doubt: Doubt | None = None  # about the innermost one that is unknown

    @property
    def skips_line(self) -> bool:
        return Status.FAILURE in self._holding()

    @property
    def doubt(self) -> Doubt | None:
        """Why make may or may not read the line."""
        if Status.UNKNOWN in self._holding():
            return self._doubt
        return None

    def follow(self, directive: Directive, line: Origin) -> None:
        if directive.keyword.startswith("if"):
            self._answers.append([self._test(directive)])
        elif not self._answers:
            self.process.add_unknown_form(line, "this belongs to no condition")
        elif directive.keyword == "endif":
            self._answers.pop()
        else:
            self._answers[-1].append(Status.SUCCESS)
            if test := parse_directive(directive.rest):
                self._answers[-1][-1] = self._test(test)

    def _holding(self) -> set[Status]:
        """A branch is taken if its test holds, and no earlier one did."""
        answers = set()
        for *earlier, last in self._answers:
            answers.update([last, *map(negated, earlier)])
        return answers

    def _test(self, directive: Directive) -> Status:
        keyword, rest = directive
        if self.skips_line:
            return Status.FAILURE
        sides = [COMPUTED, EMPTY]
        if keyword.endswith("def"):
            sides[0] = self.process.get(" ".join(self.variables.names(rest))) or EMPTY
        elif match := re.fullmatch(_COMPARISON, rest.value):
            spans = [match.span(index) for index in range(1, 5) if match[index] is not None]
            sides = [self.variables.expand(self.process, rest.slice(*span)) for span in spans]
        if not all(side.is_certain for side in sides):
            self._doubt = Doubt(Unknown.REACH, rest.origin, "this condition may go either way")
            return Status.UNKNOWN
        if (sides[0].value == sides[1].value) == (keyword in ("ifeq", "ifndef")):
            return Status.SUCCESS
        return Status.FAILURE

"""The conditions and loops of a shell script."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import Self

from tree_sitter import Node as Syntax

from prodgate.deployments.branches import join_branches, start_branch, target_of
from prodgate.deployments.command_line import SUCCESS, Result, Status
from prodgate.deployments.commands.conditions import negated
from prodgate.deployments.process import Jump, Process
from prodgate.deployments.shell.redirections import typed_words
from prodgate.deployments.shell.words import Words
from prodgate.deployments.text import COMPUTED, EMPTY, Text

_MAX_LOOP_TURNS = 200

_Clause = tuple[Status, Sequence[Syntax]]


class ControlFlow(ABC):
    """Decides which statements of one script a process runs, and how often."""

    def __init__(self, script: Text, process: Process) -> None:
        self.script = script
        self.process = process
        self.words = Words(process)

    @abstractmethod
    def run(self, node: Syntax) -> Result:
        """Follows one statement."""

    def _in(self, process: Process) -> Self:
        return type(self)(self.script, process)

    def _raw(self, node: Syntax) -> Text:
        return self.script.slice(node.start_byte, node.end_byte)

    def _sequence(self, nodes: Iterable[Syntax]) -> Result:
        results = [SUCCESS]
        for node in nodes:
            if node.type == "comment" or self.process.jump:
                continue
            if node.next_sibling and node.next_sibling.type == "&":
                results.append(Result(output=self._in(self.process.subshell()).run(node).output))
            else:
                results.append(self.run(node))
        output = Text.join(result.output for result in results)
        if self.process.waiting and output.value:
            output = COMPUTED
        return results[-1]._replace(output=output)

    def _tested(self, follow: Callable[[], Result]) -> Result:
        """Follows commands whose failure does not end the script."""
        was_tested, self.process.is_tested = self.process.is_tested, True
        result = follow()
        self.process.is_tested = was_tested
        return result

    def _if(self, node: Syntax) -> Result:
        return self._choose(node, self._if_clauses(node))

    def _if_clauses(self, node: Syntax) -> Iterator[_Clause]:
        for clause in [node, *(child for child in node.children if child.type.endswith("_clause"))]:
            status = Status.SUCCESS
            statements: list[Syntax] = []
            for child in clause.children:
                if child.type == "then":
                    status = self._tested(partial(self._sequence, statements)).status
                    statements = []
                elif child.is_named and not child.type.endswith("_clause"):
                    statements.append(child)
            yield status, statements

    def _case(self, node: Syntax) -> Result:
        items = [child for child in node.children if child.type == "case_item"]
        end = next((child.start_byte for child in node.children if child.type == "in"), 0)
        value = self.words.expand(self.script.slice(node.start_byte + len("case"), end).strip())
        clauses = []
        for item in items:
            if item.children[-1].type in (";&", ";;&"):
                self.process.add_unknown_form(self._raw(item.children[-1]).origin)
            nodes = item.children_by_field_name("value")
            patterns = self.words.patterns(Text.join(typed_words(self.script, nodes), " "))
            status = Status.FAILURE
            if not value.is_certain or not all(word.is_certain for word, _ in patterns):
                status = Status.UNKNOWN
            for _, pattern in patterns:
                if pattern == "*" or (value.is_certain and fnmatchcase(value.value, pattern)):
                    status = Status.SUCCESS
            clauses.append((status, item.named_children[len(nodes) :]))
        return self._choose(node, clauses)

    def _choose(self, node: Syntax, clauses: Iterable[_Clause]) -> Result:
        """Takes the first clause whose test succeeds, or each one whose test may."""
        branches: list[Process] = []
        outputs = []
        for status, statements in clauses:
            if status is Status.FAILURE:
                continue
            if status is Status.SUCCESS and not branches:
                return self._sequence(statements)
            branches.append(start_branch(self.process, self._raw(node).origin))
            outputs.append(self._in(branches[-1])._sequence(statements).output)
            if status is Status.SUCCESS:
                break
        else:
            if not branches:
                return SUCCESS
            branches.append(self.process.fork())
            branches[-1].status = Status.SUCCESS
        join_branches(self.process, branches)
        if any(output.value for output in outputs):
            return Result(self.process.status)
        return Result(self.process.status, EMPTY)

    def _for(self, node: Syntax) -> Result:
        name, body = self._raw(node.named_children[0]), node.named_children[-1]
        values = list(self.process.arguments[1:])
        if any(child.type == "in" for child in node.children):
            typed = typed_words(self.script, node.children_by_field_name("value"))
            values = [value for word in typed for value in self.words.expand_all(word)]
        # A pattern that matches nothing in sight may match what the job has made.
        is_known = all(value.is_known and "*" not in value.value for value in values)
        results = [SUCCESS]
        with target_of(Jump.BREAK, self.process):
            if len(values) > _MAX_LOOP_TURNS or node.children[0].type == "select":
                values, is_known = [COMPUTED], False
            for value in values:
                if self.process.jump:
                    break
                if "*" in value.value:
                    value = COMPUTED
                self.process.assign(name, value)
                if not is_known and not value.is_known:
                    self._forget_what_changes(body)
                with target_of(Jump.CONTINUE, self.process):
                    results.append(self.run(body))
        return Result(self.process.status, Text.join(result.output for result in results))

    def _while(self, node: Syntax) -> Result:
        """Follows each turn for as long as the condition is known, and the rest as one."""
        process = self.process
        *condition, body = node.named_children
        outputs, run_count, is_retry = [], len(process.machine.runs), False
        with target_of(Jump.BREAK, process):
            for turn in range(_MAX_LOOP_TURNS + 1):
                before = _state(process)
                status = Status.UNKNOWN
                if node.type == "while_statement":
                    status = self._tested(partial(self._sequence, condition)).status
                if node.children[0].type == "until":
                    status = negated(status)
                if status is Status.FAILURE:
                    break
                if status is not Status.SUCCESS or is_retry or turn == _MAX_LOOP_TURNS:
                    self._forget_what_changes(node)
                    with target_of(Jump.CONTINUE, process):
                        outputs.append(self._choose(node, [(Status.UNKNOWN, [body])]).output)
                    break
                with target_of(Jump.CONTINUE, process):
                    outputs.append(self.run(body).output)
                after = _state(process)
                if process.jump or after == before:
                    break
                # A loop that only counts its tries starts the same runs again and again.
                is_retry = bool(process.waiting) and after[1:] == before[1:]
                if is_retry and len(process.machine.runs) > run_count:
                    self._forget_what_changes(node)
                    break
        return Result(output=Text.join(outputs))

    def _forget_what_changes(self, loop: Syntax) -> None:
        """Makes unseen what an earlier turn of a loop may have set."""
        text = self._raw(loop)
        for match in re.finditer(r"(?<![\w-])([A-Za-z_]\w*)(?:[+:]?=|\+\+| = )", text.value):
            if match[1] != "IFS":
                self.process.assign(text.slice(*match.span(1)), COMPUTED)
        if re.search(r"\bshift\b", text.value):
            self.process.arguments = [self.process.script_name, COMPUTED]


def _state(process: Process) -> tuple[object, ...]:
    values = {name: variable.text.value for name, variable in process.variables.items()}
    return values, len(process.arguments), process.stdin, process.directory

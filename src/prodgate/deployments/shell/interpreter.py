"""Walks the syntax tree of a shell script, and hands each command on."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial

import tree_sitter_bash
from tree_sitter import Language, Parser
from tree_sitter import Node as Syntax

from prodgate.deployments.branches import join_branches, start_branch, target_of
from prodgate.deployments.command_line import SILENT, SUCCESS, CommandLine, Result, Status
from prodgate.deployments.commands.conditions import negated, test_expression
from prodgate.deployments.facts import Cause, Obstacle
from prodgate.deployments.process import Jump, Process, Variable
from prodgate.deployments.shell.arithmetic import calculate
from prodgate.deployments.shell.control_flow import ControlFlow
from prodgate.deployments.shell.redirections import read_input, typed_words, write_output
from prodgate.deployments.shell.words import ASSIGNMENT
from prodgate.deployments.text import EMPTY, Text
from prodgate.model import Unknown

_REDIRECTS = frozenset({"file_redirect", "heredoc_redirect", "herestring_redirect"})
_COMMANDS = re.compile(r"(?:declaration_|unset_)?command|variable_assignments?")
_DECLARATIONS = ("export", "local", "declare", "typeset", "readonly")
_RESERVED_WORDS = ("do", "done", "then", "elif", "else", "fi", "esac")
_JUMPS = r"(?s)(?:\{.*)?\b(?:exit|return|break|continue)\b"
# What follows `||` when a failure is to be ignored.
_IGNORES_FAILURE = r"(?s)(?:\{\s*)?(?:true|:|echo|printf|exit 0)(?!.*\b(?:exit(?! 0)|false)\b)"


@cache
def _language() -> Language:
    return Language(tree_sitter_bash.language())


def run_script(process: Process, script: Text) -> Result:
    def parse() -> Syntax:
        # With one byte for each character, the parser's offsets are offsets in the text.
        data = re.sub(r"[^\x01-\x7f]", "x", script.value).encode()
        # It would drop an escaped space, such as one after the backslash that continues a line.
        data = re.sub(rb"(\\\\)|\\[ \t]", lambda match: match[1] or b"xx", data)
        # It cuts a word such as `$A/$B-x` in the wrong places, so it is shown no variables.
        data = re.sub(rb"\$(?=[A-Za-z_])", b"x", data)
        # The grammar knows no here-string after an output, so it is shown an input file there.
        data = re.sub(rb"(>[^\n<>|;]*+)<<<", rb"\1<  ", data)
        return Parser(_language()).parse(data + b"\n").root_node

    repository = process.machine.repository
    tree = repository.snapshot.cached((Syntax, script.value), parse)
    if tree.has_error:
        process.machine.add_unseen_step(script.origin, "this script could not be parsed")
        if repository.may_start_program(script.value):
            process.cannot_follow(script.origin, Obstacle.SHELL_SYNTAX)
    return _Interpreter(script, process).run(tree)


class _Interpreter(ControlFlow):
    """One script in one process."""

    def run(self, node: Syntax, tail: Sequence[Syntax] = ()) -> Result:
        """`tail` holds the redirections and pipes that follow its last command.

        The parser puts them around a whole list.
        """
        process = self.process
        if process.jump:
            return Result(process.status, EMPTY)
        if not process.take_step():
            process.give_up(self._raw(node).origin)
            return SILENT
        process.depth += 1
        if node.type == "list":
            result = self._list(node, tail)
        elif node.type in ("pipeline", "redirected_statement"):
            first, *own = [child for child in node.named_children if child.type != "comment"]
            if first.type in _REDIRECTS:
                first, own = first.children[0], [first, *own]
            result = self.run(first, [*own, *tail])
        elif all(each.type in _REDIRECTS for each in tail):
            result = self._with_redirects(node, tail)
        else:
            result = self._pipeline([node, *tail], process.stdin)
            self._exit_on_failure(node, result)
        process.depth -= 1
        process.status = result.status
        return result

    def _statement(self, node: Syntax, more_words: Sequence[Text]) -> Result:
        if _COMMANDS.fullmatch(node.type):
            result = self._command(node, more_words)
        elif node.type in _HANDLERS:
            result = _HANDLERS[node.type](self, node)
        else:
            if node.type == "ERROR":
                self.process.is_tested = True  # its commands are out of their context
            result = self._sequence(node.named_children)
        if node.type in ("command", "test_command", "subshell"):
            self._exit_on_failure(node, result)
        return result

    def _exit_on_failure(self, node: Syntax, result: Result) -> None:
        process = self.process
        is_fatal = "e" in process.options and not process.is_tested and not process.jump
        if result.status is Status.FAILURE and is_fatal:
            process.stop = process.stop or result.stop
            process.stop_at(self._raw(node).origin, Cause.FAILED_TEST)

    def _subshell(self, node: Syntax) -> Result:
        shell = self.process.subshell()
        return shell.outcome(self._in(shell)._sequence(node.named_children))

    def _group(self, node: Syntax) -> Result:
        if node.children[0].type != "((":
            return self._sequence(node.named_children)
        expression = self.script.slice(node.start_byte + 2, node.end_byte - 2)
        value = calculate(self.process, self.words.expand(expression))
        if not value.is_known:
            return Result(Status.UNKNOWN, EMPTY)
        if value.value == "0":
            return Result(Status.FAILURE, EMPTY)
        return SUCCESS

    def _command(self, node: Syntax, more_words: Sequence[Text]) -> Result:
        process = self.process
        nodes = [child for child in node.children if child.type not in _REDIRECTS]
        typed = [*typed_words(self.script, nodes), *more_words]
        assignments = []
        while typed and ASSIGNMENT.match(typed[0].value):
            assignments.append(typed.pop(0))
        words = []
        for word in typed:
            if typed[0].value in _DECLARATIONS and ASSIGNMENT.match(word.value):
                words.append(self.words.assignment(word))
            else:
                words += self.words.expand_all(word)
        shadowed: dict[str, Variable | None] = {}
        for assignment in assignments:
            name, value = self.words.assignment(assignment).partition("=")
            shadowed.setdefault(name.value, process.variables.get(name.value))
            process.assign(name, value or EMPTY, export=bool(words))
        if not words:
            if re.search(r"\$\(|`", self._raw(node).value):
                return Result(Status.LIKELY_SUCCESS, EMPTY)
            return SUCCESS
        if typed[0].value in _RESERVED_WORDS:  # The parser has taken a block for commands.
            process.cannot_follow(typed[0].origin, Obstacle.SHELL_SYNTAX)
        if words[0].value in process.functions:
            result = _call(process, words)
        else:
            origin = Text.join(typed).origin
            result = process.run_command(CommandLine(words, origin, process.stdin))
        for each, variable in shadowed.items():
            process.put(each, variable)
        return result

    def _define(self, node: Syntax) -> Result:
        name, body = node.named_children[0], node.child_by_field_name("body")
        if body:
            redirects = node.children_by_field_name("redirect")
            self.process.functions[self._raw(name).value] = partial(self._run_in, body, redirects)
        return SUCCESS

    def _run_in(self, body: Syntax, redirects: Sequence[Syntax], process: Process) -> Result:
        return self._in(process).run(body, redirects)

    def _negation(self, node: Syntax) -> Result:
        result = self._tested(partial(self._sequence, node.named_children))
        return Result(negated(result.status), result.output)

    def _test(self, node: Syntax) -> Result:
        first, last = node.children[0], node.children[-1]
        inside = self.script.slice(first.end_byte, last.start_byte)
        if first.type == "[[":
            self.process.need_bash(self._raw(node).origin)
            return Result(test_expression(self.process, self.words.patterns(inside)), EMPTY)
        if first.type == "((":
            return self._group(node)
        words = [Text.plain("test"), *self.words.expand_all(inside)]
        return self.process.run_command(CommandLine(words, self._raw(node).origin))

    def _list(self, node: Syntax, tail: Sequence[Syntax]) -> Result:
        """Commands joined by `&&` and `||`. The parser nests them from the left."""
        later: list[tuple[str, Syntax]] = []
        while node.type == "list":
            first, *_, last = node.named_children
            later.append((node.children[1].type, last))
            node = first
        may_fail = self.process.may_fail
        operator, last = later.pop(0)
        if operator == "||" and re.match(_IGNORES_FAILURE, self._raw(last).value):
            self.process.may_fail = True
        result = self._tested(partial(self.run, node))
        for each in reversed(later):
            result = self._tested(partial(self._after, result, *each))
        result = self._after(result, operator, last, tail)
        self.process.may_fail = may_fail
        return result

    def _after(
        self, before: Result, operator: str, node: Syntax, tail: Sequence[Syntax] = ()
    ) -> Result:
        status = before.status
        if operator == "||":
            status = negated(status)
        elif status is Status.UNSURE:
            status = Status.LIKELY_SUCCESS
        if status is Status.FAILURE or self.process.jump:
            return before
        # In `git diff --quiet && exit 0`, the program is a test.
        is_test = status is Status.LIKELY_SUCCESS and re.match(_JUMPS, self._raw(node).value)
        if status is not Status.UNKNOWN and not is_test:
            result = self.run(node, tail)
            if status is Status.LIKELY_SUCCESS and result.status is Status.SUCCESS:
                result = Result(Status.LIKELY_SUCCESS, result.output)
            return result._replace(output=Text.join([before.output, result.output]))
        branch = start_branch(self.process, self._raw(node).origin)
        output = self._in(branch).run(node, tail).output
        if before.status is Status.LIKELY_SUCCESS and not is_test:
            if not branch.jump and not branch.stop:
                self.process.doubts |= branch.doubts.without(Unknown.REACH)
            return before
        join_branches(self.process, [branch, self.process.fork()])
        if output.value:
            return Result(Status.UNKNOWN)
        return Result(Status.UNKNOWN, before.output)

    def _pipeline(self, nodes: Sequence[Syntax], stdin: Text) -> Result:
        stages: list[list[Syntax]] = []
        for node in nodes:
            if node.type not in _REDIRECTS or not stages:
                stages.append([])
            stages[-1].append(node)
        results = []
        for stage, *redirects in stages:
            shell = self.process.subshell()
            shell.stdin = stdin
            results.append(shell.outcome(self._in(shell).run(stage, redirects)))
            stdin = results[-1].output
        # The parser gives a `!` to the first command alone.
        if nodes[0].type == "negated_command":
            return Result(Status.UNKNOWN, stdin)
        is_unsure = any(each.status in (Status.FAILURE, Status.UNKNOWN) for each in results[:-1])
        if is_unsure and "pipefail" in self.process.options:
            return Result(Status.UNKNOWN, stdin)
        return results[-1]

    def _with_redirects(self, node: Syntax, outer: Sequence[Syntax]) -> Result:
        redirects = list(outer)
        if node.type == "command":
            redirects += [child for child in node.named_children if child.type in _REDIRECTS]
        if not redirects:
            return self._statement(node, ())
        # The parser puts the rest of a here-document's first line inside it.
        here_documents = [each for each in redirects if each.type == "heredoc_redirect"]
        more_words = []
        for document in here_documents:
            redirects += document.children_by_field_name("redirect")
            more_words += typed_words(self.script, document.children_by_field_name("argument"))
        stdin, given = self.process.stdin, None
        for redirect in redirects:
            given = read_input(self.words, self.script, redirect) or given
            targets = typed_words(self.script, redirect.children_by_field_name("destination"))
            more_words += targets[1:]
        self.process.stdin = given or stdin
        result = self._statement(node, more_words)
        if given:
            self.process.stdin = stdin
        for redirect in redirects:
            result = write_output(self.words, self.script, redirect, result, self._raw(node).origin)
        for document in here_documents:
            result = self._rest_of_line(document, result)
        return result

    def _rest_of_line(self, here_document: Syntax, result: Result) -> Result:
        for child in here_document.named_children:
            if child.type == "pipeline":
                result = self._pipeline(child.named_children, result.output)
        operator = here_document.child_by_field_name("operator")
        right = here_document.child_by_field_name("right")
        if operator and right:
            return self._after(result, operator.type, right)
        return result


def _call(process: Process, words: Sequence[Text]) -> Result:
    arguments, shadowed = process.arguments, process.shadowed
    process.shadowed = {}
    process.arguments = [process.script_name, *words[1:]]
    with target_of(Jump.RETURN, process):
        result = process.functions[words[0].value](process)
    for name, variable in process.shadowed.items():
        process.put(name, variable)
    process.arguments, process.shadowed = arguments, shadowed
    return result._replace(status=process.status)


_HANDLERS: dict[str, Callable[[_Interpreter, Syntax], Result]] = {
    "subshell": _Interpreter._subshell,
    "compound_statement": _Interpreter._group,
    "function_definition": _Interpreter._define,
    "negated_command": _Interpreter._negation,
    "test_command": _Interpreter._test,
    "if_statement": _Interpreter._if,
    "case_statement": _Interpreter._case,
    "for_statement": _Interpreter._for,
    "while_statement": _Interpreter._while,
    "c_style_for_statement": _Interpreter._while,
}

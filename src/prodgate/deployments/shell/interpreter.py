"""Walks the syntax tree of a shell script, and hands each command on."""

import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Parser
from tree_sitter import Node as Syntax

from prodgate.deployments.command_line import SILENT, CommandLine, Result, Status
from prodgate.deployments.commands.conditions import negated
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.shell.branches import join_branches, start_branch
from prodgate.deployments.shell.redirections import read_input, write_output
from prodgate.deployments.shell.words import Words, expand_patterns
from prodgate.deployments.text import COMPUTED, EMPTY, Text
from prodgate.model import Unknown

_MAX_LOOP_TURNS = 50
_REDIRECTS = frozenset({"file_redirect", "heredoc_redirect", "herestring_redirect"})
_TEST_PARTS = frozenset({"unary_expression", "binary_expression", "parenthesized_expression"})
_EXPORTS = r"export\b|\w+(?: +-\w+)* +-[a-zA-Z]*x"
_LEAVES = r"(?s)(?:\{.*)?\b(?:exit|return)\b"
# What follows `||` when a failure is to be ignored.
_IGNORES_FAILURE = r"(?s)(?:\{\s*)?(?:true|:|echo|printf|exit 0)(?!.*\b(?:exit(?! 0)|false)\b)"


class _Streams(NamedTuple):
    """What a statement reads, and the redirections that the parser put on a list around it."""

    stdin: Text = COMPUTED
    redirects: Sequence[Syntax] = ()


_NO_STREAMS = _Streams()


@cache
def _language() -> Language:
    return Language(tree_sitter_bash.language())


def run_script(process: Process, script: Text) -> Result:
    def parse() -> Syntax:
        # With one byte for each character, the parser's offsets are offsets in the text.
        data = re.sub(r"[^\x01-\x7f]", "x", script.value).encode()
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


class _Interpreter:
    """One script in one process."""

    def __init__(self, script: Text, process: Process) -> None:
        self.script = script
        self.process = process
        self.words = Words(script, process, self._capture)

    def run(self, node: Syntax, streams: _Streams = _NO_STREAMS) -> Result:
        process = self.process
        if process.has_ended or node.type == "comment":
            return SILENT
        if not process.take_step():
            process.give_up(self.words.raw(node).origin)
            return SILENT
        process.depth += 1
        if node.type == "list":
            result = self._list(node, streams)
        elif node.type == "pipeline":
            result = self._pipeline(node, streams)
        elif node.type == "redirected_statement":
            result = self._redirected(node, streams)
        else:
            result = self._with_redirects(node, streams)
        process.depth -= 1
        return result

    def _in(self, process: Process) -> "_Interpreter":
        return _Interpreter(self.script, process)

    def _statement(self, node: Syntax, stdin: Text, more_words: Sequence[Syntax]) -> Result:
        if node.type == "command":
            return self._command(node, stdin, more_words)
        if node.type == "subshell":
            return self._in(self.process.subshell())._sequence(node.named_children)
        handler = _HANDLERS.get(node.type)
        if handler:
            return handler(self, node)
        return self._sequence(node.named_children)

    def _sequence(self, nodes: Sequence[Syntax]) -> Result:
        results = [self.run(node) for node in nodes if node.type != "comment"]
        if not results:
            return SILENT
        return Result(results[-1].status, Text.join(result.output for result in results))

    def _capture(self, node: Syntax) -> Text:
        return self._in(self.process.subshell())._sequence(node.named_children).output

    def _command(self, node: Syntax, stdin: Text, more_words: Sequence[Syntax]) -> Result:
        process = self.process
        word_nodes = []
        for child in node.named_children:
            if child.type == "variable_assignment":
                if process is self.process:
                    process = self.process.subshell()
                self._in(process)._assign(child, export=True)
            elif child.type not in _REDIRECTS:
                word_nodes.append(child)
        words = self.words.expand_all([*word_nodes, *more_words])
        start = node.start_byte
        if word_nodes:
            start = word_nodes[0].start_byte
        origin = self.script.slice(start, node.end_byte).origin
        if words and words[0].value in process.functions:
            return _call(process, words)
        return process.run_command(CommandLine(words, origin, stdin))

    def _assign(self, node: Syntax, *, export: bool = False) -> Result:
        name = self.words.raw(node.children[0])
        value_node = node.child_by_field_name("value")
        value = EMPTY
        if value_node:
            value = self.words.expand(value_node)
        if node.children[1].type == "+=":
            value = Text.join([self.process.get(name.value) or EMPTY, value])
        self.process.assign(name, value, export=export)
        return SILENT

    def _declaration(self, node: Syntax) -> Result:
        export = re.match(_EXPORTS, self.words.typed(node)) is not None
        for child in node.named_children:
            if node.children[0].type == "local":
                name = self.words.typed(child).partition("=")[0]
                self.process.shadowed.setdefault(name, self.process.variables.get(name))
            if child.type == "variable_assignment":
                self._assign(child, export=export)
            elif export or self.process.exports_all:
                words = [Text.plain("export"), *self.words.expand_all([child])]
                self.process.run_command(CommandLine(words, self.words.raw(child).origin))
        return SILENT

    def _unset(self, node: Syntax) -> Result:
        for name in self.words.expand_all(node.named_children):
            self.process.put(name.value, None)
        return SILENT

    def _define(self, node: Syntax) -> Result:
        name, body = node.named_children[0], node.child_by_field_name("body")
        if body:
            self.process.functions[self.words.typed(name)] = partial(self._run_in, body)
        return SILENT

    def _run_in(self, body: Syntax, process: Process) -> Result:
        return self._in(process).run(body)

    def _negation(self, node: Syntax) -> Result:
        result = self._sequence(node.named_children)
        return Result(negated(result.status), result.output)

    def _test(self, node: Syntax) -> Result:
        words = [self.words.expand(part) for part in _test_parts(node)]
        command = CommandLine([Text.plain("test"), *words[1:-1]], self.words.raw(node).origin)
        return self.process.run_command(command)

    def _list(self, node: Syntax, streams: _Streams) -> Result:
        """Commands joined by `&&` and `||`. The parser nests them from the left."""
        later: list[tuple[str, Syntax]] = []
        while node.type == "list":
            first, *_, last = node.named_children
            later.append((node.children[1].type, last))
            node = first
        later.reverse()
        may_fail = self.process.may_fail
        operator, last = later[-1]
        if operator == "||" and re.match(_IGNORES_FAILURE, self.words.typed(last)):
            self.process.may_fail = True
        result = self.run(node, _Streams(streams.stdin))
        for operator, statement in later[:-1]:
            result = self._after(result, operator, statement, _NO_STREAMS)
        result = self._after(result, *later[-1], _Streams(redirects=streams.redirects))
        self.process.may_fail = may_fail
        return result

    def _after(self, before: Result, operator: str, node: Syntax, streams: _Streams) -> Result:
        status = before.status
        if operator == "||":
            status = negated(status)
        if status is Status.FAILURE:
            return before
        if status is not Status.UNKNOWN:
            had_ended = self.process.has_ended
            result = self.run(node, streams)
            if status is Status.LIKELY_SUCCESS and re.match(_LEAVES, self.words.typed(node)):
                # In `git diff --quiet && exit 0`, the program is a test.
                self.process.has_ended = had_ended
            if status is Status.LIKELY_SUCCESS and result.status is Status.SUCCESS:
                result = Result(Status.LIKELY_SUCCESS, result.output)
            return Result(result.status, Text.join([before.output, result.output]))
        branch = start_branch(self.process, self.words.raw(node).origin)
        self._in(branch).run(node, streams)
        if before.status is Status.LIKELY_SUCCESS:
            if not branch.has_ended:
                self.process.doubts |= branch.doubts.without(Unknown.REACH)
            return before
        join_branches(self.process, [branch, self.process.subshell()])
        return Result(Status.UNKNOWN)

    def _pipeline(self, node: Syntax, streams: _Streams) -> Result:
        *first, last = node.named_children
        stdin = streams.stdin
        for stage in first:
            stdin = self._in(self.process.subshell()).run(stage, _Streams(stdin)).output
        return self._in(self.process.subshell()).run(last, _Streams(stdin, streams.redirects))

    def _redirected(self, node: Syntax, streams: _Streams) -> Result:
        redirects = [child for child in node.named_children if child.type in _REDIRECTS]
        streams = _Streams(streams.stdin, [*redirects, *streams.redirects])
        body = node.child_by_field_name("body")
        if body is None:
            return self._with_redirects(redirects[0].children[0], streams)
        return self.run(body, streams)

    def _with_redirects(self, node: Syntax, streams: _Streams) -> Result:
        redirects = list(streams.redirects)
        if node.type == "command":
            redirects += [child for child in node.named_children if child.type in _REDIRECTS]
        if not redirects:
            return self._statement(node, streams.stdin, ())
        # The parser puts the rest of a here-document's first line inside it.
        here_documents = [each for each in redirects if each.type == "heredoc_redirect"]
        more_words = []
        for document in here_documents:
            redirects += document.children_by_field_name("redirect")
            more_words += document.children_by_field_name("argument")
        stdin = streams.stdin
        for redirect in redirects:
            stdin = read_input(self.words, redirect) or stdin
            more_words += redirect.children_by_field_name("destination")[1:]
        result = self._statement(node, stdin, more_words)
        for redirect in redirects:
            result = write_output(self.words, redirect, result, node)
        for document in here_documents:
            result = self._rest_of_line(document, result)
        return result

    def _rest_of_line(self, here_document: Syntax, result: Result) -> Result:
        for child in here_document.named_children:
            if child.type == "pipeline":
                result = self._pipeline(child, _Streams(result.output))
        operator = here_document.child_by_field_name("operator")
        right = here_document.child_by_field_name("right")
        if operator and right:
            return self._after(result, operator.type, right, _NO_STREAMS)
        return result

    def _if(self, node: Syntax) -> Result:
        clauses = [node]
        clauses += [child for child in node.children if child.type.endswith("_clause")]
        return self._choose(node, self._if_clauses(clauses))

    def _if_clauses(self, clauses: list[Syntax]) -> Iterator[tuple[Status, list[Syntax]]]:
        for clause in clauses:
            status = Status.SUCCESS
            statements: list[Syntax] = []
            for child in clause.children:
                if child.type == "then":
                    status = self._sequence(statements).status
                    statements = []
                elif child.is_named and not child.type.endswith("_clause"):
                    statements.append(child)
            yield status, statements

    def _case(self, node: Syntax) -> Result:
        value = self.words.expand(node.named_children[0])
        clauses = []
        for item in node.named_children[1:]:
            pattern_nodes = item.children_by_field_name("value")
            patterns = [self.words.expand(pattern).value for pattern in pattern_nodes]
            if "*" in patterns or any(fnmatchcase(value.value, each) for each in patterns):
                status = Status.SUCCESS
            else:
                status = Status.FAILURE
            if "*" not in patterns and not value.is_certain:
                status = Status.UNKNOWN
            clauses.append((status, item.named_children[len(pattern_nodes) :]))
        return self._choose(node, iter(clauses))

    def _choose(self, node: Syntax, clauses: Iterator[tuple[Status, list[Syntax]]]) -> Result:
        """Takes the first clause whose test succeeds, or each one whose test may."""
        branches: list[Process] = []
        outputs = []
        for status, statements in clauses:
            if status is Status.FAILURE:
                continue
            if status is Status.SUCCESS and not branches:
                return self._sequence(statements)
            branches.append(start_branch(self.process, self.words.raw(node).origin))
            outputs.append(self._in(branches[-1])._sequence(statements).output)
            if status is Status.SUCCESS:
                break
        else:
            branches.append(self.process.subshell())
        join_branches(self.process, branches)
        if any(output.value for output in outputs):
            return Result()
        return SILENT

    def _for(self, node: Syntax) -> Result:
        name, body = self.words.raw(node.named_children[0]), node.named_children[-1]
        values = self.words.expand_all(node.children_by_field_name("value"))
        if not any(child.type == "in" for child in node.children):
            values = list(self.process.arguments[1:])
        values = expand_patterns(self.process, values)
        if not 0 < len(values) <= _MAX_LOOP_TURNS:
            values = [COMPUTED]
        outputs = []
        for value in values:
            self.process.assign(name, value)
            outputs.append(self.run(body).output)
        return Result(output=Text.join(outputs))

    def _loop(self, node: Syntax) -> Result:
        """A loop with a condition, which is followed once."""
        *condition, body = node.named_children
        if node.type == "while_statement":
            self._sequence(condition)
        else:
            header = self.script.value[node.start_byte : body.start_byte]
            for name in re.findall(r"\b(\w+) *=", header):
                self.process.put(name, Variable(COMPUTED, exported=False))
        return self._choose(node, iter([(Status.UNKNOWN, [body])]))


def _call(process: Process, words: Sequence[Text]) -> Result:
    arguments, shadowed = process.arguments, process.shadowed
    process.shadowed = {}
    process.arguments = [process.script_name, *words[1:]]
    result = process.functions[words[0].value](process)
    for name, variable in process.shadowed.items():
        process.put(name, variable)
    process.arguments, process.shadowed = arguments, shadowed
    process.has_ended = False
    return result


def _test_parts(node: Syntax) -> Iterator[Syntax]:
    pending = list(reversed(node.children))
    while pending:
        part = pending.pop()
        if part.type in _TEST_PARTS:
            pending += reversed(part.children)
        else:
            yield part


_HANDLERS: dict[str, Callable[[_Interpreter, Syntax], Result]] = {
    "variable_assignment": _Interpreter._assign,
    "declaration_command": _Interpreter._declaration,
    "unset_command": _Interpreter._unset,
    "function_definition": _Interpreter._define,
    "negated_command": _Interpreter._negation,
    "test_command": _Interpreter._test,
    "if_statement": _Interpreter._if,
    "case_statement": _Interpreter._case,
    "for_statement": _Interpreter._for,
    "while_statement": _Interpreter._loop,
    "c_style_for_statement": _Interpreter._loop,
}

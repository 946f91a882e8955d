"""Walks the syntax tree of a shell script, and hands each command on."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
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
from prodgate.deployments.shell.redirections import read_input, typed_words, write_output
from prodgate.deployments.shell.words import ASSIGNMENT, Words
from prodgate.deployments.text import COMPUTED, EMPTY, Text
from prodgate.model import Unknown

_MAX_LOOP_TURNS = 200
_REDIRECTS = frozenset({"file_redirect", "heredoc_redirect", "herestring_redirect"})
_COMMANDS = re.compile(r"(?:declaration_|unset_)?command|variable_assignments?")
_DECLARATIONS = ("export", "local", "declare", "typeset", "readonly")
_JUMPS = r"(?s)(?:\{.*)?\b(?:exit|return|break|continue)\b"
# What follows `||` when a failure is to be ignored.
_IGNORES_FAILURE = r"(?s)(?:\{\s*)?(?:true|:|echo|printf|exit 0)(?!.*\b(?:exit(?! 0)|false)\b)"

_Clause = tuple[Status, Sequence[Syntax]]


@cache
def _language() -> Language:
    return Language(tree_sitter_bash.language())


def run_script(process: Process, script: Text) -> Result:
    def parse() -> Syntax:
        # With one byte for each character, the parser's offsets are offsets in the text.
        data = re.sub(r"[^\x01-\x7f]", "x", script.value).encode()
        # It would drop an escaped space, such as one after the backslash that continues a line.
        data = re.sub(rb"(\\\\)|\\[ \t]", lambda match: match[1] or b"xx", data)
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
        self.words = Words(process)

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

    def _in(self, process: Process) -> "_Interpreter":
        return _Interpreter(self.script, process)

    def _raw(self, node: Syntax) -> Text:
        return self.script.slice(node.start_byte, node.end_byte)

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
            more_words += typed_words(self.script, redirect.children_by_field_name("destination"))[
                1:
            ]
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
                self.process.add_unknown_form(
                    self._raw(item.children[-1]).origin, "this form is not understood"
                )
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
        for match in re.finditer(r"(?<![\w-])([A-Za-z_]\w*)(?:\+?=|\+\+| = )", text.value):
            if match[1] != "IFS":
                self.process.assign(text.slice(*match.span(1)), COMPUTED)
        if re.search(r"\bshift\b", text.value):
            self.process.arguments = [self.process.script_name, COMPUTED]


def _state(process: Process) -> tuple[object, ...]:
    values = {name: variable.text.value for name, variable in process.variables.items()}
    return values, len(process.arguments), process.stdin, process.directory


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

"""What the redirections of a shell command read and write."""

import re

from tree_sitter import Node as Syntax

from prodgate.deployments.command_line import Result
from prodgate.deployments.filesystem import Content
from prodgate.deployments.interpolation import expand_here_document
from prodgate.deployments.shell.words import Words
from prodgate.deployments.text import COMPUTED, EMPTY, Text


def read_input(words: Words, redirect: Syntax) -> Text | None:
    """What a redirection gives a command to read. None if it is no input."""
    if redirect.type == "heredoc_redirect":
        return _here_document(words, redirect)
    target = redirect.named_children[-1:]
    if words.typed(redirect).lstrip().startswith("<<<"):
        return Text.join([*words.expand_all(target), Text.plain("\n")])
    if target and redirect.children[0].type == "<":
        text = words.process.read(words.expand(target[0])) or COMPUTED
        return text.placed_at(words.raw(redirect).origin)
    return None


def _here_document(words: Words, redirect: Syntax) -> Text:
    parts = {child.type: child for child in redirect.children}
    if not {"heredoc_start", "heredoc_body", "heredoc_end"} <= parts.keys():
        return COMPUTED
    # The parser leaves the indentation of the first line out of the body.
    start = words.script.value.rfind("\n", 0, parts["heredoc_body"].start_byte) + 1
    end = words.script.value.rfind("\n", 0, parts["heredoc_end"].start_byte) + 1
    body = words.script.slice(start, end)
    if "<<-" in parts:
        body = body.without(r"(?m)^\t+")
    if re.search(r"""["'\\]""", words.typed(parts["heredoc_start"])):
        return body
    return expand_here_document(body, words.lookup)


def write_output(words: Words, redirect: Syntax, result: Result, statement: Syntax) -> Result:
    """Writes what a statement prints, if the redirection is an output. Gives what is left."""
    operator = re.match(r"[1&]?(>>?)(?!&)", words.typed(redirect).lstrip())
    target = redirect.child_by_field_name("destination")
    if operator is None or target is None:
        return result
    content = Content(words.raw(statement).origin, result.output)
    words.process.write(words.expand(target), content, append=operator[1] == ">>")
    return Result(result.status, EMPTY)

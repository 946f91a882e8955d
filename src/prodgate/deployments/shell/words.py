"""Expands the words of a shell command: quotes, variables and command substitutions."""

import posixpath
import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase

from tree_sitter import Node as Syntax

from prodgate.deployments.interpolation import expand_braces, expand_escapes
from prodgate.deployments.process import Process
from prodgate.deployments.text import COMPUTED, EMPTY, Text

_VARIABLES = frozenset({"simple_expansion", "expansion"})
_EXPANSIONS = _VARIABLES | {"command_substitution", "arithmetic_expansion", "process_substitution"}
_PLAIN_VARIABLE = re.compile(r"\$([^{]+)|\$\{(\w+)\}")
_WHOLE_ARRAY = re.compile(r'"?\$\{(\w+)\[@\]\}"?')
# An array is kept as one text, with this character after each element.
_ELEMENT_END = "\x1f"
_ALL_ARGUMENTS = frozenset({'"$@"', '"${@}"', "$@", "${@}", "$*"})


class Words:
    """The words of one script in one process. `capture` gives the output of a `$(...)`."""

    def __init__(self, script: Text, process: Process, capture: Callable[[Syntax], Text]) -> None:
        self.script = script
        self.process = process
        self.capture = capture

    def raw(self, node: Syntax) -> Text:
        return self.script.slice(node.start_byte, node.end_byte)

    def typed(self, node: Syntax) -> str:
        return self.script.value[node.start_byte : node.end_byte]

    def expand_all(self, nodes: Iterable[Syntax]) -> list[Text]:
        """The words of a command. An expansion without quotes may give several, or none."""
        words: list[Text] = []
        for node in nodes:
            if node.type == "command_name":
                node = node.children[0]
            array = _WHOLE_ARRAY.fullmatch(self.typed(node))
            if self.typed(node) in _ALL_ARGUMENTS:
                words += self.process.arguments[1:]
            elif array:
                words += (self.lookup(array[1]) or EMPTY).split(f"[^{_ELEMENT_END}]+")
            elif node.type in _EXPANSIONS:
                words += self.expand(node).split()
            else:
                words.append(self.expand(node))
        return words

    def expand(self, node: Syntax) -> Text:
        """One word."""
        kind = node.type
        if kind in _EXPANSIONS:
            return self._expansion(node).placed_at(self.raw(node).origin)
        if kind == "string":
            return self._with_expansions(node, r'\\\n|\\(?=[$`"\\])')
        if kind == "raw_string":
            return self.script.slice(node.start_byte + 1, node.end_byte - 1)
        if kind == "ansi_c_string":
            return expand_escapes(self.script.slice(node.start_byte + 2, node.end_byte - 1))
        if kind == "concatenation":
            return Text.join(self.expand(child) for child in node.children)
        if kind == "array":
            elements = [each for each in node.named_children if each.type != "comment"]
            return Text.join([*self.expand_all(elements), EMPTY], _ELEMENT_END)
        if kind == "brace_expression":
            return COMPUTED.placed_at(self.raw(node).origin)
        return _unescaped(self.raw(node), r"\\\n|\\")

    def lookup(self, name: str) -> Text | None:
        arguments = self.process.arguments
        if name in ("@", "*"):
            return Text.join(arguments[1:], " ")
        if name == "#":
            return Text.plain(str(len(arguments[1:])))
        if name == "BASH_SOURCE":
            return self.process.sourced_file or self.process.script_name
        if re.fullmatch(r"[0-9]{1,3}", name):
            if int(name) < len(arguments):
                return arguments[int(name)]
            return None
        if not name.isidentifier() or name in ("RANDOM", "SECONDS", "UID", "OSTYPE"):
            return COMPUTED
        return self.process.get(name)

    def _expansion(self, node: Syntax) -> Text:
        if node.type == "command_substitution":
            output = self.capture(node)
            return output.slice(0, len(output.value.rstrip("\n")))
        if node.type == "process_substitution":
            self.capture(node)
        if node.type not in _VARIABLES:
            return COMPUTED
        # The parser counts the space before a variable in quotes as part of it.
        plain = _PLAIN_VARIABLE.fullmatch(self.typed(node).strip())
        if plain:
            value = self.lookup(plain[1] or plain[2]) or EMPTY
            return value.partition(_ELEMENT_END)[0]
        text = self.raw(node).strip()
        if text.value == "${BASH_SOURCE[0]}":
            return self.lookup("BASH_SOURCE") or EMPTY
        inside = text.slice(2, len(text.value) - 1)
        value = expand_braces(inside, self.lookup)
        assigned = re.match(r"(\w+):?=", inside.value)
        if assigned:
            self.process.assign(inside.slice(*assigned.span(1)), value.placed_at(inside.origin))
        return value

    def _with_expansions(self, string: Syntax, escape: str) -> Text:
        parts = []
        position = string.start_byte + 1
        for child in string.named_children:
            if child.type in _EXPANSIONS:
                typed = self.typed(child)
                start = child.start_byte + len(typed) - len(typed.lstrip())
                parts.append(_unescaped(self.script.slice(position, start), escape))
                parts.append(self.expand(child))
                position = child.end_byte
        parts.append(_unescaped(self.script.slice(position, string.end_byte - 1), escape))
        return Text.join(parts)


def expand_patterns(process: Process, words: Iterable[Text]) -> list[Text]:
    """Words with each pattern, such as `jobs/*.py`, replaced by the files that it matches."""
    expanded = []
    for word in words:
        if "*" not in word.value:
            expanded.append(word)
            continue
        folder, pattern = posixpath.split(word.value)
        names = process.machine.files.names_in(process.absolute(folder))
        matches = [
            name for name in names if fnmatchcase(name, pattern) and not name.startswith(".")
        ]
        if not matches:
            expanded.append(COMPUTED)
        for name in matches:
            expanded.append(Text.plain(posixpath.join(folder, name)).placed_at(word.origin))
    return expanded


def _unescaped(text: Text, escape: str) -> Text:
    if "\\" not in text.value:
        return text
    return text.substitute(rf"(\\\\)|{escape}", lambda match: Text.plain((match[1] or "")[:1]))

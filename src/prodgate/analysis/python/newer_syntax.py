"""Reads Python that is newer than the interpreter which runs prodgate.

tree-sitter finds each newer form. It is overwritten by an older one of the same length, so that
every position stays right, and `ast` parses the result. A real syntax error still fails there.
"""

import ast
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Any

import tree_sitter_python
from tree_sitter import Language, Node, Parser

Parse = Callable[[str], ast.Module]

_NOT_NEWLINE = re.compile(rb"[^\n]")
_FORMATTED = re.compile(rb"[rR]?[fFtT]")
_STRINGS = ("string", "concatenated_string")
_DEFINITIONS = ("function_definition", "class_definition")


def parse_newer_syntax(text: str, parse: Parse) -> ast.Module:
    """Raises SyntaxError if the text is wrong in every version."""
    data = text.encode()
    tree = Parser(Language(tree_sitter_python.language())).parse(data)
    return _NewerFile(data, parse).module(tree.root_node)


class _NewerFile:
    """An f-string or t-string is first replaced by `()`, and then put into the parsed tree."""

    def __init__(self, data: bytes, parse: Parse) -> None:
        self._data = data
        self._older = bytearray(data)
        self._parse = parse
        self._line_starts = [0, *(found.end() for found in re.finditer(b"\n", data))]
        self._strings: dict[tuple[int, int], Node] = {}  # by line and column

    def module(self, root: Node) -> ast.Module:
        self._rewrite_below(root)
        tree = self._parse(self._older.decode())
        self._restore_strings(tree)
        return tree

    def _rewrite_below(self, root: Node) -> None:
        for node in _nodes_outside_strings(root):
            if node.type in _STRINGS:
                self._rewrite_string(node)
            elif node.type in _DEFINITIONS:
                self._rewrite_definition(node)
            elif node.type == "type_alias_statement":
                self._rewrite_alias(node)
            elif node.type == "except_clause":
                self._rewrite_except(node)

    def _overwrite(self, start: int, end: int, first: bytes, last: bytes = b"") -> None:
        """Blank a span apart from its line ends, and write its first and last characters."""
        self._older[start:end] = _NOT_NEWLINE.sub(b" ", self._data[start:end])
        self._older[start : start + len(first)] = first
        self._older[end - len(last) : end] = last

    def _rewrite_string(self, node: Node) -> None:
        is_formatted = any(_FORMATTED.match(self._data, one.start_byte) for one in _pieces(node))
        if is_formatted and not node.has_error:
            self._overwrite(node.start_byte, node.end_byte, b"(", b")")
            self._strings[self._position(node.start_byte)] = node

    def _rewrite_definition(self, node: Node) -> None:
        """`def f[T](x)` becomes `def f(   x)`, and `class C[T]:` becomes `class C( ):`."""
        generics = node.child_by_field_name("type_parameters")
        if generics is None:
            return
        brackets = node.child_by_field_name("parameters") or node.child_by_field_name(
            "superclasses"
        )
        if brackets:
            self._overwrite(generics.start_byte, brackets.start_byte + 1, b"(")
        else:
            self._overwrite(generics.start_byte, generics.end_byte, b"(", b")")

    def _rewrite_alias(self, node: Node) -> None:
        """`type X[T] = ...` becomes `(X      ) = ...`."""
        left = node.child_by_field_name("left")
        if left is None:
            return
        name = self._data[left.start_byte : left.end_byte].partition(b"[")[0].strip()
        if name.decode().isidentifier():
            self._overwrite(node.start_byte, left.end_byte, b"(" + name, b")")

    def _rewrite_except(self, node: Node) -> None:
        """`except A, B:` becomes `except A| B:`. With `as`, it needs brackets in every version."""
        if any(child.type in ("as", "as_pattern") for child in node.children):
            return
        for child in node.children:
            if child.type == ",":
                self._overwrite(child.start_byte, child.end_byte, b"|")

    def _restore_strings(self, tree: ast.AST) -> None:
        for parent in list(ast.walk(tree)):
            for field, value in ast.iter_fields(parent):
                if isinstance(value, list):
                    value[:] = map(self._restored, value)
                elif isinstance(value, ast.Tuple):
                    setattr(parent, field, self._restored(value))

    def _restored(self, node: object) -> object:
        if not isinstance(node, ast.Tuple) or node.elts:
            return node
        string = self._strings.get((node.lineno, node.col_offset))
        if string is None:
            return node
        parts = []
        for piece in _pieces(string):
            parts += self._parts(piece)
        return ast.copy_location(ast.JoinedStr(parts), node)

    def _parts(self, string: Node) -> list[ast.expr]:
        opening = string.children[0]
        prefix = self._data[opening.start_byte : opening.end_byte].lower()
        parts: list[ast.expr] = []
        for child in string.children:
            if child.type == "string_content":
                parts.append(self._placed(ast.Constant(self._content(child, prefix)), child))
            elif child.type == "interpolation":
                is_plain = len(child.children) == 3 and b"t" not in prefix
                conversion = ord("r")
                if is_plain:
                    conversion = -1
                value = ast.FormattedValue(self._expression(child.children[1]), conversion, None)
                parts.append(self._placed(value, child))
        return parts

    def _content(self, content: Node, prefix: bytes) -> str:
        data = self._data[content.start_byte : content.end_byte]
        if _FORMATTED.match(prefix):
            data = data.replace(b"{{", b"{").replace(b"}}", b"}")
        if b"r" in prefix or b"\\" not in data:
            return data.decode()
        quotes = prefix.lstrip(b"bftu").decode()
        statement: Any = self._parse(f"{quotes}{data.decode()} {quotes}").body[0]
        return str(statement.value.value).removesuffix(" ")

    def _expression(self, node: Node) -> ast.expr:
        """An expression inside an f-string, at its place in the file."""
        start, end = node.start_byte, node.end_byte
        self._older[start:end] = self._data[start:end]
        self._rewrite_below(node)
        line, column = self._position(start)
        try:
            statement: Any = self._parse(f"[\n{self._older[start:end].decode()}\n]").body[0]
        except SyntaxError as error:
            error.lineno = line
            raise
        for part in ast.walk(statement):
            _shift(part, line, column)
        self._restore_strings(statement)
        expression: ast.expr = statement.value.elts[0]
        return expression

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1]

    def _placed(self, expression: ast.expr, node: Node) -> ast.expr:
        expression.lineno, expression.col_offset = self._position(node.start_byte)
        expression.end_lineno, expression.end_col_offset = self._position(node.end_byte)
        return expression


def _shift(node: Any, line: int, column: int) -> None:
    """Move a node that was parsed from line 2 of a text of its own to its place in the file."""
    if not hasattr(node, "lineno"):
        return
    if node.lineno == 2:
        node.col_offset += column
    if node.end_lineno == 2:
        node.end_col_offset += column
    node.lineno += line - 2
    node.end_lineno += line - 2


def _pieces(string: Node) -> list[Node]:
    """The strings that stand side by side to make one."""
    if string.type == "string":
        return [string]
    return [child for child in string.children if child.type == "string"]


def _nodes_outside_strings(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if node.type not in _STRINGS:
            pending += node.children

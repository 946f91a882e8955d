"""Edits of Python: the keyword arguments of calls, the entries of dictionaries, and literals."""

import ast
import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from prodgate.analysis.python import Module, module_of
from prodgate.documents import Document
from prodgate.fixes import brackets, secret_guard
from prodgate.fixes.edits import CannotFix, Replacement
from prodgate.fixes.text_editor import TextEditor
from prodgate.model import Change, Node, Origin, Span


class _NamedValue(NamedTuple):
    """A keyword argument, or an entry of a dictionary."""

    name: str
    name_span: Span
    value_span: Span
    sibling_names: set[str]


class PythonEditor(TextEditor):
    """The editor of Python source, which is parsed and never run."""

    def _holds_changes(self, after: Document, changes: Sequence[Change]) -> bool:
        return _repeated_names(module_of(after)) <= _repeated_names(module_of(self.document))

    def rename(self, at: Origin, name: str) -> list[Replacement]:
        named = self._named_value(at)
        if named is None:
            return super().rename(at, name)
        start, end = named.name_span
        old_text = self.text[start:end]
        if name in named.sibling_names:
            raise CannotFix
        if old_text != named.name:
            return [Replacement(start, end, _literal_text(name, like=old_text))]
        if not name.isidentifier():
            raise CannotFix
        return [Replacement(start, end, name)]

    def set_value(self, at: Origin, value: Any) -> list[Replacement]:
        start, end = at.start, at.end
        if named := self._named_value(at):
            start, end = named.value_span
        self._check_literal((start, end), at)
        return [Replacement(start, end, _literal_text(value, like=self.text[start:end]))]

    def delete(self, at: Origin) -> list[Replacement]:
        named = self._named_value(at)
        if named is None:
            raise CannotFix
        self._check_literal(named.value_span, at)
        return [brackets.remove_item(self.text, (named.name_span[0], named.value_span[1]))]

    def _scope_of(self, position: int) -> Span:
        return self.source.line_span(self.source.line_of(position))

    def _check_literal(self, span: Span, at: Origin) -> None:
        """Only a literal is replaced or deleted. Other code may have effects."""
        node = self._expressions.get(span)
        if node is None or "#" in self.text[span[0] : span[1]]:
            raise CannotFix
        try:
            value = ast.literal_eval(node)
        except (ValueError, TypeError):
            raise CannotFix from None
        secret_guard.check_deletion(Node.from_data(value, at))

    def _named_value(self, at: Origin) -> _NamedValue | None:
        named = self._named_values.get((at.start, at.end))
        if named is None:
            return None
        if (at.name_start, at.name_end) == named.name_span:
            return named
        # The origin of an absent key has the position of its parent.
        if at.key and named.name not in (at.key[-1], at.variable):
            raise CannotFix
        return named

    @cached_property
    def _module(self) -> Module:
        module = module_of(self.document)
        if module is None:
            raise CannotFix
        return module

    @cached_property
    def _expressions(self) -> dict[Span, ast.expr]:
        nodes = [node for node in ast.walk(self._module.scope.node) if isinstance(node, ast.expr)]
        return {self._span(node): node for node in nodes}

    @cached_property
    def _named_values(self) -> dict[Span, _NamedValue]:
        """Each one is listed under the span of its name, of its value, and of both."""
        by_span = {}
        for container in self._expressions.values():
            entries = list(_entries(container))
            names = {name for name, _, _ in entries}
            for name, key, value in entries:
                name_span, value_span = self._span(key), self._span(value)
                if isinstance(key, ast.keyword):
                    name_span = (name_span[0], name_span[0] + len(name))
                for span in (name_span, value_span, (name_span[0], value_span[1])):
                    by_span[span] = _NamedValue(name, name_span, value_span, names)
        return by_span

    def _span(self, node: ast.AST) -> Span:
        origin = self._module.origin(node, ())
        return origin.start, origin.end


def _entries(node: ast.AST) -> Iterator[tuple[str, ast.AST, ast.expr]]:
    """The name, the node of the name and the value of each keyword argument or entry."""
    if isinstance(node, ast.Call):
        for keyword in node.keywords:
            if keyword.arg:
                yield keyword.arg, keyword, keyword.value
    elif isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            if isinstance(key, ast.Constant) and isinstance(key.value, str):
                yield key.value, key, value


def _repeated_names(module: Module | None) -> int:
    if module is None:
        return 0
    count = 0
    for node in ast.walk(module.scope.node):
        names = [name for name, _, _ in _entries(node)]
        count += len(names) - len(set(names))
    return count


def _literal_text(value: Any, like: str = "") -> str:
    """A value as Python source. Text is in double quotes, unless `like` has single ones."""
    if isinstance(value, dict):
        pairs = [f"{_literal_text(key)}: {_literal_text(item)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_literal_text, value)) + "]"
    if isinstance(value, str) and not like.startswith("'"):
        return json.dumps(value, ensure_ascii=False)
    return repr(value)

"""A finding's source line, with every value that might be a secret masked and every comment cut."""

import re
from collections.abc import Callable
from itertools import pairwise

from prodgate.documents import Document
from prodgate.model import Node, Sensitivity, Snippet, Source
from prodgate.secrets import MASK, is_hidden, mask_text

_LONGEST_LINE = 400
_Span = tuple[int, int]


class Snippets:
    """The frames of one document. A line that cannot be masked with certainty gets none."""

    def __init__(self, document: Document, field_of: Callable[[Node], Sensitivity]) -> None:
        self.document, self.source, self.field_of = document, document.source, field_of
        self._comments = {self.source.line_of(start): start for start, _ in document.comments}
        self._by_line: dict[int, list[Node]] = {}
        for node in document.scalars:
            first, last = (
                self.source.line_of(node.origin.start),
                self.source.line_of(node.origin.end),
            )
            for line in range(first, last + 1):
                self._by_line.setdefault(line, []).append(node)

    def hidden_on(self, line: int) -> list[Node]:
        start, end = self.source.line_span(line)
        return (
            list(filter(self._is_hidden, self._by_line.get(line, ())))
            if end - start <= _LONGEST_LINE
            else []
        )

    def _is_hidden(self, node: Node) -> bool:
        # In Python, a password may be passed by position, under no name at all.
        if (
            self.document.syntax
            and not node.origin.key
            and not re.fullmatch(r"[A-Za-z_. /-]*", str(node.value))
        ):
            return True
        return is_hidden(node, self.field_of(node))

    def frame(self, line: int, span: _Span, hidden: list[Node]) -> Snippet | None:
        start, end = self.source.line_span(line)
        if not self.document.parsed or end - start > _LONGEST_LINE:
            return None
        if (comment := self._comments.get(line)) is not None:
            is_marker = span[0] == comment and "prodgate:" in self.source.text[slice(*span)]
            if span[0] >= comment and not is_marker:
                return None
            end = span[1] if is_marker else comment
        spans = sorted({(node.origin.start, node.origin.end) for node in hidden})
        cuts = (start, span[0], min(span[1], end), end)
        before, focus, after = (
            _masked(self.source, first, last, spans) for first, last in pairwise(cuts)
        )
        text = f"{before}{focus}{after}".rstrip()
        return Snippet(text, len(before), len(before) + len(focus)) if text.strip() else None


def _masked(source: Source, start: int, end: int, hidden: list[_Span]) -> str:
    shown = []
    for first, last in hidden:
        if max(first, start) < min(last, end):
            quote = source.text[first] if first >= start and source.text[first] in "\"'" else ""
            shown += [mask_text(source.text[start : max(start, first)]), f"{quote}{MASK}{quote}"]
            start = min(last, end)
    return "".join([*shown, mask_text(source.text[start:end])])

"""Makes findings of problems: located, masked, merged across profiles, and fingerprinted."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from hashlib import sha256

from prodgate.engine.project import OpenProject
from prodgate.engine.raising import Raised
from prodgate.engine.snippets import Snippets
from prodgate.model import (
    FailOn,
    Finding,
    Level,
    Node,
    Origin,
    Sensitivity,
    Source,
    dotted,
    printable,
)
from prodgate.secrets import MASK, mask_text

_LONGEST_TEXT = 4000


class Findings:
    def __init__(self) -> None:
        self._by_identity: dict[tuple[object, ...], Finding] = {}

    def add(
        self,
        raised: Iterable[Raised],
        project: OpenProject,
        field_of: Callable[[Node], Sensitivity],
        fail_on: FailOn,
    ) -> None:
        frames: dict[str, Snippets | None] = {}
        for one in raised:
            identity = (project.snapshot.root, *one.identity)
            known = self._by_identity.get(identity)
            profiles = tuple(
                dict.fromkeys([*(known.profiles if known else ()), *map(_safe, one.profiles)])
            )
            if known is None or (one.level is Level.ERROR and known.level is not Level.ERROR):
                path = one.source.path
                if path not in frames:
                    frames[path] = _frames(one.source, project, field_of)
                known = _finding(one, project, frames[path], fail_on)
            self._by_identity[identity] = known._replace(profiles=profiles)

    def in_order(self) -> list[Finding]:
        """Findings that share rule, file and key are told apart by their order."""
        findings, seen = [], Counter[str]()
        for finding in sorted(
            self._by_identity.values(), key=lambda f: (f.file, f.line, f.column, f.id, f.message)
        ):
            seen[finding.fingerprint] += 1
            name = f"{finding.fingerprint}\0{seen[finding.fingerprint]}".encode(
                errors="backslashreplace"
            )
            findings.append(finding._replace(fingerprint=sha256(name).hexdigest()[:32]))
        return findings


def _frames(
    source: Source, project: OpenProject, field_of: Callable[[Node], Sensitivity]
) -> Snippets | None:
    known = (
        project.project_files.documents.get(source.path),
        project.workspace.variables.documents.get(source.path),
        project.config.document,
    )
    document = next(
        (document for document in known if document and document.source is source), None
    )
    return Snippets(document, field_of) if document else None


def _safe(text: str) -> str:
    return printable(mask_text(text))[:_LONGEST_TEXT]


def _finding(
    raised: Raised, project: OpenProject, frames: Snippets | None, fail_on: FailOn
) -> Finding:
    rule, problem, source, level, _ = raised
    start, end = problem.at.span
    line = source.line_of(start)
    line_start, line_end = source.line_span(line)
    hidden = frames.hidden_on(line) if frames else []
    frame = frames.frame(line, (start, end), hidden) if frames else None
    column = start - line_start + 1
    # The width of a masked value would give away its length.
    width = (
        frame.end - frame.start if frame and hidden else min(end, line_end) - start if frame else 1
    )
    file, key = project.snapshot.shown(source.path), _safe(dotted(problem.at.key))
    return Finding(
        id=rule.id,
        rule=rule.name,
        level=level,
        message=_safe(_without(hidden, problem.message)),
        help=_safe(_without(hidden, problem.help)),
        note=_note(problem.overrode),
        file=file,
        line=line,
        column=column,
        end_column=min(column + max(width, 1), max(line_end - line_start + 1, column + 1)),
        key=key,
        variable=problem.at.variable and _safe(problem.at.variable),
        tool=project.tool.name,
        project=project.shown_root,
        profiles=(),
        frame=frame,
        fails=fail_on.fails(level),
        fingerprint="\0".join([rule.id, file, key, _safe(problem.subject)]),
    )


def _without(hidden: list[Node], text: str) -> str:
    """A message may quote a name that turns out to be a masked value, perhaps in lower case."""
    for value in (node.text for node in hidden if node.text):
        is_word = len(value) < 8 or bool(re.fullmatch(r"[a-z_-]{1,15}", value))
        if not is_word and value.lower() in text.lower():
            text = re.sub(re.escape(value), MASK, text, flags=re.IGNORECASE)
    return text


def _note(overrode: Origin | None) -> str:
    return (
        printable(f"this overrides {overrode.describe()}")
        if overrode and overrode != Origin(key=overrode.key)
        else ""
    )

"""The instructions of a Dockerfile."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.deployments.repository import RepositoryScan
from prodgate.deployments.text import Text
from prodgate.documents import Format
from prodgate.model import Origin, Source

_HERE_DOCUMENT = r"""(?ms)^((?:RUN|COPY) [^\n]*<<-?["']?(\w+)[^\n]*\n)(.*?^\s*\2$)"""


class Instruction(NamedTuple):
    """One instruction, with its lines joined."""

    keyword: str
    text: Text
    origin: Origin


def read_instructions(repository: RepositoryScan, path: str) -> list[Instruction]:
    document = repository.read_deployment(path, Format.TEXT)
    if document is None:
        return []
    return repository.snapshot.cached(
        (Instruction, document.source), lambda: list(_parse(document.source))
    )


def _parse(source: Source) -> Iterator[Instruction]:
    from dockerfile_parse import DockerfileParser

    # The parser would take the lines of a here-document for instructions.
    text = re.sub(_HERE_DOCUMENT, lambda found: found[1] + "\n" * found[3].count("\n"), source.text)
    whole = Text.of_source(source)
    for entry in DockerfileParser(fileobj=io.StringIO(text)).structure:
        start = source.line_starts[entry["startline"]]
        end = source.line_span(entry["endline"] + 1)[1]
        lines = whole.slice(start, end).strip()
        joined = lines.without(r"(?m)^[ \t]*#.*\n|\\[ \t]*\n").without(r"^\S+\s*")
        yield Instruction(entry["instruction"], joined, lines.origin)

"""Reads SQL files, and the comments in them that suppress a finding."""

import re

from prodgate.documents import Document, Format
from prodgate.tools.dbt.project import DbtProject
from prodgate.workspace import ConfigFile

_SUPPRESSION = r"(?m)(?:\{#-?|--)[ \t]*prodgate:.*?(?=-?#\}|$)"


def read_sql(project: DbtProject, path: str) -> Document:
    return project.files.read(ConfigFile(path, Format.TEXT))


def add_suppression_comments(document: Document) -> None:
    """Adds `{# prodgate: ... #}` and `-- prodgate: ...`, as plain text has only `#` comments."""
    source = document.source
    by_line = {source.line_of(start): (start, end) for start, end in document.comments}
    for comment in re.finditer(_SUPPRESSION, source.text):
        by_line[source.line_of(comment.start())] = comment.span()
    document.comments = sorted(by_line.values())

"""Turns the text of YAML, TOML, JSON, dotenv and Python files into values with origins."""

from prodgate.documents.document import DOCSTRING, Document
from prodgate.documents.formats import AnyFormat, CodeFormat, Format
from prodgate.documents.limits import MAX_SEARCHED_BYTES, Refused
from prodgate.documents.parsing import (
    decode_lossy,
    is_text,
    parse,
    parse_text,
    read_limited,
    unreadable,
)
from prodgate.documents.syntax import unmerged
from prodgate.documents.text_reader import entries

__all__ = [
    "DOCSTRING",
    "MAX_SEARCHED_BYTES",
    "AnyFormat",
    "CodeFormat",
    "Document",
    "Format",
    "Refused",
    "decode_lossy",
    "entries",
    "is_text",
    "parse",
    "parse_text",
    "read_limited",
    "unmerged",
    "unreadable",
]

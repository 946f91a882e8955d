"""Turns the text of YAML, TOML, JSON, dotenv and Python files into values with origins."""

from prodgate.documents.document import DOCSTRING, Document
from prodgate.documents.formats import Format
from prodgate.documents.limits import MAX_SEARCHED_BYTES, Refused
from prodgate.documents.parsing import legible, parse, parse_text, read_limited, unreadable
from prodgate.documents.syntax import unmerged
from prodgate.documents.text_reader import entries

__all__ = [
    "DOCSTRING",
    "MAX_SEARCHED_BYTES",
    "Document",
    "Format",
    "Refused",
    "entries",
    "legible",
    "parse",
    "parse_text",
    "read_limited",
    "unmerged",
    "unreadable",
]

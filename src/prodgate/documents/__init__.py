"""Turns the text of YAML, TOML, JSON, dotenv and Python files into values with origins."""

import os
from collections.abc import Callable
from enum import Enum
from functools import cache
from importlib import import_module

from prodgate.documents.document import DOCSTRING, MAX_BYTES, Document, Refused
from prodgate.documents.text_reader import entries, read_text
from prodgate.model import Source

__all__ = [
    "DOCSTRING",
    "MAX_BYTES",
    "Document",
    "Format",
    "Refused",
    "entries",
    "parse",
    "parse_text",
    "read_limited",
    "unreadable",
    "within_limit",
]

_BYTE_ORDER_MARK = "\ufeff"


class Format(Enum):
    """A format's reader, by name: most runs need few of their libraries, so each loads on first use."""

    JSON = "json_reader.read_json"
    TOML = "toml_reader.read_toml"
    YAML_1_1 = "yaml_reader.read_yaml_1_1"
    YAML = "yaml_reader.read_yaml_1_2"
    DOTENV = "dotenv_reader.read_dotenv"
    PYTHON = "python.module.read_python"
    TEXT = "text_reader.read_text"
    LOCK = "text_reader.read_lock"


@cache
def _reader(form: Format) -> Callable[[Document], None]:
    module, _, function = form.value.rpartition(".")
    reader: Callable[[Document], None] = getattr(import_module(f"{__name__}.{module}"), function)
    return reader


def read_limited(path: str) -> bytes:
    with open(path, "rb") as file:
        return within_limit(file.read(min(os.fstat(file.fileno()).st_size or MAX_BYTES, MAX_BYTES) + 1))


def within_limit(data: bytes) -> bytes:
    if len(data) > MAX_BYTES:
        raise Refused(f"it is larger than {MAX_BYTES // 1_000_000} MB", "split it, or move data out of it")
    return data


def parse(path: str, data: bytes, form: Format, confidential: bool = False, strict: bool = False) -> Document:
    """Read a file's bytes. `strict` refuses a byte order mark, as the tools' JSON and TOML readers do."""
    text = data.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    document = parse_text(Source(path, text.removeprefix(_BYTE_ORDER_MARK), confidential), form)
    refusal = None
    if "\ufffd" in text and "\ufffd".encode() not in data and form is not Format.PYTHON:
        refusal = Refused("it is not UTF-8 text", "save the file as UTF-8", text.index("\ufffd"))
        document.root, document.parsed = None, False
    elif strict and text.startswith(_BYTE_ORDER_MARK):
        fix = "save the file as UTF-8 without a byte order mark (BOM)"
        refusal = Refused("it starts with a byte order mark, which the tool refuses", fix)
    if refusal:
        document.faults = [refusal.fault(document.source)]
    return document


def parse_text(source: Source, form: Format) -> Document:
    document = Document(source)
    try:
        _reader(form)(document)
    except Refused as refusal:
        document = unreadable(source, refusal)
    if not document.parsed:
        read_text(document)
    return document


def unreadable(source: Source, refusal: Refused) -> Document:
    document = Document(source)
    document.faults.append(refusal.fault(source))
    document.parsed = False
    return document

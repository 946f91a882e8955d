"""The formats that can be read."""

from collections.abc import Callable
from enum import Enum
from functools import cached_property
from importlib import import_module
from typing import NamedTuple

from prodgate.documents.document import Document
from prodgate.documents.limits import MAX_BYTES, MAX_CODE_BYTES, MAX_SEARCHED_BYTES


class Format(Enum):
    """Each names its reader: most runs need few of their libraries, so a reader loads on first use."""

    JSON = "json_reader", "read_json", MAX_BYTES
    TOML = "toml_reader", "read_toml_1_1", MAX_BYTES
    TOML_1_0 = "toml_reader", "read_toml_1_0", MAX_BYTES
    YAML = "yaml_reader", "read_yaml_1_2", MAX_BYTES
    YAML_1_1 = "yaml_reader", "read_yaml_1_1", MAX_BYTES
    DOTENV = "dotenv_reader", "read_dotenv", MAX_CODE_BYTES
    TEXT = "text_reader", "read_text", MAX_CODE_BYTES
    LOCK = "text_reader", "read_lock", MAX_SEARCHED_BYTES

    def __init__(self, module: str, function: str, most_bytes: int) -> None:
        self._module, self._function, self.most_bytes = module, function, most_bytes

    @cached_property
    def read(self) -> Callable[[Document], None]:
        reader: Callable[[Document], None] = getattr(
            import_module(f".{self._module}", __package__), self._function
        )
        return reader


class CodeFormat(NamedTuple):
    """A programming language, whose reader is in `prodgate.analysis`."""

    read: Callable[[Document], None]
    most_bytes: int = MAX_CODE_BYTES


AnyFormat = Format | CodeFormat

"""The formats that can be read."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from prodgate.documents.document import Document
from prodgate.documents.limits import MAX_BYTES, MAX_CODE_BYTES, MAX_SEARCHED_BYTES
from prodgate.documents.text_reader import read_lock, read_text


class Format(Enum):
    """A file format. Its library loads on first use, because most runs need few of them."""

    JSON = auto()
    TOML = auto()
    TOML_1_0 = auto()
    YAML = auto()
    YAML_1_1 = auto()
    YAML_STREAM = auto()  # any number of YAML documents, separated by `---`
    DOTENV = auto()  # as python-dotenv reads it
    COMPOSE_ENV = auto()  # Compose's `env_file` and `.env`
    DOCKER_ENV = auto()  # the file of `docker run --env-file`
    TEXT = auto()
    LOCK = auto()

    @property
    def is_yaml(self) -> bool:
        return self in (Format.YAML, Format.YAML_1_1, Format.YAML_STREAM)

    @property
    def is_env_file(self) -> bool:
        return self in (Format.DOTENV, Format.COMPOSE_ENV, Format.DOCKER_ENV)

    @property
    def most_bytes(self) -> int:
        if self is Format.LOCK:
            return MAX_SEARCHED_BYTES
        if self is Format.TEXT or self.is_env_file:
            return MAX_CODE_BYTES
        return MAX_BYTES

    def read(self, document: Document) -> None:
        """Fills a document with the values of its text."""
        if self is Format.JSON:
            from prodgate.documents.json_reader import read_json

            read_json(document)
        elif self in (Format.TOML, Format.TOML_1_0):
            self._read_toml(document)
        elif self.is_yaml:
            self._read_yaml(document)
        elif self.is_env_file:
            self._read_env_file(document)
        elif self is Format.LOCK:
            read_lock(document)
        else:
            read_text(document)

    def _read_toml(self, document: Document) -> None:
        from prodgate.documents.toml_reader import read_toml_1_0, read_toml_1_1

        if self is Format.TOML_1_0:
            read_toml_1_0(document)
        else:
            read_toml_1_1(document)

    def _read_yaml(self, document: Document) -> None:
        from prodgate.documents.yaml_reader import read_yaml_1_1, read_yaml_1_2, read_yaml_stream

        if self is Format.YAML_STREAM:
            read_yaml_stream(document)
        elif self is Format.YAML_1_1:
            read_yaml_1_1(document)
        else:
            read_yaml_1_2(document)

    def _read_env_file(self, document: Document) -> None:
        from prodgate.documents.docker_env_reader import read_compose_env, read_docker_env
        from prodgate.documents.dotenv_reader import read_dotenv

        if self is Format.COMPOSE_ENV:
            read_compose_env(document)
        elif self is Format.DOCKER_ENV:
            read_docker_env(document)
        else:
            read_dotenv(document)


class CodeFormat(NamedTuple):
    """A programming language, whose reader is in `prodgate.analysis`."""

    read: Callable[[Document], None]
    most_bytes: int = MAX_CODE_BYTES


AnyFormat = Format | CodeFormat

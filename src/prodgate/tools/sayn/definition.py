"""A task as it is written, before any template is rendered."""

from collections.abc import Collection
from typing import NamedTuple

from prodgate.model import Node, Origin


class TaskDefinition(NamedTuple):
    """A task or a data test, as the project's files define it."""

    name: str
    group: str
    properties: Node
    origin: Origin
    python_tags: Collection[str] = ()
    python_credentials: Collection[str] = ()
    script: str = ""  # the file of a Python task
    callee: str = ""  # the class or function of that file that SAYN calls

    @property
    def kind(self) -> str:
        return self.properties.at("type").text

"""What a project's tool knows of each value, for judging and for masking secrets."""

from collections.abc import Sequence
from functools import reduce

from prodgate.engine.project import OpenProject
from prodgate.model import Node, Origin, Profile, Sensitivity, Setting
from prodgate.secrets import names_a_secret


class Sensitivities:
    """A value's field follows from its key, from how the profiles' code types it, or from the name beside it."""

    def __init__(self, project: OpenProject, profiles: Sequence[Profile]) -> None:
        self._by_key, self._documents = project.tool.sensitivity, project.project_files.documents
        settings = (
            setting for profile in profiles for setting in profile.facts(Setting) if setting.secret
        )
        self._secret = {setting.node.origin for setting in settings}

    def __call__(self, node: Node) -> Sensitivity:
        origin = node.origin
        is_secret = origin in self._secret or (
            origin.key[-1:] == ("value",) and self._is_named_as_secret(origin)
        )
        return Sensitivity.SECRET if is_secret else self._by_key(origin.key)

    def _is_named_as_secret(self, origin: Origin) -> bool:
        """As in `{"name": "DB_PASSWORD", "value": ...}`."""
        document = self._documents.get(origin.source.path) if origin.source else None
        pair = (
            reduce(Node.child, origin.key[:-1], document.root)
            if document and document.root
            else Node(None)
        )
        return any(names_a_secret((pair.at(key).text,)) for key in ("name", "key"))

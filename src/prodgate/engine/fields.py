"""What a project's tool knows of each value, for judging and for masking secrets."""

from collections.abc import Sequence

from prodgate.model import Field, Node, Profile, Setting
from prodgate.tools import Tool


class Fields:
    """A value's field follows from its key, or from how the profiles' code types it."""

    def __init__(self, tool: Tool, profiles: Sequence[Profile]) -> None:
        self._by_key = tool.field
        settings = (setting for profile in profiles for setting in profile.facts(Setting) if setting.secret)
        self._secret = {setting.node.origin for setting in settings}

    def __call__(self, node: Node) -> Field:
        return Field.SECRET if node.origin in self._secret else self._by_key(node.origin.key)

"""What a project's tool, and a value's neighbours, say about whether it is a secret."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from prodgate.documents import Document
from prodgate.model import KeyPath, Node, Origin, Profile, Sensitivity, Setting, is_production_name
from prodgate.secrets import label_beside, names_a_secret, with_defaults

SensitivityOfKey = Callable[[KeyPath], Sensitivity]
_USER_KEYS = ("user", "username", "UID")


class SensitivityLookup:
    """The sensitivity of each value of one project."""

    def __init__(
        self,
        of_key: SensitivityOfKey = lambda key: Sensitivity.UNKNOWN,
        profiles: Sequence[Profile] = (),
    ) -> None:
        self._of_key = of_key
        self._typed_as_secret: dict[Origin, list[object]] = {}
        self._used_in_production: set[Origin] = set()
        for profile in profiles:
            for setting in profile.facts(Setting):
                if not setting.secret:
                    continue
                origin = setting.node.origin
                self._typed_as_secret.setdefault(origin, []).append(setting.node.value)
                if profile.production:
                    self._used_in_production.add(origin)

    def of_resolved(self, node: Node) -> Sensitivity:
        """For a profile's value. The fields of one URL share an origin, but not all are secret."""
        if node.value in self._typed_as_secret.get(node.origin, ()):
            return Sensitivity.SECRET
        return self._of_key(node.origin.key)

    def of(self, node: Node, document: Document | None = None) -> Sensitivity:
        """For a value as it is written in a file."""
        by_key = self._of_key(node.origin.key)
        if by_key is Sensitivity.SECRET and document and self._is_stock_login(node, document):
            return Sensitivity.NAME
        if node.origin in self._typed_as_secret:
            return Sensitivity.SECRET
        if document is None or by_key is Sensitivity.NAME or node.text.startswith("--"):
            return by_key
        if names_a_secret((label_in(document, node),)):
            return Sensitivity.SECRET
        return by_key

    def _is_stock_login(self, node: Node, document: Document) -> bool:
        """Whether a password outside production only repeats its user, like `postgres`."""
        if node.origin in self._used_in_production:
            return False
        if any(is_production_name(str(key)) for key in node.origin.key):
            return False
        login = _parent_of(node, document)
        password = with_defaults(str(node.value))
        return any(with_defaults(str(login.at(key).value)) == password for key in _USER_KEYS)


def label_in(document: Document, node: Node) -> str:
    """The name that a neighbouring value gives to one of a document's scalars, if any."""
    path = node.origin.key
    if path and (path[-1] == "value" or isinstance(path[-1], int)):
        return label_beside(_parent_of(node, document), path[-1])
    return ""


def root_of(document: Document, node: Node) -> Node:
    """The top of the tree that holds a scalar. A YAML stream has several."""
    if len(document.roots) > 1:
        after = bisect_right(document.roots, node.origin.start, key=lambda root: root.origin.start)
        return document.roots[after - 1]
    return document.root or Node(None)


def _parent_of(node: Node, document: Document) -> Node:
    return root_of(document, node).descendant(node.origin.key[:-1])

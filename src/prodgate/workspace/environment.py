"""The variables that production is known, or declared, to have."""

from collections import ChainMap
from collections.abc import Container, Mapping, MutableMapping, Sequence
from fnmatch import fnmatchcase
from typing import cast

from prodgate.model import NameIndex, Node, Origin, State, Unseen, words
from prodgate.model.cache import Cache

_LEAST_SIMILARITY = 0.65


class Environment(Cache):
    """A set of variables. It never changes, so many projects can share one."""

    def __init__(
        self, variables: Mapping[str, Node], patterns: Sequence[str] = (), complete: bool = False
    ) -> None:
        super().__init__()
        self.variables = variables
        self.patterns = patterns  # declared names, which may hold `*`
        self.complete = complete  # whether a variable that is not in sight is really absent

    @staticmethod
    def shell(values: Mapping[str, str | Unseen]) -> dict[str, Node]:
        """Variables that no file of the repository sets."""
        variables = {}
        for name, text in values.items():
            variables[name] = Node(text, Origin(key=(name,), variable=name, from_shell=True))
        return variables

    def with_variables(
        self, stronger: Mapping[str, Node], weaker: Mapping[str, Node]
    ) -> "Environment":
        """This environment with more variables, which rank above or below its own."""
        if not stronger and not weaker:
            return self
        # A chain does not copy, and only its first mapping would ever be written to.
        layers = cast(list[MutableMapping[str, Node]], [stronger, self.variables, weaker])
        return Environment(ChainMap(*layers), self.patterns, self.complete)

    def get(self, name: str, affects: Origin) -> Node | None:
        """A variable. One that has no line of its own is placed at the line that it affects."""
        node = self.variables.get(name)
        if node is None or not node.origin.from_shell:
            return node
        return Node(node.value, affects._replace(key=(name,), variable=name, from_shell=True))

    def covers(self, name: str) -> bool:
        """Whether a declared pattern takes in a variable that is needed and absent."""
        by_start = self.cached("patterns", self._patterns_by_start)
        if not by_start:
            return False
        for length in range(len(name) + 1):
            for pattern in by_start.get(name[:length], ()):
                if fnmatchcase(name, pattern):
                    return True
        return False

    def _patterns_by_start(self) -> dict[str, list[str]]:
        by_start: dict[str, list[str]] = {}
        for pattern in self.patterns:
            start = pattern.replace("?", "*").replace("[", "*").partition("*")[0]
            by_start.setdefault(start, []).append(pattern)
        return by_start

    def state(self, name: str) -> State:
        node = self.variables.get(name)
        if node is not None and node.value is not Unseen.DECLARED:
            return State.SET
        if node is not None or self.covers(name):
            return State.DECLARED
        return State.MISSING

    def near_miss(
        self, name: str, in_use: Container[str], spellings: Sequence[str] = ()
    ) -> Origin | None:
        """The variable that was probably meant to have a name, among those that are not in use.

        `spellings` are other forms of the name that the tool's users often write.
        """
        index = self.cached("names", lambda: NameIndex(list(self.variables)))
        similarities = {}
        for other in sorted(index.near(name)):
            # dlt reads the names with two underscores itself.
            if other != name and other not in in_use and ("__" in other) == ("__" in name):
                similarities[other] = _similarity(name, other, self.variables[other].origin)
        similar = [other for other, score in similarities.items() if score >= _LEAST_SIMILARITY]
        for other in [*spellings, *sorted(similar, key=lambda one: -similarities[one])]:
            if other in self.variables and other not in in_use:
                return self.variables[other].origin._replace(variable=other)
        return None

    def for_code(self, name: str, used_at: Origin) -> Node | None:
        """What `os.getenv` would give. None only if the variable is certainly unset."""
        if name in self.variables:
            return self.get(name, used_at)
        if self.complete and not self.covers(name):
            return None
        return Node(Unseen.COMPUTED, used_at)


def _similarity(name: str, other: str, set_at: Origin) -> float:
    """How alike the words are in which two names differ. `DB_HOST` is far from `DB_PORT`."""
    from difflib import SequenceMatcher

    first, second = words(name), words(other)
    only_first = [word for word in first if word not in second]
    only_second = [word for word in second if word not in first]
    if bool(only_first) == bool(only_second):
        return SequenceMatcher(None, "".join(only_first), "".join(only_second)).ratio()
    # A shell has many variables for other programs, so one more word means nothing there.
    has_one_more = len(only_first + only_second) == 1 and min(len(first), len(second)) > 1
    if has_one_more and not set_at.from_shell:
        return _LEAST_SIMILARITY
    return 0

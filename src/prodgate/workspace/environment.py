"""The variables that production is known, or declared, to have."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from prodgate.model import Node, Origin, State, Unseen


class Environment:
    """`complete` means that a variable which is neither set nor declared is really absent."""

    def __init__(
        self, variables: Mapping[str, Node], patterns: Sequence[str] = (), complete: bool = False
    ) -> None:
        self.variables, self.patterns, self.complete = variables, patterns, complete

    @staticmethod
    def shell(values: Mapping[str, str | Unseen]) -> dict[str, Node]:
        return {
            name: Node(text, Origin(key=(name,), variable=name, from_shell=True))
            for name, text in values.items()
        }

    def with_variables(
        self, stronger: Mapping[str, Node], weaker: Mapping[str, Node]
    ) -> "Environment":
        if not (stronger or weaker):
            return self
        return Environment({**weaker, **self.variables, **stronger}, self.patterns, self.complete)

    def get(self, name: str, affects: Origin) -> Node | None:
        """A variable; one that has no line of its own borrows that of what it `affects`."""
        node = self.variables.get(name)
        if node is None or not node.origin.from_shell:
            return node
        return Node(node.value, affects._replace(key=(name,), variable=name, from_shell=True))

    def covers(self, name: str) -> bool:
        """Whether a declared pattern takes in a variable that is needed and absent."""
        return any(fnmatchcase(name, pattern) for pattern in self.patterns)

    def state(self, name: str) -> State:
        if name in self.variables:
            return State.DECLARED if self.variables[name].value is Unseen.DECLARED else State.SET
        return State.DECLARED if self.covers(name) else State.MISSING

    def for_code(self, name: str, used_at: Origin) -> Node | None:
        """What `os.getenv` would give; None only if the variable is certainly unset."""
        if name in self.variables or (self.complete and not self.covers(name)):
            return self.get(name, used_at)
        return Node(Unseen.COMPUTED, used_at)

"""What the expressions of one job or step can refer to."""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from fnmatch import fnmatchcase

from prodgate.deployments.facts import Cause
from prodgate.deployments.github.expressions import (
    EXPRESSION,
    Value,
    as_text,
    evaluate,
    from_node,
    truth,
)
from prodgate.deployments.github.refusals import CONTEXTS
from prodgate.deployments.process import Variable
from prodgate.deployments.text import COMPUTED, EMPTY, HOLE, Text
from prodgate.model import Fact, Fault, Node, Origin, ReplaceText

WORKSPACE = "/github/workspace"
RUNNER_TEMP = "/github/temp"
PULL_REQUESTS = frozenset({"pull_request", "pull_request_target", "merge_group"})

_ONE_SECRET = re.compile(r"\$\{\{ *secrets\.(\w+) *\}\}")
_EVENT_PROPERTY = re.compile(r"event_name|\bref(?:_name)?\b")
_MALFORMED = r"\$?[{(]{0,3} *((?:secrets|vars)\.[A-Z_][A-Z0-9_]*) *[})]{0,3}"

# The outputs of a step or a job, by name in lower case. None if it may have any.
Outputs = Mapping[str, Text] | None


class JobContext:
    """The contexts of GitHub's expressions. `facts` collects the faults that evaluation meets."""

    def __init__(self, events: frozenset[str], inputs: Mapping[str, Value] | None = None) -> None:
        self.events = events
        self.env: dict[str, Variable] = {}
        self.unseen_env: Sequence[str] = ("*",)  # patterns of what else `env` may hold
        self.inputs = inputs  # None if they are not known
        self.event_inputs = inputs  # those of the workflow that the event has started
        self.steps: dict[str, Outputs] | None = None  # those so far, by id
        self.needs: dict[str, Outputs] | None = None
        self.matrix: Mapping[str, Value] | None = {}  # None if it is computed
        self.secrets: Mapping[str, Text] | None = None  # None if all of them are at hand
        self.call = Origin()  # where the workflow is called, if it is a reusable one
        self.action_path = COMPUTED
        self.facts: list[Fact] = []
        self._answers: dict[tuple[str, frozenset[str]], bool | None] = {}

    def copy(self) -> "JobContext":
        other = copy(self)
        other.env = dict(self.env)
        other.facts = list(self.facts)
        return other

    def expand(self, node: Node) -> Text:
        """A scalar with its expressions filled in."""
        text = Text.of_node(node)
        if "${{" not in text.value:
            return text

        def replace(match: re.Match[str]) -> Text:
            return as_text(evaluate(text.slice(*match.span(1)), self._resolve))

        return text.substitute(EXPRESSION, replace)

    def value(self, node: Node) -> Value:
        """Like `expand`, but a lone expression keeps its type."""
        if "${{" not in node.text:
            return from_node(node)
        whole = re.fullmatch(rf"\s*{EXPRESSION}\s*", node.text)
        if whole:
            return evaluate(Text.of_node(node).slice(*whole.span(1)), self._resolve)
        return self.expand(node)

    def holds(self, condition: Node) -> bool | None:
        """Whether an `if:` is true. None if that is not known."""
        if condition.value is None:
            return True
        if isinstance(condition.value, str) and "${{" not in condition.value:
            return truth(evaluate(Text.of_node(condition), self._resolve))
        return truth(self.value(condition))

    def narrow(self, condition: Node) -> bool:
        """Keeps only the events on which an `if:` can be true. Says whether it is always true."""
        if condition.value is None:
            return True
        events = self.events
        cases = [events]
        if _EVENT_PROPERTY.search(condition.text):
            cases = [frozenset({event}) for event in sorted(events)]
        answers = {}
        for case in cases:
            self.events = case
            answers[case] = self._remembered(condition)
        self.events = events.difference(*(case for case in cases if answers[case] is False))
        return all(answers.values())

    def _remembered(self, condition: Node) -> bool | None:
        """The steps of a job often repeat one condition on its matrix."""
        if not condition.text or re.search(r"env|inputs|steps", condition.text):
            return self.holds(condition)
        key = (condition.text, self.events)
        if key not in self._answers:
            self._answers[key] = self.holds(condition)
        return self._answers[key]

    def with_matrix(self, combination: Mapping[str, Value] | None) -> "JobContext":
        other = self.copy()
        other.matrix = combination
        other._answers = {}
        return other

    def add_env(self, block: Node) -> dict[str, Variable]:
        """Adds the variables of an `env:`, and gives them."""
        variables = {}
        for name, node in block.table.items():
            # Most values are one secret, and need no parsing.
            secret = _ONE_SECRET.fullmatch(node.text)
            if secret and self.secrets is None:
                variables[name] = Variable(Text.declared(secret[1].upper()), node.origin)
                continue
            count = len(self.facts)
            text = self.expand(node)
            is_not_passed = len(self.facts) > count
            self._check_braces(name, node)
            if text.value or not is_not_passed:
                variables[name] = Variable(text, node.origin)
        self.env.update(variables)
        return variables

    def _check_braces(self, name: str, node: Node) -> None:
        malformed = re.fullmatch(_MALFORMED, node.text.strip())
        if malformed and not re.fullmatch(EXPRESSION, node.text.strip()):
            meant = "${{ " + malformed[1] + " }}"
            changes = [ReplaceText(Text.of_node(node).strip().origin, meant)]
            fault = Fault(Cause.MALFORMED_EXPRESSION, node.origin, [name, meant], changes=changes)
            self.facts.append(fault)
        if "${{" not in node.text:
            return
        literal = Text.of_node(node).substitute(EXPRESSION, lambda _: COMPUTED)
        extra = re.search(rf"{HOLE}((?: *\}})+)", literal.value)
        if extra and "{" not in literal.value:
            changes = [ReplaceText(literal.slice(*extra.span(1)).origin, "")]
            self.facts.append(Fault(Cause.EXTRA_BRACES, node.origin, [name], changes=changes))

    def _resolve(self, path: Sequence[str], written: Text) -> Value:
        context, *properties = path
        if context.lower() not in CONTEXTS:
            return Text.declared()
        if not properties or HOLE in "".join(properties) or "*" in properties:
            return COMPUTED
        match [context.lower(), *properties]:
            case ["secrets", name]:
                return self._secret(name.upper(), written)
            case ["vars", _]:
                return Text.declared()
            case ["env", name]:
                return self._env(name)
            case ["matrix", name, *inner] if self.matrix is not None:
                return self._property(self.matrix.get(name.lower()), inner)
            case ["github", name]:
                return self._github(name)
            case ["runner", "temp"]:
                return Text.plain(RUNNER_TEMP)
        return self._handed_over([part.lower() for part in path])

    def _handed_over(self, path: Sequence[str]) -> Value:
        """An input or an output. One that does not exist is null."""
        outputs: Mapping[str, Value] | None = None
        match path:
            case ["inputs", _]:
                outputs = self.inputs
            case ["github", "event", "inputs", _]:
                outputs = self.event_inputs
            case ["steps", step, "outputs", _] if self.steps is not None:
                outputs = self.steps.get(step, {})
            case ["needs", job, "outputs", _] if self.needs is not None:
                outputs = self.needs.get(job, {})
        if outputs is None:
            return COMPUTED
        return outputs.get(path[-1])

    def _env(self, name: str) -> Text:
        if name in self.env:
            return self.env[name].text
        patterns = [*self.unseen_env, *self.env]
        if any(fnmatchcase(name.upper(), pattern.upper()) for pattern in patterns):
            return COMPUTED
        return EMPTY

    def _secret(self, name: str, written: Text) -> Text:
        if self.secrets is None or name == "GITHUB_TOKEN":
            return Text.declared(name)
        if name in self.secrets:
            return self.secrets[name]
        self.facts.append(Fault(Cause.SECRET_NOT_PASSED, written.origin, [name], related=self.call))
        return EMPTY

    def _property(self, value: Value, path: Sequence[str]) -> Value:
        if not path:
            return value
        if isinstance(value, Node) and "${{" not in value.at(*path).text:
            return from_node(value.at(*path))
        return COMPUTED

    def _github(self, name: str) -> Value:
        if name == "workspace":
            return Text.plain(WORKSPACE)
        if name == "action_path":
            return self.action_path
        if name == "event_name" and len(self.events) == 1:
            return Text.plain(min(self.events))
        if name == "ref" and self.events == {"pull_request"}:
            return Text.plain("refs/pull/1/merge")
        if name == "ref_name" and self.events == {"pull_request"}:
            return Text.plain("1/merge")
        return COMPUTED

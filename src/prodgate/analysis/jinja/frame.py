"""The state of an evaluation at one point of a template."""

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from jinja2 import nodes

from prodgate.analysis.jinja.results import Argument, Evaluation
from prodgate.analysis.jinja.template import Position, Template


@dataclass
class Exit:
    """Whether a macro or template has been left early, as by a `return`."""

    possible: bool = False
    taken: bool = False


@dataclass
class Frame:
    """The names in scope, and whether this point is sure to be reached."""

    template: Template
    scope: ChainMap[str, Any]
    evaluation: Evaluation
    exit: Exit
    in_unknown_branch: bool = False
    in_uncertain_call: bool = False

    @property
    def certain(self) -> bool:
        return not (self.in_unknown_branch or self.in_uncertain_call or self.exit.possible)

    def position(self, node: nodes.Node) -> Position:
        return Position(self.template, node.lineno)

    def nested(self, names: Mapping[str, Any], *, unknown_branch: bool = False) -> "Frame":
        """A frame for a body that has names of its own."""
        return Frame(
            self.template,
            self.scope.new_child(dict(names)),
            self.evaluation,
            self.exit,
            self.in_unknown_branch or unknown_branch,
            self.in_uncertain_call,
        )

    def branch(self) -> "Frame":
        """A frame for code that may or may not run."""
        return self.nested({}, unknown_branch=True)

    def calling(self, template: Template, scope: ChainMap[str, Any]) -> "Frame":
        """A frame for a macro or another template that is run from here."""
        return Frame(template, scope, self.evaluation, Exit(), in_uncertain_call=not self.certain)

    def leave(self) -> None:
        self.exit.possible = True
        if not self.in_unknown_branch:
            self.exit.taken = True


class Macro(NamedTuple):
    """A macro as a value. `call` follows its body, given the arguments and the caller's frame."""

    call: Callable[[Sequence[Argument], Frame], None]

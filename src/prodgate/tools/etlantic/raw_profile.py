"""A profile as it is written, before ETLantic loads it."""

from collections.abc import Sequence
from typing import NamedTuple

from prodgate.analysis.python import Expr
from prodgate.model import Fact, Node, Origin
from prodgate.tools.etlantic.catalog import TEMPLATES
from prodgate.tools.etlantic.facts import ProfileSyntax


class RawProfile(NamedTuple):
    """A profile from a file, from etlantic.toml, from Python or from a built-in template."""

    root: Node | None  # None if it cannot be read
    origin: Origin
    facts: Sequence[Fact] = ()
    syntax: ProfileSyntax = ProfileSyntax.JSON
    template: str = ""  # the built-in template that it is
    is_link: bool = False  # ETLantic would open it through a symbolic link
    refuses_unknown_keys: bool = False
    pipelines: Sequence[Expr] = ()  # the only pipeline classes that run under it, if known
    for_other_projects: bool = False  # a function builds it, and this project never calls that


def template_profile(name: str, located_at: Origin) -> RawProfile:
    """A built-in template. It has no file, so the caller says where to report its problems."""
    origin = located_at._replace(key=())
    fields = {key: Node(value, Origin(key=(key,))) for key, value in TEMPLATES[name].items()}
    return RawProfile(Node(fields, origin), origin, template=name)

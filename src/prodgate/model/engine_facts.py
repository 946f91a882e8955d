"""What the engine itself learns while it finds projects, chooses profiles and reads files."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from prodgate.model.facts import Unreadable
from prodgate.model.values import Origin


class NoProductionProfile(NamedTuple):
    """The detail of a `Computed`: none of a project's profiles is production."""

    profiles: Sequence[str]
    deleted: Sequence[str]  # the production profiles that the change under check removes


class UnreachedScripts(NamedTuple):
    """The detail of a `Computed`: pipeline scripts that no production run starts."""

    paths: Sequence[str]


class IdleJob(NamedTuple):
    """The detail of a `Computed`: a production job is set up for a pipeline, and starts none."""

    script: str
    variables: Sequence[str]  # those in the tool's naming that only this job sets


class MissingScript(NamedTuple):
    """A script, module or make target that a command names, and that does not exist."""

    name: str
    origin: Origin
    may_fail: bool  # whether the job carries on after that command


class UnsearchedFile(NamedTuple):
    """A file that git would commit, and that could not be searched for secrets."""

    name: str
    origin: Origin
    fault: Unreadable


class ConfigWithoutProject(NamedTuple):
    """A configuration of prodgate in a folder that holds no project."""

    folder: str
    origin: Origin


class Suppression(NamedTuple):
    """A comment or an `[[ignore]]` entry that hid no finding."""

    rule: str
    origin: Origin
    reason: str
    known_rules: Collection[str]
    entry: Origin | None = None  # the whole entry, if it is no comment
    comment: Origin | None = None  # the whole comment, if it holds nothing else
    is_last_setting: bool = False  # without this entry, another configuration would apply

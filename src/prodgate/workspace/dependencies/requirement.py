"""One requirement, and a list of them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from prodgate.model import Origin

if TYPE_CHECKING:
    from packaging.requirements import Requirement as ParsedRequirement

# The name, and the commonest kind of pin, are found without `packaging`. Its import costs as much
# as checking a small project.
_PLAIN_PIN = re.compile(r"[a-z0-9]+(?:[._-][a-z0-9]+)*(==[0-9]+(?:\.[0-9]+)*)")
_NAME = re.compile(r"[A-Za-z0-9][\w.-]*+(?=[\s\[(<>=!~;@]|$)")


def normalised(package: str) -> str:
    """A package's name in the one spelling that installers compare."""
    return re.sub(r"[-_.]+", "-", package.strip()).lower()


class Requirement(NamedTuple):
    """A package that a file or a command asks for."""

    name: str  # normalised
    text: str  # as PEP 508 writes it
    origin: Origin
    optional: bool = False  # it is in an extra, a group or a file for developers
    group: str = ""  # the name of that extra or group

    @property
    def extras(self) -> tuple[str, ...]:
        if "[" not in self.text:
            return ()
        parsed = _parse(self.text)
        if parsed is None:
            return ()
        return tuple(sorted(map(normalised, parsed.extras)))

    @property
    def specifier(self) -> str:
        if pin := _PLAIN_PIN.fullmatch(self.text):
            return pin[1]
        parsed = _parse(self.text)
        if parsed is None:
            return ""
        return str(parsed.specifier)

    @property
    def exact(self) -> str | None:
        """The one version that it allows, if there is only one."""
        for clause in self.specifier.split(","):
            if clause.startswith("==") and not clause.endswith("*"):
                return clause.lstrip("=")
        return None

    @property
    def is_valid(self) -> bool:
        return bool(_PLAIN_PIN.fullmatch(self.text) or _parse(self.text))


def read_requirement(text: str, origin: Origin, group: str = "") -> Requirement | None:
    """None if the text starts with no name, as a path or a URL does."""
    text = text.strip()
    match = _NAME.match(text)
    if match is None or match[0].endswith((".whl", ".tar.gz", ".zip")):
        return None
    return Requirement(normalised(match[0]), text, origin, optional=bool(group), group=group)


@lru_cache(maxsize=1024)
def _parse(text: str) -> "ParsedRequirement | None":
    from packaging.requirements import Requirement as ParsedRequirement

    try:
        return ParsedRequirement(text)
    except (ValueError, RecursionError):
        return None


@dataclass
class PackageList:
    """What some dependency files or install commands say."""

    requirements: list[Requirement] = field(default_factory=list)
    constraints: list[Requirement] = field(default_factory=list)
    locked: dict[str, Requirement] = field(default_factory=dict)
    left_out: list[Requirement] = field(default_factory=list)  # of groups that are not installed
    files: list[Origin] = field(default_factory=list)  # the top of each file that lists packages
    has_unseen: bool = False  # something in it could be any package

    def add(self, text: str, origin: Origin, group: str = "") -> None:
        requirement = read_requirement(text, origin, group)
        if requirement is None:
            self.has_unseen = True
        else:
            self.requirements.append(requirement)

    def extend(self, other: "PackageList") -> None:
        self.requirements += other.requirements
        self.constraints += other.constraints
        self.locked |= other.locked
        self.left_out += other.left_out
        self.files += other.files
        self.has_unseen |= other.has_unseen

"""The paths at which dlt looks for a key."""

from typing import NamedTuple

from prodgate.model import Origin
from prodgate.tools.dlt.facts import Keys


class Search(NamedTuple):
    """Sections to look in: first with each pipeline's name in front, and then without."""

    sections: tuple[Keys, ...]
    affects: Origin  # where to report a shell variable that is found
    pipelines: Keys = ()
    preferred: int = 0

    @classmethod
    def narrowing(cls, section: Keys, affects: Origin, pipelines: Keys = ()) -> "Search":
        """A section, and then each shorter one down to the bare key."""
        sections = tuple(section[:length] for length in range(len(section), -1, -1))
        return cls(sections, affects, pipelines)

    @property
    def best(self) -> Keys:
        """The section to recommend."""
        return self.sections[self.preferred]

    def inside(self, table: str) -> "Search":
        """The same search for the fields of a table, such as `credentials`."""
        sections = tuple((*section, table) for section in self.sections)
        return Search(sections, self.affects, self.pipelines, self.preferred)

    def rounds(self, key: str) -> list[list[Keys]]:
        """The paths to try. dlt asks every provider for one round before it starts the next."""
        plain = [(*section, key) for section in self.sections]
        rounds = []
        for pipeline in self.pipelines:
            rounds.append([(pipeline, *path) for path in plain])
        return [*rounds, plain]

    def paths(self, key: str) -> list[Keys]:
        paths = []
        for one_round in self.rounds(key):
            paths += one_round
        return paths

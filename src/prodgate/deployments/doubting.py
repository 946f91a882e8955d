"""What a machine, a process and a container have in common: they collect doubts."""

from prodgate.model import NO_DOUBTS, Doubt, Doubts, Origin, Unknown


class Doubting:
    """Something whose doubts pass on to every run that starts in it."""

    doubts: Doubts = NO_DOUBTS

    def doubt(self, origin: Origin, why: str, *kinds: Unknown) -> None:
        """Notes that the line at `origin` hides these kinds of things."""
        self.doubts |= [Doubt(kind, origin, why) for kind in kinds]

    def add_unknown_form(self, origin: Origin, why: str = "this form is not understood") -> None:
        """Notes an option, key or directive that may change anything about a run."""
        self.doubt(origin, why, Unknown.COMMAND, Unknown.VARIABLES, Unknown.FILES, Unknown.PACKAGES)

    @property
    def complete(self) -> bool:
        return self.doubts.about(Unknown.VARIABLES) is None

    @property
    def has_unseen_files(self) -> bool:
        return self.doubts.about(Unknown.FILES) is not None

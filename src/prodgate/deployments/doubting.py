"""What a machine, a process and a container have in common: they collect doubts."""

from prodgate.model import NO_DOUBTS, Doubt, Doubts, Origin, Unknown


class Doubting:
    """Something whose doubts pass on to every run that starts in it."""

    doubts: Doubts = NO_DOUBTS

    def doubt(self, origin: Origin, why: str, *kinds: Unknown) -> None:
        """Notes that the line at `origin` hides these kinds of things."""
        self.doubts |= [Doubt(kind, origin, why) for kind in kinds]

    def _flag(self, kind: Unknown, is_unknown: bool) -> None:
        if is_unknown:
            self.doubt(Origin(), "something is out of sight", kind)
        else:
            self.doubts = self.doubts.without(kind)

    @property
    def complete(self) -> bool:
        return self.doubts.about(Unknown.VARIABLES) is None

    @complete.setter
    def complete(self, value: bool) -> None:
        self._flag(Unknown.VARIABLES, not value)

    @property
    def has_unseen_files(self) -> bool:
        return self.doubts.about(Unknown.FILES) is not None

    @has_unseen_files.setter
    def has_unseen_files(self, value: bool) -> None:
        self._flag(Unknown.FILES, value)

    @property
    def may_have_unseen_code(self) -> bool:
        return self.doubts.about(Unknown.MODULES) is not None

    @may_have_unseen_code.setter
    def may_have_unseen_code(self, value: bool) -> None:
        self._flag(Unknown.MODULES, value)

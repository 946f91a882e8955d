"""Makes one change to one file, as a rule would ask for it."""

from prodgate.documents import parse
from prodgate.fixes.applying import edited
from prodgate.fixes.files import format_of
from prodgate.fixes.repairs import repair_for
from prodgate.model import Fix
from prodgate.workspace import Snapshot, View


class OpenFile:
    """A file in a scratch folder, with the origins of its values."""

    def __init__(self, scratch, name, text):
        self.content = scratch.secrets.fill(text)
        scratch.write({name: self.content.encode()})
        self.document = parse(name, self.content.encode(), format_of(name))
        self.snapshot = Snapshot(str(scratch.root), View.LIVE)

    def at(self, dotted_key):
        node = self.document.root
        for key in path_of(dotted_key):
            node = node.child(key)
        return node.origin

    def at_text(self, text, **fields):
        start = self.document.source.text.index(text)
        return self.document.origin._replace(start=start, end=start + len(text), **fields)

    def repair(self, *changes):
        return repair_for(Fix("fix it", changes), self.snapshot)

    def after(self, *changes):
        """The content after the changes, or None if they are refused."""
        repair = self.repair(*changes)
        return repair and edited(self.content, repair.edits)


def path_of(dotted_key):
    return tuple(int(key) if key.isdigit() else key for key in dotted_key.split("."))

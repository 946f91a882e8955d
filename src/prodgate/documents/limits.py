"""What a file may hold. The limits keep a run quick and small, whatever it is given."""

from prodgate.model import KeyPath, Origin, Source, Unreadable

MAX_BYTES = 4_000_000
MAX_CODE_BYTES = 1_000_000
MAX_SEARCHED_BYTES = 20_000_000
MAX_LINES = 200_000
MAX_VALUES = 100_000
MAX_DEPTH = 100
MAX_LENGTH = 1_000


class Refused(Exception):
    """Stops a reader. The reason is in our words, since a parser's own can quote a secret."""

    def __init__(self, reason: str, fix: str, offset: int = 0) -> None:
        self.reason, self.fix, self.offset = reason, fix, offset

    def fault(self, source: Source) -> Unreadable:
        offset = min(self.offset, len(source.text.rstrip()))
        return Unreadable(self.reason, Origin(source, (), offset, offset), self.fix)


class TooLarge(Refused):
    """Such a file is not even searched for secrets."""

    def __init__(self, reason: str, offset: int = 0) -> None:
        super().__init__(reason, "split it, or move data out of it", offset)


class ValueCounter:
    """Counts a file's values as a reader meets them, and stops it at a limit."""

    def __init__(self) -> None:
        self.values = 0

    def add(self, path: KeyPath, offset: int) -> None:
        self.values += 1
        if self.values > MAX_VALUES:
            raise TooLarge(f"it holds more than {MAX_VALUES:,} values", offset)
        if len(path) > MAX_DEPTH:
            raise too_deep(offset)
        if path and len(str(path[-1])) > MAX_LENGTH:
            raise Refused(
                f"a key has more than {MAX_LENGTH:,} characters", "shorten the key", offset
            )


def check_size(data: bytes, most_bytes: int) -> None:
    if len(data) > most_bytes:
        raise TooLarge(f"it is larger than {most_bytes // 1_000_000} MB")
    if len(data) > MAX_LINES and max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise TooLarge(f"it has more than {MAX_LINES:,} lines")


def too_deep(offset: int) -> Refused:
    return Refused(f"it is nested more than {MAX_DEPTH} levels deep", "flatten this value", offset)


def too_long(offset: int) -> Refused:
    return Refused(
        f"a number has more than {MAX_LENGTH:,} digits", "put the value in quotes", offset
    )

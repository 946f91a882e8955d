"""Describes an exception without its text or its source lines, which may quote a secret."""

import os


def describe_crash(error: BaseException) -> str:
    """An exception's type, and the place that raised it."""
    file, line, _ = _frames(error)[-1]
    return f"{type(error).__name__} at {os.path.basename(file)}:{line}"


def traceback_of(error: BaseException) -> str:
    """The same, followed by the calls that led there. It is for a crash in a user's own rule."""
    lines = [describe_crash(error), "Traceback (most recent call last):"]
    engine_folder = os.path.dirname(os.path.dirname(__file__)) + os.sep
    for file, line, function in _frames(error):
        if not file.startswith(engine_folder) and "importlib" not in file:
            lines.append(f'  File "{file}", line {line}, in {function}')
    last = type(error).__name__
    if isinstance(error, AttributeError | NameError | ImportError) and error.name:
        last += f": `{error.name}`"
    return "\n".join([*lines, last])


def _frames(error: BaseException) -> list[tuple[str, int | None, str]]:
    from traceback import extract_tb

    frames = [(one.filename, one.lineno, one.name) for one in extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno, "<module>"))
    return frames

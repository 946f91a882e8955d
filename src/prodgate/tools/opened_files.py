"""Finds a file that a run's code certainly opens, and that the run cannot have."""

import ast
import re
from collections.abc import Iterator

from prodgate.analysis.python import last_name
from prodgate.analysis.python.facts import AbsentFile
from prodgate.analysis.python.interpreter.paths import RepositoryPath
from prodgate.analysis.python.interpreter.runtime import OutsideCall
from prodgate.analysis.python.interpreter.values import Value
from prodgate.analysis.python.program import Program
from prodgate.model import Run, Unknown
from prodgate.workspace import RunFiles

_READERS = (
    "google.oauth2.service_account.Credentials.from_service_account_file",
    "pandas.read_csv",
    "toml.load",
)
# After a call of any other library, or of such a method, the file may have been made.
_MAKES_NO_FILE = (
    r"builtins\.(?!open|exec|eval)|logging\.(?:getLogger|info|debug|warning)|os\.path\."
    r"|(?:datetime|dlt|json|re|time|tomllib|warnings|yaml)\."
)
_WRITING_METHOD = r"write|to_|save|dump|touch|mkdir|rename|replace|\w*link_to|copy|move|run|load"
_RELATIVE_PATH = r"[\w.][\w./ -]*"


def absent_files(program: Program, files: RunFiles) -> Iterator[AbsentFile]:
    """At most one, since the program stops there."""
    run = files.run
    if run is None or run.doubts.about(Unknown.VARIABLES, Unknown.FILES):
        return
    for outside in program.interpreter.outside_calls:
        path, context = _path_to_read(outside), outside.context
        if path is None and _may_make_files(outside):
            return
        is_handled = context.catches("FileNotFoundError", "OSError", "IOError")
        if path is None or is_handled or not context.is_certain:
            continue
        scope = outside.call.expr.scope
        if program.is_whole_project and scope is not scope.module.scope:
            continue  # The tool orders its tasks, so another one may make the file first.
        if absent := _absent_path(path, run, files):
            yield AbsentFile(absent, outside.call.expr.origin(), files.snapshot.ignores(absent))
            return


def _path_to_read(outside: OutsideCall) -> Value | None:
    call = outside.call
    if outside.dotted == "builtins.open":
        if call.argument(1, "mode", Value("r")).text.startswith("r"):
            return call.argument(0, "file")
    elif outside.dotted in _READERS:
        return call.argument(0)
    match call.expr.node:
        case ast.Call(ast.Attribute(ast.Call(maker, [ast.Constant(str(text))]), method)):
            if last_name(maker) == "Path" and method in ("read_text", "read_bytes"):
                return Value(text)
    return None


def _may_make_files(outside: OutsideCall) -> bool:
    if outside.dotted:
        return not re.match(_MAKES_NO_FILE, outside.dotted)
    return bool(re.match(_WRITING_METHOD, last_name(outside.call.expr.function.node)))


def _absent_path(path: Value, run: Run, files: RunFiles) -> str | None:
    if isinstance(path.data, RepositoryPath):
        located = path.data.path
        may_be_made = run.may_get_module(located) or run.earlier_runs()
        if not (located.startswith("..") or files.has(located) or may_be_made):
            return located
    # Text from a variable is not printed, as it may be a secret.
    is_literal = not path.variable and re.fullmatch(_RELATIVE_PATH, path.text)
    if is_literal and not run.may_find(path.text):
        return run.locate(path.text)
    return None

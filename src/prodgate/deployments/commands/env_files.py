"""Loads an env file that a command or a service names."""

from collections.abc import Callable, Mapping

from prodgate.deployments.doubting import Doubting
from prodgate.deployments.facts import Cause
from prodgate.deployments.interpolation import Lookup, interpolate
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import HOLE, Text
from prodgate.documents import Document, Format, parse_text
from prodgate.model import Fault, Node, Source, Unknown
from prodgate.workspace.env_files import read_env_file

# A line that starts with a part out of sight may set any names.
_UNSEEN_NAME = rf"(?m)^[^=#\n]*{HOLE}.*"


def load_env_file(
    process: Process, path: Text, dialect: Format, into: Doubting | None = None
) -> dict[str, Variable]:
    """The file's variables. If some are out of sight, `into` or else the process gets a doubt."""
    into = into or process
    files = process.files
    absolute = process.absolute(path.value) or ""
    if absolute in files.written:
        return _written_variables(process, absolute, dialect, into)
    source = files.find_file(absolute)
    # Production has its own version of a file that git does not track.
    if source is None or not files.snapshot.is_exposed(source):
        into.doubt(path.origin, "this env file is not in the repository", Unknown.VARIABLES)
        return {}
    document = files.repository.read_deployment(source, dialect)
    if document is None:
        into.doubt(path.origin, "this env file could not be parsed", Unknown.VARIABLES)
        return {}
    values = _values(process, document, dialect, Text.of_node)
    table = (document.root or Node({})).table
    return {name: Variable(value, table[name].origin) for name, value in values.items()}


def require_env_file(process: Process, path: Text) -> list[Fault]:
    """For the programs that stop if the file is absent."""
    if process.certainly_lacks(path):
        return [Fault(Cause.NO_ENV_FILE, path.origin, [path.value])]
    return []


def lookup_in(process: Process) -> Lookup:
    """The variables that a program gets. One that is out of sight counts as declared."""
    exported = process.exported()

    def lookup(name: str) -> Text | None:
        if name in exported:
            return exported[name].text
        if name in process.variables:
            return None
        if process.is_complete:
            return process.get(name)
        return Text.declared(name)

    return lookup


def _written_variables(
    process: Process, path: str, dialect: Format, into: Doubting
) -> dict[str, Variable]:
    content = process.files.written[path]
    text = content.text.without(_UNSEEN_NAME)
    document = parse_text(Source(path, text.value, confidential=True), dialect)
    if text.value != content.text.value or not document.parsed:
        into.doubt(content.origin, "this may set any variable", Unknown.VARIABLES)

    def text_of(node: Node) -> Text:
        if node.unseen:
            return Text.of_node(Node(node.value))
        written = text.slice(node.origin.start, node.origin.end)
        start = written.value.find(node.text)
        if start >= 0:
            return written.slice(start, start + len(node.text))
        unescaped = Text.plain(node.text).substitute(HOLE, lambda _: Text.declared())
        return unescaped.placed_at(written.origin)

    variables = {}
    table = (document.root or Node({})).table
    for name, value in _values(process, document, dialect, text_of).items():
        origin = table[name].origin
        variables[name] = Variable.assigned(text.slice(origin.name_start, origin.name_end), value)
    return variables


def _values(
    process: Process, document: Document, dialect: Format, text_of: Callable[[Node], Text]
) -> Mapping[str, Text]:
    values: dict[str, Text] = {}
    if document.root is None:
        return values
    if dialect is Format.DOTENV:
        known = {name: variable.text.to_node() for name, variable in process.exported().items()}
        loaded = read_env_file(document, known)
        return {name: text_of(node) for name, node in loaded.items()}
    outer = lookup_in(process)

    def lookup(name: str) -> Text | None:
        if name in values and name not in process.variables:
            return values[name]
        return outer(name)

    for node in document.scalars:
        name = node.origin.variable or ""
        value: Text | None = text_of(node)
        if node.value is None:
            value = outer(name)
        elif dialect is Format.COMPOSE_ENV:
            value = interpolate(text_of(node), lookup)
        if value is not None:
            values[name] = value
    return values

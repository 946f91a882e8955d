"""Loads an env file that a command or a service names."""

from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import HOLE, Text
from prodgate.model import Unknown
from prodgate.workspace.env_files import Dialect, read_env_file


def load_env_file(process: Process, path: Text, dialect: Dialect) -> dict[str, Variable]:
    """The file's variables. If they are out of sight, the process is no longer complete."""
    files = process.machine.files
    absolute = process.absolute(path.value) or ""
    if absolute in files.written:
        return _written_variables(process, files.written[absolute].text, dialect)
    source = files.find_file(absolute)
    # Production has its own version of a file that git does not track.
    if source is None or not files.snapshot.is_exposed(source):
        process.doubt(path.origin, "this env file is not in the repository", Unknown.VARIABLES)
        return {}
    document = files.repository.read_deployment(source, dialect.format)
    if document is None:
        process.doubt(path.origin, "this env file could not be parsed", Unknown.VARIABLES)
        return {}
    outer = {name: variable.text.to_node() for name, variable in process.exported().items()}
    variables = {}
    for name, node in read_env_file(document, dialect, outer).items():
        variables[name] = Variable(Text.of_node(node), node.origin)
    return variables


def _written_variables(process: Process, text: Text, dialect: Dialect) -> dict[str, Variable]:
    variables = {}
    for line in text.split(r"(?m)^[^#\n].*"):
        name, value = line.without(r"^\s*(?:export +)?").partition("=")
        if HOLE in name.value:
            process.doubt(line.origin, "this may set any variable", Unknown.VARIABLES)
        elif value is not None:
            if dialect is not Dialect.DOCKER:
                value = value.strip().without(r"""^["']|["']$""")
            variables[name.value.strip()] = Variable.assigned(name.strip(), value)
    return variables

"""Follows a project's Python for any tool, and states what that code needs."""

from collections.abc import Collection, Iterable, Iterator

from prodgate.analysis.python import PYTHON, is_syntax_error
from prodgate.analysis.python.facts import (
    PackageImport,
    RequiredVariable,
    SkippedScript,
    UnsetSecret,
    UnsetVariable,
    VariableRead,
)
from prodgate.analysis.python.libraries.environ import NeededVariable
from prodgate.analysis.python.program import Program
from prodgate.model import Computed, Fact, Facts, Need, Origin, Reference, Run, State, Unreadable
from prodgate.secrets import names_a_secret
from prodgate.tools.opened_files import absent_files
from prodgate.tools.protocol import ProfileRequest
from prodgate.workspace import ConfigFile, Environment, ProjectFiles

# Each search for a near miss compares many names.
_MOST_SEARCHES = 50


def program_facts(program: Program, files: ProjectFiles, request: ProfileRequest) -> list[Fact]:
    """The variables and modules that a program needs, and the files that could not be read."""
    facts = _variable_facts(program, request.environment)
    facts += _refused_inputs(program, request.run)
    facts += absent_files(program, request.files)
    if request.run and request.run.complete:
        facts += _unset_secrets(program, Facts(facts))
    facts += _import_facts(program, files, request)
    for path, loaded in program.interpreter.importer.modules.items():
        if loaded is None:
            facts += unreadable_script(files, path)
    return facts


def unreadable_script(files: ProjectFiles, path: str) -> Iterator[Fact]:
    """A syntax error stops the script. One of our own limits only keeps it from being checked."""
    for fault in files.read(ConfigFile(path, PYTHON)).faults:
        if not isinstance(fault, Unreadable):
            continue
        if is_syntax_error(fault):
            yield fault
        else:
            yield Computed(path, fault.origin, detail=SkippedScript(fault.reason, fault.fix))


def _refused_inputs(program: Program, run: Run | None) -> Iterator[Fact]:
    """An unknown command or option is reported only if a word of the run names it."""
    words = {}
    if run:
        words = {word.text.partition("=")[0]: word.origin for word in run.arguments}
    for fact in program.interpreter.facts:
        if not isinstance(fact, Reference) or fact.origin.source:
            yield fact
        elif fact.name in words:
            yield fact._replace(origin=words[fact.name])


def _variable_facts(program: Program, environment: Environment) -> list[Fact]:
    environ = program.environ
    required = dict(environ.required)
    for name, test in program.interpreter.demanded_variables.items():
        required.setdefault(name, NeededVariable(name, test.origin(name)))
    near_misses = _near_misses(program, environment, [*required, *environ.reads])
    facts: list[Fact] = []
    for name, origin, settings_class in required.values():
        detail = RequiredVariable(environment.complete, settings_class, near_misses.get(name))
        facts.append(Need(name, origin, (name,), environment.state(name), detail=detail))
    for name, expr in environ.reads.items():
        facts.append(VariableRead(name, expr.origin(name)))
        if name in environ.unset and name not in required and name in near_misses:
            facts.append(UnsetVariable(name, expr.origin(name), near_misses[name]))
    return facts


def _near_misses(
    program: Program, environment: Environment, names: Iterable[str]
) -> dict[str, Origin]:
    """For each name that is not set: a similar variable of a file, which no code mentions."""
    unset = [name for name in dict.fromkeys(names) if environment.state(name) is State.MISSING]
    if not unset or not environment.complete:
        return {}
    mentioned = set(program.environ.reads)
    for module in program.modules:
        mentioned |= module.strings
    near_misses = {}
    for name in unset[:_MOST_SEARCHES]:
        other = environment.near_miss(name, mentioned)
        if other and not other.from_shell:
            near_misses[name] = other
    return near_misses


def _unset_secrets(program: Program, known: Facts) -> list[UnsetSecret]:
    """Those that reach a library, and that no other fact is about."""
    unset = program.environ.unset - {need.name for need in known(Need)}
    unset -= {variable.name for variable in known(UnsetVariable)}
    # Without these, a cloud's library looks for the machine's identity.
    unset = {name for name in unset if names_a_secret((name,)) and not name.startswith("AWS_")}
    found = []
    for outside in program.interpreter.outside_calls:
        if not unset or not outside.context.is_likely or outside.dotted.startswith("builtins."):
            continue
        for value in outside.values():
            if value.unset in unset and not isinstance(value.data, bool) and value.data != "":
                unset.remove(value.unset)
                origin = program.environ.reads[value.unset].origin(value.unset)
                found.append(UnsetSecret(value.unset, origin))
    return found


def _import_facts(program: Program, files: ProjectFiles, request: ProfileRequest) -> list[Fact]:
    imports = _package_imports(program, files)
    run = request.run
    if run is None or program.is_whole_project or not program.interpreter.importer.own_imports:
        return [*imports]
    from prodgate.tools.missing_modules import missing_members, missing_modules

    members: dict[str, Fact] = {}
    for folder, fact in missing_members(program, files.snapshot, run):
        members.setdefault(f"{folder}/", fact)
    # A member that is not installed would bring the packages that its own code imports.
    imports = [one for one in imports if not one.origin.path.startswith(tuple(members))]
    return [*imports, *members.values(), *missing_modules(program, request.files, run)]


def _package_imports(program: Program, files: ProjectFiles) -> list[PackageImport]:
    importer = program.interpreter.importer
    own_names: Collection[str] = ()
    if importer.packages:
        own_names = files.snapshot.cached("python module names", lambda: _own_names(files))
    imports = []
    for dotted, place in importer.packages.items():
        package = dotted.partition(".")[0]
        is_own = package in own_names and package not in program.interpreter.libraries
        if not is_own:
            imports.append(PackageImport(dotted, place.origin()))
    return imports


def _own_names(files: ProjectFiles) -> set[str]:
    """The names that the repository could provide, if its folders were on `sys.path`."""
    names = set()
    for path in files.snapshot.files_below(""):
        if path.endswith(".py"):
            names.update(path.removesuffix(".py").split("/"))
    return names

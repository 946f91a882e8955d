"""Lists the documents of a project that are searched for secrets and for suppression comments."""

from collections.abc import Iterator, Sequence

from prodgate.analysis.python import PYTHON
from prodgate.documents import Document, Format
from prodgate.engine.config.suppressions import MARK
from prodgate.engine.projects.loading import LoadedProject
from prodgate.engine.projects.repository import Repository
from prodgate.engine.projects.shared_files import SharedFiles
from prodgate.model import Profile, Run, Setting
from prodgate.secrets import may_hold_secret
from prodgate.workspace import ConfigFile, dependency_format, is_dotenv, is_test, is_vendored


def project_documents(
    repository: Repository,
    project: LoadedProject,
    profiles: Sequence[Profile],
    shared: SharedFiles,
) -> dict[str, Document]:
    """The documents by path. The first reading of a file, which is its tool's own, stands."""
    files = [*project.reader.config_files(), *_scripts(project, profiles)]
    for path in [*project.files.files, *shared.paths]:
        if file := _dotenv_or_dependencies(path, project.root.folder):
            files.append(file)
    runs = [profile.run for profile in profiles if profile.run and profile.production]
    files += _deployment_files(repository, runs)
    files += repository.deployments.searched

    documents: dict[str, Document] = {}
    for file in files:
        is_wanted = file.path == project.root.named or not project.config.excludes(file.path)
        if is_wanted and file.path not in documents:
            documents[file.path] = project.files.read(file)
    if shared.configuration:
        for document in _configuration(repository, project):
            documents.setdefault(document.source.path, document)
    return documents


def _scripts(project: LoadedProject, profiles: Sequence[Profile]) -> Iterator[ConfigFile]:
    """The scripts that are worth parsing: most hold neither a secret nor a suppression."""
    with_secret_values = set()
    for profile in profiles:
        for setting in profile.facts(Setting):
            if setting.secret:
                with_secret_values.add(setting.node.origin.path)
    for path in project.files.scripts:
        if path in with_secret_values:
            yield ConfigFile(path, PYTHON)
            continue
        text = project.files.text(path)
        is_of_interest = MARK in text or may_hold_secret(text)
        if is_of_interest and not is_vendored(project.files.snapshot, path, project.root.folder):
            yield ConfigFile(path, PYTHON)


def _dotenv_or_dependencies(path: str, root: str) -> ConfigFile | None:
    file = None
    if is_dotenv(path):
        file = ConfigFile(path, Format.DOTENV, confidential=True)
    elif form := dependency_format(path):
        file = ConfigFile(path, form)
    if file is None or is_test(path, root):
        return None
    return file


def _deployment_files(repository: Repository, runs: Sequence[Run]) -> list[ConfigFile]:
    """The files that start the runs, or set their variables."""
    origins = []
    variables = None
    for run in runs:
        origins += [run.origin, *(written.origin for written in run.written_files.values())]
        if run.variables is not variables:
            variables = run.variables
            origins += [node.origin for node in variables.values()]
    known = repository.deployments.files
    return [known[path] for path in sorted({origin.path for origin in origins}) if path in known]


def _configuration(repository: Repository, project: LoadedProject) -> list[Document]:
    environments = repository.environments
    documents = [*environments.listed_documents(project.config), *environments.given_documents]
    if project.config.document is not None:
        documents.append(project.config.document)
    return documents

"""The files of a project that would be committed, read for the secrets in them."""

import posixpath
from collections.abc import Iterator, Sequence

from prodgate.analysis.python import PYTHON
from prodgate.documents import DOCSTRING, Document, Format, entries
from prodgate.engine.project import OpenProject
from prodgate.engine.sensitivity import Sensitivities
from prodgate.model import Computed, ExposedFile, Node, Profile, Unreadable
from prodgate.secrets import may_hold_secret
from prodgate.workspace import (
    ConfigFile,
    ProjectFiles,
    ancestors,
    dependency_format,
    globbed,
    is_dotenv,
    is_template,
    is_test,
)
from prodgate.workspace.project_files import skipped


def exposed_documents(project: OpenProject) -> list[Document]:
    return list({document.source.path: document for document in _documents(project)}.values())


def exposed_files(
    documents: Sequence[Document], project: OpenProject, fields: Sensitivities
) -> list[ExposedFile]:
    project_files, found = project.project_files, []
    secrets_files = {
        path
        for glob in project.tool.secrets_files
        for path in globbed(project_files.files, project_files.path(glob))
    }
    for document in documents:
        path, (values, prose) = document.source.path, _values_and_prose(document)
        template = is_template(path)
        found.append(
            ExposedFile(
                document.source,
                values=[(node, fields(node)) for node in values],
                comments=prose,
                tracked=path in project.snapshot.tracked,
                template=template,
                for_secrets=path in secrets_files and not template,
            )
        )
    return found


def unsearched(documents: Sequence[Document], profiles: Sequence[Profile]) -> list[Computed]:
    """A file past a limit may hold a secret. That must be said, unless its tool has already spoken of it."""
    spoken_of = {fact.origin.source for profile in profiles for fact in profile.facts(Unreadable)}
    spoken_of |= {fact.origin.source for profile in profiles for fact in profile.facts(Computed)}
    refused = (
        one for one in documents if not (one.parsed or one.scalars or one.source in spoken_of)
    )
    return [fact for document in refused for fact in skipped(document)]


def _values_and_prose(document: Document) -> tuple[list[Node], list[Node]]:
    source, values = document.source, []
    prose = [node for span in document.comments for node in entries(source, *span)]
    is_unread_code = not document.parsed and source.path.endswith(".py")
    for node in document.scalars:
        is_expression = is_unread_code and not source.text.startswith(("'", '"'), node.origin.start)
        if is_expression or node.origin.key == DOCSTRING:
            prose.append(Node(node.value, node.origin._replace(key=())))
        else:
            values.append(node)
    return values, prose


def _documents(project: OpenProject) -> Iterator[Document]:
    """What lies above a project's root may serve many projects, and is read for the first of them only."""
    project_files, snapshot, workspace = project.project_files, project.snapshot, project.workspace
    above = filter(workspace.first_visit, list(ancestors(project_files.root))[1:])
    shared = [
        posixpath.join(folder, name) for folder in above for name in sorted(snapshot.names(folder))
    ]
    others = filter(
        None, (_other_file(path, project_files.root) for path in [*project_files.files, *shared])
    )
    is_excluded = project.config.matcher(project.config.texts("exclude"))
    for file in [*project.reader.config_files(), *_scripts(project_files), *others]:
        if snapshot.is_exposed(file.path) and (
            file.path == project_files.named or not is_excluded(file.path)
        ):
            yield project_files.read(file)
    for document in filter(
        None, [project.config.document, *workspace.variables.documents.values()]
    ):
        path = document.source.path
        if snapshot.is_exposed(path) and workspace.first_visit(path):
            yield project_files.documents.setdefault(path, document)


def _scripts(project_files: ProjectFiles) -> Iterator[ConfigFile]:
    for path in project_files.scripts:
        if path in project_files.documents or may_hold_secret(project_files.text(path)):
            yield ConfigFile(path, PYTHON)


def _other_file(path: str, root: str) -> ConfigFile | None:
    if is_dotenv(path) and not is_test(path, root):
        return ConfigFile(path, Format.DOTENV, confidential=True)
    if (form := dependency_format(path)) and not is_test(path, root):
        return ConfigFile(path, form)
    return None

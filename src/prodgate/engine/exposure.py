"""The files of a project that would be committed, read for the secrets in them."""

import posixpath
from collections.abc import Iterator, Sequence

from prodgate.documents import DOCSTRING, Document, Format, entries
from prodgate.engine.fields import Fields
from prodgate.engine.project import OpenProject
from prodgate.files import ConfigFile, Site, ancestors, dependency_format, globbed, is_dotenv, is_template, is_test
from prodgate.files.site import skipped
from prodgate.model import Computed, ExposedFile, Node, Profile, Unreadable
from prodgate.secrets import may_hold_secret


def exposed_documents(project: OpenProject) -> list[Document]:
    return list({document.source.path: document for document in _documents(project)}.values())


def exposed_files(documents: Sequence[Document], project: OpenProject, fields: Fields) -> list[ExposedFile]:
    site, found = project.site, []
    secrets_files = {path for glob in project.tool.SECRETS_FILES for path in globbed(site.files, site.path(glob))}
    for document in documents:
        path, (values, prose) = document.source.path, _values_and_prose(document)
        template = is_template(path)
        found.append(
            ExposedFile(
                document.source,
                values=[(node, fields(node)) for node in values],
                comments=prose,
                tracked=path in project.repository.tracked,
                template=template,
                for_secrets=path in secrets_files and not template,
            )
        )
    return found


def unsearched(documents: Sequence[Document], profiles: Sequence[Profile]) -> list[Computed]:
    """A file past a limit may hold a secret. That must be said, unless its tool has already spoken of it."""
    spoken_of = {fact.origin.source for profile in profiles for fact in profile.facts(Unreadable)}
    spoken_of |= {fact.origin.source for profile in profiles for fact in profile.facts(Computed)}
    refused = (one for one in documents if not (one.parsed or one.scalars or one.source in spoken_of))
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
    site, repository, workspace = project.site, project.repository, project.workspace
    above = filter(workspace.first_visit, list(ancestors(site.root))[1:])
    shared = [posixpath.join(folder, name) for folder in above for name in sorted(repository.names(folder))]
    others = filter(None, (_other_file(path, site.root) for path in [*site.files, *shared]))
    is_excluded = project.config.matcher(project.config.texts("exclude"))
    for file in [*project.reader.config_files(), *_scripts(site), *others]:
        if repository.is_exposed(file.path) and (file.path == site.named or not is_excluded(file.path)):
            yield site.read(file)
    for document in filter(None, [project.config.document, *workspace.variables.documents.values()]):
        path = document.source.path
        if repository.is_exposed(path) and workspace.first_visit(path):
            yield site.documents.setdefault(path, document)


def _scripts(site: Site) -> Iterator[ConfigFile]:
    for path in site.scripts:
        if path in site.documents or may_hold_secret(site.text(path)):
            yield ConfigFile(path, Format.PYTHON)


def _other_file(path: str, root: str) -> ConfigFile | None:
    if is_dotenv(path) and not is_test(path, root):
        return ConfigFile(path, Format.DOTENV, confidential=True)
    if (form := dependency_format(path)) and not is_test(path, root):
        return ConfigFile(path, form)
    return None

"""The files of a project that would be committed, read for the secrets in them."""

import posixpath
from collections.abc import Iterator, Sequence

from prodgate.documents import DOCSTRING, Document, Format, entries
from prodgate.engine.project import OpenProject
from prodgate.files import ConfigFile, ancestors, globbed, is_dependency_file, is_dotenv, is_template, is_test
from prodgate.model import ExposedFile, Field, Node, Profile, Setting
from prodgate.secrets import may_hold_secret


class Fields:
    """What the tool knows of each value: from its key, and from how the profiles' code types it."""

    def __init__(self, project: OpenProject, profiles: Sequence[Profile]) -> None:
        self._by_key = project.tool.field
        settings = (setting for profile in profiles for setting in profile.facts(Setting) if setting.secret)
        self._secret = {setting.node.origin for setting in settings}

    def __call__(self, node: Node) -> Field:
        return Field.SECRET if node.origin in self._secret else self._by_key(node.origin.key)


def exposed_files(project: OpenProject, fields: Fields, scanned: set[str]) -> list[ExposedFile]:
    """`scanned` holds the files above project roots that were already read, as many projects may share them."""
    site, found = project.site, []
    for_secrets = {path for glob in project.tool.SECRETS_FILES for path in globbed(site.files, site.path(glob))}
    for document in {d.source.path: d for d in _documents(project, scanned)}.values():
        path, template = document.source.path, is_template(document.source.path)
        values = [(node, fields(node)) for node in document.scalars if node.origin.key != DOCSTRING]
        prose = [node for span in document.comments for node in entries(document.source, *span)]
        prose += (
            Node(node.value, node.origin._replace(key=())) for node in document.scalars if node.origin.key == DOCSTRING
        )
        tracked = path in project.repository.tracked
        found.append(
            ExposedFile(document.source, values, prose, tracked, template, path in for_secrets and not template)
        )
    return found


def _documents(project: OpenProject, scanned: set[str]) -> Iterator[Document]:
    site, repository = project.site, project.repository
    is_excluded = project.config.matcher(project.config.texts("exclude"))
    above = [
        posixpath.join(folder, name)
        for folder in list(ancestors(site.root))[1:]
        if f"{folder}/" not in scanned and not scanned.add(f"{folder}/")  # type: ignore[func-returns-value]
        for name in sorted(repository.names(folder))
    ]
    others = (_other_file(project, path) for path in [*site.files, *above])
    for file in [*project.reader.config_files(), *filter(None, others)]:
        if repository.is_exposed(file.path) and (file.path == site.named or not is_excluded(file.path)):
            yield site.read(file)
    for path, document in project.workspace.variables.documents.items():
        if repository.is_exposed(path) and path not in scanned:
            scanned.add(path)
            yield site.documents.setdefault(path, document)


def _other_file(project: OpenProject, path: str) -> ConfigFile | None:
    site, name = project.site, path.rpartition("/")[2]
    if path.endswith(".py"):
        is_own = path.startswith(site.root) and posixpath.dirname(path) not in list(ancestors(site.root))[1:]
        is_code = is_own and (path == site.named or not is_test(path, site.root))
        worth_reading = is_code and (path in site.documents or may_hold_secret(site.text(path)))
        return ConfigFile(path, Format.PYTHON) if worth_reading else None
    if is_dotenv(path) and not is_test(path, site.root):
        return ConfigFile(path, Format.DOTENV, confidential=True)
    if is_dependency_file(name) and not is_test(path, site.root):
        is_lock = "lock" in name
        return ConfigFile(path, Format.LOCK if is_lock else Format.TEXT if name.startswith("req") else Format.TOML)
    return None

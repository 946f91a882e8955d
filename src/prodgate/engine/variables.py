"""Puts together each profile's environment from the shell, the configuration and env files."""

import os
from collections.abc import Sequence

from prodgate.documents import Document, Format
from prodgate.engine.config import Config, refuse, root_of
from prodgate.files import Environment, Repository, View, variables_in
from prodgate.model import Node, Origin, Unseen


class Variables:
    """`documents` holds the env files that were read, by path."""

    def __init__(self, repository: Repository, given: Sequence[Document]) -> None:
        self.repository = repository
        self.documents = {document.source.path: document for document in given}
        self._live = repository.view is View.LIVE
        self._strongest = Environment.shell(os.environ if repository.view in (View.DEFAULT, View.LIVE) else {})
        for document in given:
            self._strongest |= self._read(document)
        self._undeclared = Environment(self._strongest, (), self._live or self._declares(self._strongest))
        self._by_table: dict[Origin, Environment] = {}

    @staticmethod
    def format_of(path: str) -> Format:
        return Format.YAML if path.endswith((".yml", ".yaml")) else Format.DOTENV

    def environment(self, config: Config, profile: str | None) -> Environment:
        table = config.profile(profile) if profile and not self._live else Node({})
        if not (table.get("provides") or table.get("env-files")):
            return self._undeclared
        if table.origin not in self._by_table:
            self._by_table[table.origin] = self._declared(config, table)
        return self._by_table[table.origin]

    def _declared(self, config: Config, table: Node) -> Environment:
        variables, patterns = {}, []
        for name in table.at("provides").items:
            origin = name.origin._replace(key=(name.text,), variable=name.text, borrowed=not config.in_repository)
            if "*" in name.text:
                patterns.append(name.text)
            else:
                variables[name.text] = Node(Unseen.DECLARED, origin)
        for entry in table.at("env-files").items:
            variables |= self._listed(config.path(entry.text), entry.origin)
        return Environment(
            variables | self._strongest, patterns, bool(variables or patterns) or self._undeclared.complete
        )

    def _listed(self, path: str, listed_at: Origin) -> dict[str, Node]:
        repository = self.repository
        if repository.relative(os.path.join(repository.root, path)) is None:
            refuse(listed_at, "this env file lies outside the repository", "pass it with --env-file instead")
        if not repository.has(path):
            # A private dotenv file is rightly absent from a clone.
            if repository.ignores(path):
                return {}
            refuse(
                listed_at,
                f"there is no env file {path}",
                "correct the path, which starts from this file; or `git add` it",
            )
        form = self.format_of(path)
        return self._read(self.documents.setdefault(path, repository.document(path, form, form is Format.DOTENV)))

    def _read(self, document: Document) -> dict[str, Node]:
        root_of(document)
        found = variables_in(document, declares=not self._live)
        if os.path.isabs(document.source.path):
            return {name: Node(n.value, Origin(key=(name,), variable=name, borrowed=True)) for name, n in found.items()}
        return found

    @staticmethod
    def _declares(variables: dict[str, Node]) -> bool:
        return any(node.unseen for node in variables.values())

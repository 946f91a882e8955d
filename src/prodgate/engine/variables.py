"""Puts together each profile's environment from the shell, the configuration and env files."""

import os
from collections.abc import Sequence

from prodgate.documents import Document, Format
from prodgate.engine.config import Config, refuse, root_of
from prodgate.model import Node, Origin, Unseen
from prodgate.workspace import Environment, Snapshot, View, is_yaml, variables_in

# A workflow or compose file has one of these at its top.
_YAML_SECTIONS = ("env", "jobs", "services")


class Variables:
    """From weakest to strongest: `provides`, `env-files`, the shell, and the env files that were `given`.

    `documents` holds the env files that were read, by path, so that they are searched for secrets too.
    """

    def __init__(self, snapshot: Snapshot, given: Sequence[Document]) -> None:
        self.snapshot = snapshot
        self.documents = {document.source.path: document for document in given}
        self._live = snapshot.view is View.LIVE
        self._strongest = Environment.shell(
            os.environ if snapshot.view in (View.DEFAULT, View.LIVE) else {}
        )
        for document in given:
            self._strongest |= self._variables_of(document)
        # `init` is about to declare variables, and must see what will be missing once the others count as unset.
        complete = snapshot.view in (View.LIVE, View.CLONE) or any(
            node.unseen for node in self._strongest.values()
        )
        self._undeclared = Environment(self._strongest, (), complete)
        self._opened: set[Origin] = set()
        self._by_table: dict[Origin, Environment] = {}

    @staticmethod
    def format_of(path: str) -> Format:
        return Format.YAML if is_yaml(path) else Format.DOTENV

    def environment(
        self, config: Config, profile: str | None, defined: Sequence[str] = ()
    ) -> Environment:
        """The environment of one of the profiles that a project has `defined`; without one, what all of them share."""
        self._open_env_files(config)
        table = config.profile(profile, defined) if profile and not self._live else Node({})
        if not table.table:
            return self._undeclared
        if table.origin not in self._by_table:
            self._by_table[table.origin] = self._declared(config, table)
        return self._by_table[table.origin]

    def _open_env_files(self, config: Config) -> None:
        """Those of every profile: a secret in one is exposed whichever profile is checked."""
        if config.root.origin in self._opened:
            return
        self._opened.add(config.root.origin)
        tables = config.root.at("profile").table.values()
        for path in (
            config.path(entry.text) for table in tables for entry in table.at("env-files").items
        ):
            if path not in self.documents and self.snapshot.has(path):
                form = self.format_of(path)
                self.documents[path] = self.snapshot.document(
                    path, form, confidential=form is Format.DOTENV
                )

    def _declared(self, config: Config, table: Node) -> Environment:
        variables, patterns = {}, []
        for name in table.at("provides").items:
            if "*" in name.text:
                patterns.append(name.text)
            else:
                origin = name.origin._replace(
                    key=(name.text,), variable=name.text, from_shell=not config.in_repository
                )
                variables[name.text] = Node(Unseen.DECLARED, origin)
        for entry in table.at("env-files").items:
            variables |= self._listed(config.path(entry.text), entry.origin)
        complete = bool(variables or patterns) or self._undeclared.complete
        return Environment(variables | self._strongest, patterns, complete)

    def _listed(self, path: str, listed_at: Origin) -> dict[str, Node]:
        if path.partition("/")[0] in ("", "..", ".git"):
            fix = "give a relative path inside it, or pass the file with --env-file"
            refuse(listed_at, "an env file must lie in the repository", fix)
        if self.snapshot.has(path):
            return self._variables_of(self.documents[path])
        # A private dotenv file is rightly absent from a clone.
        if not self.snapshot.ignores(path):
            refuse(
                listed_at,
                f"the repository has no file {path}",
                "correct the path, or `git add` the file",
            )
        return {}

    def _variables_of(self, document: Document) -> dict[str, Node]:
        root, path = root_of(document), document.source.path
        found = variables_in(document, declares=not self._live)
        if (
            not found
            and self.format_of(path) is Format.YAML
            and root.table.keys().isdisjoint(_YAML_SECTIONS)
        ):
            fix = "list its variables under `provides` instead"
            refuse(
                document.origin,
                "this env file is neither a GitHub workflow nor a compose file",
                fix,
            )
        # A finding cannot point outside the repository, so such variables are like the shell's.
        if os.path.isabs(path):
            return Environment.shell({name: node.value for name, node in found.items()})
        return found

"""Builds the environment of a profile or a run from the shell, the configuration and env files."""

import os
from collections.abc import Collection, Sequence
from functools import partial

from prodgate.documents import Document, Format
from prodgate.engine.config.errors import refuse, root_of
from prodgate.engine.config.files import Config
from prodgate.model import Node, Run, Unseen
from prodgate.workspace import ConfigFile, Environment, Snapshot, View, is_yaml

# A workflow or Compose file has one of these at its top.
_YAML_SECTIONS = ("env", "jobs", "services")


class Environments:
    """From weakest to strongest: `provides`, `env-files`, the shell, a run, and `--env-file`."""

    def __init__(
        self, snapshot: Snapshot, env_files: Sequence[str], programs: Collection[str]
    ) -> None:
        self._snapshot = snapshot
        self._programs = programs
        self._live = snapshot.view is View.LIVE
        self._shell: dict[str, Node] = {}
        if snapshot.view.sees_this_machine:
            self._shell = Environment.shell(os.environ)

        self.given_documents: list[Document] = []
        self._given: dict[str, Node] = {}
        for path in env_files:
            file = _env_file(path)
            document = snapshot.named_document(path, file.form, file.confidential)
            self.given_documents.append(document)
            self._given |= self._variables_in(document)

        # `init` is about to declare variables. It must see what is missing once all others count
        # as unset.
        complete = snapshot.view in (View.LIVE, View.CLONE)
        complete = complete or any(node.unseen for node in self._given.values())
        self.undeclared = Environment(self._shell | self._given, (), complete)

    def of_profile(self, config: Config, table: Node) -> Environment:
        """The environment of the profile that has this table in the configuration."""
        if self._live or not table.table:
            return self.undeclared
        key = ("environment", table.origin)
        return self._snapshot.cached(key, lambda: self._declared(config, table))

    def of_run(self, run: Run, otherwise: Environment) -> Environment:
        """The environment of a run. Only one that is not complete may also get `otherwise`."""
        variables = run.variables
        if self._given:
            variables = {**variables, **self._given}
        if run.complete:
            # Runs that share their variables also share what is worked out from them.
            key = (Environment, id(variables), tuple(run.platform_variables))
            build = partial(Environment, variables, run.platform_variables, complete=True)
            return self._snapshot.cached(key, build)
        if run.platform_variables:
            patterns = [*otherwise.patterns, *run.platform_variables]
            otherwise = Environment(otherwise.variables, patterns, otherwise.complete)
        return otherwise.with_variables(variables, {})

    def listed_documents(self, config: Config) -> list[Document]:
        """The env files that a configuration lists for any profile, where they exist."""
        documents = []
        for table in config.root.at("profile").table.values():
            for entry in table.at("env-files").items:
                path = config.path(entry.text)
                if self._snapshot.has(path):
                    documents.append(self._snapshot.document(*_env_file(path)))
        return documents

    def _declared(self, config: Config, table: Node) -> Environment:
        variables = {}
        patterns = []
        for entry in table.at("provides").items:
            name = entry.text
            if "*" in name:
                patterns.append(name)
                continue
            origin = entry.origin._replace(
                key=(name,), variable=name, from_shell=not config.in_repository, is_declaration=True
            )
            variables[name] = Node(Unseen.DECLARED, origin)
        for entry in table.at("env-files").items:
            variables |= self._listed_variables(config, entry)
        complete = bool(variables or patterns) or self.undeclared.complete
        return Environment(variables | self._shell | self._given, patterns, complete)

    def _listed_variables(self, config: Config, entry: Node) -> dict[str, Node]:
        path = config.path(entry.text)
        if path.partition("/")[0] in ("", "..", ".git"):
            help = "give a relative path inside it, or pass the file with --env-file"
            refuse(entry.origin, "an env file must lie in the repository", help)
        if self._snapshot.has(path):
            return self._variables_in(self._snapshot.document(*_env_file(path)))
        # A private dotenv file is rightly absent from a clone.
        if not self._snapshot.ignores(path):
            help = "correct the path, or `git add` the file"
            refuse(entry.origin, f"the repository has no file {path}", help)
        return {}

    def _variables_in(self, document: Document) -> dict[str, Node]:
        from prodgate.deployments.named_files import NamedFiles

        root = root_of(document)
        path = document.source.path
        reader = NamedFiles(self._snapshot, self._programs, self._shell, declares=not self._live)
        variables = reader.variables_in(document)
        if not variables and is_yaml(path) and root.table.keys().isdisjoint(_YAML_SECTIONS):
            problem = "this env file is neither a GitHub workflow nor a compose file"
            refuse(document.origin, problem, "list its variables under `provides` instead")
        # A finding cannot point outside the repository, so such variables are like the shell's.
        if self._snapshot.is_outside(path):
            return Environment.shell({name: node.value for name, node in variables.items()})
        return variables


def _env_file(path: str) -> ConfigFile:
    if is_yaml(path):
        return ConfigFile(path, Format.YAML)
    return ConfigFile(path, Format.DOTENV, confidential=True)

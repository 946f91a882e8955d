"""What a project's Python adds to dlt's providers while it runs."""

import ast
import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.analysis.python import Arguments, Evaluator, Expr
from prodgate.documents import Format
from prodgate.model import Node, Unseen
from prodgate.tools.dlt.code.branches import is_conditional
from prodgate.tools.dlt.code.flow import Flow
from prodgate.workspace import ConfigFile, Environment, ProjectFiles, ancestors, variables_in

_VARIABLES = "os.environ"
_HOLDERS = ("dlt.secrets", "dlt.config", _VARIABLES)


class _Write(NamedTuple):
    """A `key` of None is one that cannot be seen. A `weak` write yields to a value that is already there."""

    holder: str
    key: Expr | None
    value: Expr
    weak: bool = False


class RuntimeOverrides:
    """`environment` and `tables` hold what code loads or assigns. If `open`, it also assigns under computed names."""

    def __init__(self, project_files: ProjectFiles, flow: Flow, environment: Environment) -> None:
        self.project_files, self.flow = project_files, flow
        self.tables = {"dlt.secrets": Node({}), "dlt.config": Node({})}
        self.open = self.has_dotenv = False
        self.environment = environment
        for call in flow.calls_to("dotenv.load_dotenv"):
            self._load_dotenv(call)
        self.evaluate = Evaluator(project_files.code, self.environment.for_code)
        self._assigned: dict[tuple[str, str], object] = {}
        for write in _writes(flow):
            self._write(write)
        self.evaluate.variable = self.environment.for_code

    @property
    def registers_provider(self) -> bool:
        return any(self.flow.calls_to(f"{holder}.register_provider") for holder in self.tables)

    def _load_dotenv(self, call: Expr) -> None:
        """Without a path that can be read from the code, take the nearest `.env` above the script."""
        evaluate = Evaluator(self.project_files.code, self.environment.for_code)
        given = {key: evaluate(value) for key, value in Arguments(call, ("dotenv_path",)).items()}
        nearest = (
            posixpath.join(folder, ".env")
            for folder in ancestors(posixpath.dirname(call.scope.module.path))
        )
        named = given.get("dotenv_path", Node(None)).text
        if path := next(
            filter(
                self.project_files.snapshot.has,
                [self.project_files.path(named)] if named else nearest,
            ),
            None,
        ):
            loaded = variables_in(
                self.project_files.read(ConfigFile(path, Format.DOTENV, confidential=True)),
                declares=False,
            )
            self._add_variables(loaded, weak=given.get("override", Node(False)).value is not True)
            self.has_dotenv = True

    def _add_variables(self, variables: dict[str, Node], weak: bool) -> None:
        self.environment = self.environment.with_variables(
            *(({}, variables) if weak else (variables, {}))
        )

    def _write(self, write: _Write) -> None:
        name = self.evaluate(write.key).text if write.key else ""
        if not name:
            self.open = True
        elif write.holder == _VARIABLES:
            node = self._value(write, name, name)
            if node.value is None:
                self.evaluate.insist_on_variables(write.value)
            origin = write.value.origin(name)._replace(variable=name)
            self._add_variables(
                {name: Node(node.value if node.text else Unseen.COMPUTED, origin)}, write.weak
            )
        else:
            path = name.split(".")
            node = self._value(write, name, *path)
            for depth in reversed(range(len(path))):
                node = Node({path[depth]: node}, write.value.origin(*path[:depth]))
            self.tables[write.holder] = node.merged_over(self.tables[write.holder])

    def _value(self, write: _Write, name: str, *key: str) -> Node:
        """A value is known only if it is always assigned, and nothing assigns another."""
        node = self.evaluate(write.value, *key)
        first = self._assigned.setdefault((write.holder, name), node.to_python())
        return (
            node._replace(value=Unseen.COMPUTED)
            if is_conditional(write.value) or first != node.to_python()
            else node
        )


def _writes(flow: Flow) -> Iterator[_Write]:
    for holder in _HOLDERS:
        for target in flow.subscripts_of(holder):
            if isinstance(target.node.ctx, ast.Store) and flow.runs(target.scope):
                is_plain = isinstance(target.parent, ast.Assign)
                yield _Write(
                    holder,
                    target.part(target.node.slice),
                    target.part(target.parent.value) if is_plain else target,
                )
    for call in flow.calls_to(f"{_VARIABLES}.setdefault"):
        arguments = Arguments(call, ("key", "value"))
        yield _Write(_VARIABLES, arguments.get("key"), arguments.get("value", call), weak=True)
    for method in (f"{_VARIABLES}.update", "dlt.secrets.values", "dlt.config.values"):
        for call in flow.calls_to(method):
            yield from _updates(method.rpartition(".")[0], call)


def _updates(holder: str, call: Expr) -> Iterator[_Write]:
    match call.node:
        case ast.Call(args=[ast.Dict(keys, values)], keywords=[]):
            for key, value in zip(keys, values, strict=True):
                yield _Write(holder, call.part(key) if key else None, call.part(value))
        case _:
            yield _Write(holder, None, call)

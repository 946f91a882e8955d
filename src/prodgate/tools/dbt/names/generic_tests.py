"""Finds the generic tests that an entry of a property file applies."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from prodgate.analysis.jinja import Template
from prodgate.model import Node, Origin
from prodgate.tools.dbt.code.outline import Link
from prodgate.tools.dbt.functions import TEST_PREFIX

TESTS_KEYS = ("data_tests", "tests")
_NO_ARGUMENTS = frozenset(
    {
        *("test_name", "name", "description", "config", "arguments", "severity", "tags", "enabled"),
        *("where", "limit", "warn_if", "error_if", "fail_calc", "store_failures", "meta", "alias"),
        *("store_failures_as", "sql_header", "database", "schema"),
    }
)


class GenericTest(NamedTuple):
    """A test is written `NAME`, `{NAME: SETTINGS}`, or with `test_name` among its settings."""

    name: str  # with its package, if it names one; empty if dbt cannot read the test
    origin: Origin
    settings: Node
    column: Node

    @property
    def macro(self) -> str:
        package, dot, name = self.name.rpartition(".")
        return f"{package}{dot}{TEST_PREFIX}{name}"

    @property
    def arguments(self) -> Mapping[str, Node]:
        table = self.settings.table
        arguments = {key: node for key, node in table.items() if key not in _NO_ARGUMENTS}
        if self.column.table:
            arguments["column_name"] = self.column.at("name")
        return {**arguments, **self.settings.at("arguments").table}

    def full_name(self, tested: Link) -> str:
        """The name that dbt gives to this use of the test."""
        if self.settings.at("name").text:
            return self.settings.at("name").text
        prefix = self.name.replace(".", "_")
        subject = tested.name
        if tested.version:
            subject += f"_v{tested.version}"
        if tested.function == "source":
            package, dot, name = self.name.rpartition(".")
            prefix = f"{package}{dot}source_{name}".replace(".", "_")
            subject = f"{tested.owner}_{tested.name}"
        values = []
        for _, node in sorted(self.arguments.items()):
            for part in list(node.table.values()) or node.items or [node]:
                values.append(re.sub(r"[^0-9a-zA-Z_]+", "_", str(part.to_python())))
        return f"{prefix}_{subject}_{'__'.join(values)}"

    def call(self) -> Template:
        """The call that dbt makes. The values of its arguments are left unknown."""
        keywords = filter(str.isidentifier, dict.fromkeys(["model", *self.arguments]))
        given = ", ".join(f"{keyword}=this" for keyword in keywords)
        return Template(f"{{{{ {self.macro}({given}) }}}}", self.origin)


def tests_of(entry: Node) -> Iterator[GenericTest]:
    """The tests of a model or a table, and those of its columns."""
    for key in TESTS_KEYS:
        for test in entry.at(key).items:
            yield _read_test(test, Node(None))
        for column in entry.at("columns").items:
            for test in column.at(key).items:
                yield _read_test(test, column)


def _read_test(test: Node, column: Node) -> GenericTest:
    name, origin, settings = test.text, test.origin, Node({})
    if "test_name" in test.table:
        name, origin, settings = test.at("test_name").text, test.at("test_name").origin, test
    elif len(test.table) == 1:
        ((name, settings),) = test.table.items()
        origin = settings.origin.of_name
    elif test.table:
        origin = next(iter(test.table.values())).origin.of_name
    # dbt reads as much of a name as it can.
    readable = re.match(r"(?:[a-zA-Z_]\w*\.)?[a-zA-Z_]\w*", name)
    if readable is None or not isinstance(settings.value, dict):
        return GenericTest("", origin, Node({}), column)
    return GenericTest(readable[0], origin, settings, column)

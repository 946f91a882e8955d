"""Finds the generic tests that a property file applies."""

from collections.abc import Iterator

from prodgate.analysis.jinja import Template
from prodgate.model import Node
from prodgate.tools.dbt.functions import TEST_PREFIX


def generic_test_calls(properties: Node) -> Iterator[Template]:
    """For each test, the call that dbt makes. The values of its arguments are left unknown."""
    for key, child in properties.table.items():
        if key in ("tests", "data_tests"):
            for test in child.items:
                yield from _call(test)
        elif key not in ("meta", "config"):
            yield from generic_test_calls(child)
    for item in properties.items:
        yield from generic_test_calls(item)


def _call(test: Node) -> Iterator[Template]:
    """A test is `NAME`, `{NAME: ARGUMENTS}`, or `test_name: NAME` among its arguments."""
    name = test.text or test.at("test_name").text
    arguments = test
    if not name and len(test.table) == 1:
        ((name, arguments),) = test.table.items()
    package, dot, name = name.rpartition(".")
    if not name.isidentifier() or (dot and not package.isidentifier()):
        return
    keywords = ["model", "column_name", *arguments.table, *arguments.at("arguments").table]
    given = [f"{keyword}=this" for keyword in dict.fromkeys(keywords) if keyword.isidentifier()]
    macro = f"{package}{dot}{TEST_PREFIX}{name}"
    yield Template(f"{{{{ {macro}({', '.join(given)}) }}}}", test.origin)

"""Finds secrets that a model, a macro or a property file gives as the default of a variable."""

import re
from collections.abc import Iterable, Iterator

from prodgate.model import Fault, Origin
from prodgate.secrets import find_secret
from prodgate.tools.dbt.code.files import CodeFile
from prodgate.tools.dbt.code.sql_files import read_sql
from prodgate.tools.dbt.facts import Flaw
from prodgate.tools.dbt.project import DbtProject

_CALL = re.compile(
    r"""env_var\s*+\(\s*+["'](?P<name>\w++)["']\s*+,\s*+(?:default\s*+=\s*+)?"""
    r"""["'](?P<default>[^"'\n]++)["']"""
)


def secret_defaults_in(text: str) -> Iterator[re.Match[str]]:
    for call in _CALL.finditer(text):
        if find_secret((call["name"],), call["default"]):
            yield call


def secret_defaults(project: DbtProject, files: Iterable[CodeFile]) -> Iterator[Fault]:
    for file in files:
        if not project.files.snapshot.is_exposed(file.path):
            continue
        source = read_sql(project, file.path).source
        for call in secret_defaults_in(source.text):
            origin = Origin(source, (call["name"],), *call.span("default"))
            yield Fault(Flaw.SECRET_DEFAULT, origin, [call["name"]])

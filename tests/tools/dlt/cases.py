"""A small dlt project with what is expected of it, which the real dlt confirms where it can do so offline."""

import textwrap
from typing import NamedTuple

import pytest

from tests.tools.dlt.real_dlt import rehearse

RESOLVES = "resolves"
MISSING = "ConfigFieldMissingException"
NOT_SECRET = "ValueNotSecretException"
NOT_COERCED = "ConfigValueCannotBeCoercedException"
URL = "postgresql://loader:<<secret:password>>@db.internal/analytics"
LOGIN = {"DESTINATION__POSTGRES__CREDENTIALS": URL}
FIELDS = 'host = "db.internal"\ndatabase = "analytics"\nusername = "loader"\npassword = "<<secret:password>>"\n'


def loading(destination="'duckdb'", more="", data="[]", above=""):
    """A script whose pipeline is on line 2 and whose run is on line 3, plus the lines `above`."""
    pipeline = f"pipeline = dlt.pipeline('orders', destination={destination}{more and ', '}{more})"
    return f"{textwrap.dedent(above).strip()}\n{pipeline}\npipeline.run({data}, table_name='rows')\n".lstrip()


class Case(NamedTuple):
    """`code` is load.py after its `import dlt`. `found` is exact; `says` is in a message or its help.

    `dlt` is what the real dlt does with the project; None where that would need a server, a cloud or a licence.
    """

    found: list | tuple = ()
    code: str | None = loading()
    secrets: str | None = None
    config: str = ""
    env: dict = {}  # noqa: RUF012
    files: dict = {}  # noqa: RUF012
    options: tuple = ("--live", "--profile", "production")
    says: str = ""
    shows: dict = {}  # noqa: RUF012
    dlt: str | None = None

    def check(self, scratch):
        script = None if self.code is None else "import dlt\n" + textwrap.dedent(self.code).lstrip()
        usual = {
            "load.py": script,
            ".dlt/secrets.toml": self.secrets,
            ".dlt/config.toml": self.config,
        }
        files = {".gitignore": "*secrets.toml\n.env\n"} | usual | self.files
        scratch.write({name: text for name, text in files.items() if text is not None})
        if "--committed" in self.options:
            scratch.stage()
        findings = scratch.findings(*self.options, env=self.env)
        said = "\n".join(f"{finding['message']}; {finding['help']}" for finding in findings)
        found = [
            f"{f['level']} {f['rule']} {f['file'].removeprefix('.dlt/')}:{f['line']}"
            for f in findings
        ]
        assert sorted(found) == sorted(self.found), said
        assert self.says in said
        values = scratch.values(*self.options, env=self.env) if self.shows else {}
        assert {path: value_at(values, path) for path in self.shows} == self.shows
        if self.dlt:
            assert (rehearse(scratch, "load.py", self.env).failure or RESOLVES) == self.dlt


def value_at(values, path):
    for key in path.split("."):
        values = values.get(key) if isinstance(values, dict) else None
    return values


def each(cases):
    """Run a test once for each case of a table, under the case's name."""
    return pytest.mark.parametrize("case", cases.values(), ids=list(cases))


def declaring(*names):
    """The options and files of a fresh clone whose production is declared to provide these variables."""
    files = {"prodgate.toml": f"[profile.production]\nprovides = {list(names)}\n"} if names else {}
    return {"options": ("--committed", "--profile", "production"), "files": files}

"""Seeded dlt projects whose settings lie scattered over providers, pipeline prefixes and sections."""

import itertools
import json
import random

PIPELINE = "orders"
LOGIN = ("host", "database", "username", "password")
# For each destination that resolves without a cloud: its URL scheme and its credential fields.
DESTINATIONS = {
    "postgres": ("postgresql", LOGIN),
    "redshift": ("redshift", LOGIN),
    "snowflake": ("snowflake", LOGIN),
    "clickhouse": ("clickhouse", LOGIN),
    "dremio": ("grpc", LOGIN),
    "motherduck": ("md", ("database", "password")),
    "duckdb": (None, ()),
    "filesystem": (None, ()),
}
# A source's parameters, each with the kind of value that it is given.
PARAMETERS = {
    "api_key: str = dlt.secrets.value": "text",
    "token: Optional[str] = dlt.secrets.value": "text",
    "signature: TSecretStrValue = None": "text",
    "region=dlt.config.value": "text",
    "label: str | None = dlt.config.value": "whole",
    "page_size: int = 50": "whole",
    "retries=3": "whole",
    "offset=-1": "whole",
    "ratio: float = 0.5": "number",
    "verbose: bool = False": "switch",
    "tables: list[str] = None": "list",
    "columns: 'Optional[List[str]]' = dlt.config.value": "list",
    "order: Literal['asc', 'desc'] = 'asc'": "order",
    "database: ConnectionStringCredentials = dlt.secrets.value": "login",
}
# For each kind: values that dlt converts, and values that it may refuse.
VALUES = {
    "whole": (
        [4, 12, "7", " 9", "0x10", "1_000", 3.0, "+2"],
        ["many", "2.5", 2.5, True, "", [1], "1e3"],
    ),
    "number": ([2, 0.25, "1.5", "1e-2", "3"], ["half", True, ""]),
    "switch": ([True, False, "true", "No", "T", "0", 1, "y"], ["on", "off", "", "2", [True]]),
    "list": ([["a", "b"], '["c"]', []], ["a,b", 3, '{"a": 1}', ""]),
    "order": (["asc", "desc"], ["ASC", "up", 1]),
    "strategy": (["truncate-and-insert", "insert-from-staging"], ["truncate", ""]),
    "layout": (["pre_%s", "%s_raw"], ["raw"]),
}
SOURCE = """\
import json
from typing import List, Literal, Optional

import dlt
from dlt.common.typing import TSecretStrValue
from dlt.sources.credentials import ConnectionStringCredentials


@dlt.{decorator}
def shop({parameters}):
    print(json.dumps({{"sources.{section}": locals()}}, default=dict))
    {body}
"""
SCRIPT = """\
import dlt
from store import shop

if __name__ == "__main__":
    {first}
    {second}
    pipeline.run(data)
"""


class Project:
    """`compared` lists the dotted paths whose values both resolvers must agree on."""

    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), itertools.count(100)
        self.is_workspace = self.chance(0.4)
        names = [
            "secrets",
            "config",
            *(["prod.secrets", "prod.config", "dev.secrets"] if self.is_workspace else []),
        ]
        self.tables = {name: {} for name in names}
        self.env = {"WORKSPACE__PROFILE": "prod"} if self.is_workspace else {}
        self.files = {".gitignore": "*.toml\n"} | (
            {".dlt/.workspace": ""} if self.is_workspace else {}
        )
        self.compared = []
        steps = [f"pipeline = dlt.pipeline({self.pipeline()})", f"data = {self.source()}"]
        first, second = reversed(steps) if self.chance(0.2) else steps
        self.files["load.py"] = SCRIPT.format(first=first, second=second)
        self.files |= {
            f".dlt/{name}.toml": "".join(_toml(table)) for name, table in self.tables.items()
        }

    def chance(self, probability):
        return self.random.random() < probability

    def value(self, kind):
        if kind == "text":
            return f"v{next(self.numbers)}"
        good, bad = VALUES[kind]
        return self.random.choice(bad if self.chance(0.04) else good)

    def put(self, path, value, secret=False):
        """Into one provider, unless a value is already in the way there."""
        files = [
            name for name in self.tables if "secrets" in name or not secret or self.chance(0.1)
        ]
        if self.chance(0.35):
            self.env["__".join(path).upper()] = (
                value if isinstance(value, str) else json.dumps(value)
            )
            return
        table = self.tables[self.random.choice(files)]
        for key in path[:-1]:
            table = table.setdefault(key, {}) if isinstance(table, dict) else None
        if isinstance(table, dict):
            table.setdefault(path[-1], value)

    def scatter(self, sections, keys, make, needed=False, secret=False):
        """Write a setting a few times: mostly where dlt looks, sometimes where it does not."""
        for _ in range(self.random.choice([1, 1, 2, 2, 3] if needed else [0, 0, 1, 2])):
            prefix = self.random.choices([(), (PIPELINE,), ("other",)], [30, 8, 1])[0]
            section = (
                self.random.choice(sections)
                if self.chance(0.97)
                else (*sections[0][:1], "elsewhere")
            )
            self.put((*prefix, *section, *keys), make(), secret)

    def setting(self, shown, sections, key, kind, **how):
        self.scatter(sections, (key,), lambda: self.value(kind), **how)
        self.compared.append(f"{shown}.{key}")

    def login(self, shown, sections, key, scheme, fields):
        """A connection string, single fields, or both."""
        as_string = self.chance(0.55)
        if as_string:
            self.scatter(sections, (key,), lambda: self.url(scheme), needed=True, secret=True)
        for field in fields:
            self.scatter(
                sections, (key, field), lambda: self.value("text"), not as_string, self.chance(0.9)
            )
        if "host" in fields:
            self.scatter(sections, (key, "port"), lambda: self.value("whole"), secret=True)
        self.compared += [
            f"{shown}.{key}.{field}" for field in (*fields, *["port"] * ("host" in fields))
        ]

    def url(self, scheme):
        user, password, host, database = (self.value("text") for _ in range(4))
        if self.chance(0.03):
            return self.random.choice(
                ["", host, '{"host": "db"}', f"{scheme}://{host}:port/{database}"]
            )
        if scheme == "md":
            return f"md:{database}" + self.random.choice(
                ["", f"?motherduck_token={password}", f"?token={password}"]
            )
        login = self.random.choices([f"{user}:{password}@", f"{user}@", ""], [8, 2, 1])[0]
        return f"{scheme}://{login}{host}{self.random.choice(['', ':5432', ':6432'])}/{database}"

    def pipeline(self):
        own = [("pipelines", PIPELINE), ("pipelines",), ()]
        for key, kind in [
            ("dataset_name", "text"),
            ("dev_mode", "switch"),
            ("dataset_name_layout", "layout"),
        ]:
            self.setting(f"pipelines.{PIPELINE}", own, key, kind)
        for key, kind in [("workers", "whole"), ("raise_on_failed_jobs", "switch")]:
            self.setting("load", [("load",), ()][: 1 if key == "workers" else 2], key, kind)
        given = self.random.choice(["", "", ", dataset_name='shop'", ", dev_mode=False"])
        return f"pipeline_name={PIPELINE!r}, destination={self.destination(own)}{given}"

    def destination(self, pipeline_sections):
        kind = self.random.choice(list(DESTINATIONS))
        scheme, fields = DESTINATIONS[kind]
        name, written = self.naming(kind, pipeline_sections)
        shown, sections = (
            f"destination.{name}",
            [("destination", name)] * 3 + [("destination",), ()],
        )
        self.setting(shown, sections, "replace_strategy", "strategy")
        self.setting(shown, sections, "enable_dataset_name_normalization", "switch")
        if needed := {"filesystem": "bucket_url", "dremio": "staging_data_source"}.get(kind):
            self.setting(shown, sections, needed, "text", needed=True)
        if kind == "dremio":
            self.env["DESTINATION__FILESYSTEM__BUCKET_URL"] = "staged"
        if kind == "duckdb":
            self.scatter(
                sections, ("credentials",), lambda: f"{self.value('text')}.duckdb", secret=True
            )
        if scheme:
            self.login(shown, sections, "credentials", scheme, fields)
        return written

    def naming(self, kind, pipeline_sections):
        """The destination's section, and how the code asks for it."""
        form = self.random.choice(
            ["type", "type", "named", "factory", "renamed", "setting", "given"]
        )
        if form == "named":
            self.put(
                ("destination", "wh", "destination_type" if self.chance(0.95) else "type"), kind
            )
            return "wh", self.random.choice(["'wh'", "dlt.destination('wh')"])
        if form == "setting":
            self.scatter(pipeline_sections, ("destination_type",), lambda: kind, needed=True)
            return kind, "None"
        if form == "given" and (scheme := DESTINATIONS[kind][0]):
            given = self.random.choice([self.url(scheme) or "db", {"database": self.value("text")}])
            return kind, f"dlt.destinations.{kind}(credentials={given!r})"
        if form == "renamed":
            forms = [
                f"dlt.destinations.{kind}(destination_name='wh')",
                f"dlt.destination('wh', destination_type={kind!r})",
            ]
            return "wh", self.random.choice(forms)
        return kind, f"dlt.destinations.{kind}()" if form == "factory" else repr(kind)

    def source(self):
        role = self.random.choice(["source", "resource"])
        section, name = (
            self.random.choice(["store", "front"]),
            self.random.choice(["shop", "sales"]),
        )
        options = [
            *[f"section={section!r}"] * (section != "store"),
            *[f"name={name!r}"] * (name != "shop"),
        ]
        by_clone = role == "source" and self.chance(0.3)
        parameters = self.random.sample(list(PARAMETERS), 3)
        self.files["store.py"] = SOURCE.format(
            decorator=f"{role}({'' if by_clone else ', '.join(options)})",
            parameters=", ".join(parameters),
            section=section,
            body="yield {'id': 1}"
            if role == "resource"
            else "return dlt.resource([{'id': 1}], name='rows')",
        )
        sections = [
            ("sources", section, name),
            ("sources", section),
            ("sources", name),
            ("sources",),
            (),
        ]
        passed = [
            self.parameter(parameter, f"sources.{section}", sections) for parameter in parameters
        ]
        return f"shop{f'.clone({chr(44).join(options)})' if by_clone else ''}({', '.join(filter(None, passed))})"

    def parameter(self, parameter, shown, sections):
        """Scatter its values; gives the argument that the code passes, if any."""
        key, kind = parameter.replace("=", ":").partition(":")[0], PARAMETERS[parameter]
        if kind == "login":
            self.login(shown, sections, key, "mysql", LOGIN)
            return None
        self.setting(
            shown, sections, key, kind, needed=".value" in parameter, secret="ecret" in parameter
        )
        return f"{key}={self.value(kind)!r}" if kind == "text" and self.chance(0.15) else None


def _toml(table, path=()):
    for key, value in table.items():
        yield from (
            _toml(value, (*path, key))
            if isinstance(value, dict)
            else [f"{'.'.join([*path, key])} = {json.dumps(value)}\n"]
        )

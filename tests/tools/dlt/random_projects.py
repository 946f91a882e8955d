"""Seeded dlt projects whose settings are scattered over providers, prefixes and sections."""

import itertools
import json
import random

from prodgate.tools.dlt.versions import Feature
from tests.tools.dlt.code_forms import FORMS, HEADER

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
REQUIRED_SETTINGS = {"filesystem": "bucket_url", "dremio": "staging_data_source"}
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
# The fields of a configuration class: its line, its kind of value, and whether it is required.
SPEC_FIELDS = {
    "api_key": ("api_key: TSecretStrValue = None", "text", True),
    "region": ("region: str = None", "text", True),
    "label": ("label: Optional[str] = None", "text", False),
    "page_size": ("page_size: int = 50", "whole", False),
    "verbose": ("verbose: bool = False", "switch", False),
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
    "reflection": (["minimal", "full"], ["all"]),
}
# By the path that a setting is meant for: a value, and wrong names under which people write it.
SLIPS = {
    "load.raise_on_max_retries": (
        9,
        [
            "runtime.raise_on_max_retries",
            "pipelines.orders.raise_on_max_retries",
            "pipelines.orders.load.raise_on_max_retries",
            "load.raise_on_max_retry",
            "load.prod.raise_on_max_retries",
            "LOAD_RAISE_ON_MAX_RETRIES",
            "DLT__LOAD__RAISE_ON_MAX_RETRIES",
            "LOAD__RAISE_ON_MAX_RETRY",
        ],
    ),
    "pipelines.orders.enable_runtime_trace": (
        False,
        [
            "pipeline.enable_runtime_trace",
            "runtime.enable_runtime_trace",
            "pipelines.order.enable_runtime_trace",
            "pipelines.orders.enable_runtime_traces",
            "enable_runtime_traces",
            "PIPELINES_ENABLE_RUNTIME_TRACE",
        ],
    ),
}
SOURCE_HEADER = """\
import json
from typing import List, Literal, Optional

import dlt
from dlt.common.configuration import configspec
from dlt.common.configuration.specs import BaseConfiguration
from dlt.common.typing import TSecretStrValue
from dlt.sources.credentials import ConnectionStringCredentials


class NotFilledIn(Exception):
    pass


def report(section, arguments):
    if "awaiting injection" in repr(list(arguments.values())):
        raise NotFilledIn
    print(json.dumps({f"sources.{section}": arguments}, default=dict))

"""
SOURCE = """
@dlt.{decorator}
def shop({parameters}):
    report({section!r}, locals())
    {body}
"""
SPEC = """
@configspec
class ShopSettings(BaseConfiguration):
    {fields}

"""
SCRIPT = """
if __name__ == "__main__":
    {steps}
"""


class RandomProject:
    """`compared` lists the dotted paths whose values both resolvers must agree on."""

    def __init__(self, seed, release):
        self.random = random.Random(seed)
        self.release = release
        self.numbers = itertools.count(100)
        self.compared = []
        self.env = {}
        self.assignments = []
        self.files = {".gitignore": "*.toml\n", "requirements.txt": f"dlt==1.{release.minor}.*\n"}
        self.tables = {"secrets": {}, "config": {}}
        if self.chance(0.4):
            self.add_workspace()
        self.add_script()
        self.slips = {}
        if release.has(Feature.PIPELINES_SECTION) and self.chance(0.5):
            self.add_slip()
        for name, table in self.tables.items():
            self.files[f".dlt/{name}.toml"] = toml_text(table)

    def chance(self, probability):
        return self.random.random() < probability

    def add_workspace(self):
        self.tables |= {"prod.secrets": {}, "prod.config": {}, "dev.secrets": {}}
        self.files[".dlt/.workspace"] = ""
        if self.chance(0.7) and self.release.has(Feature.PROFILE_VARIABLE):
            self.env["WORKSPACE__PROFILE"] = "prod"
        else:
            self.files[".dlt/profile-name"] = "prod"

    def add_slip(self):
        path, (value, names) = self.random.choice(list(SLIPS.items()))
        name = self.random.choice(names)
        self.slips[path] = value
        if name.isupper():
            self.env[name] = json.dumps(value)
            return
        table = self.tables["config"]
        *above, key = name.split(".")
        for part in above:
            table = table.setdefault(part, {})
        table[key] = value

    def add_script(self):
        build = self.pipeline()
        imports, call = self.source()
        steps = ["pipeline = build()", f"data = {call}"]
        if self.chance(0.2):
            steps.reverse()
        if self.chance(0.1):
            steps.append(self.table_read())
        steps.append(f"pipeline.run(data{self.run_arguments()})")
        if self.chance(0.3):
            self.files["helpers.py"] = HEADER + build
            build = "from helpers import build\n"
        if self.chance(0.1):
            # Nothing calls this function, so its assignment must not count.
            build += "\ndef debug():\n    os.environ['ORDERS__DATASET_NAME'] = 'debug'\n"
        header = HEADER + imports + "\n" + "".join(self.assignments)
        self.files["load.py"] = header + build + SCRIPT.format(steps="\n    ".join(steps))

    # Settings

    def value(self, kind):
        if kind == "text":
            return f"v{next(self.numbers)}"
        good, bad = VALUES[kind]
        return self.random.choice(bad if self.chance(0.03) else good)

    def put(self, path, value, secret=False):
        """Write into one provider, unless a value is already in the way there."""
        if self.chance(0.35):
            self.set_variable("__".join(path).upper(), value)
            return
        files = list(self.tables)
        if secret and self.chance(0.93):
            files = [name for name in files if "secrets" in name]
        table = self.tables[self.random.choice(files)]
        for key in path[:-1]:
            table = table.setdefault(key, {})
            if not isinstance(table, dict):
                return
        table.setdefault(path[-1], value)

    def set_variable(self, name, value):
        text = value if isinstance(value, str) else json.dumps(value)
        if self.chance(0.1):
            self.assignments.append(f"os.environ[{name!r}] = {text!r}\n")
        else:
            self.env[name] = text

    def scatter(self, sections, keys, make, needed=False, secret=False):
        """Write a setting a few times: mostly where dlt looks, sometimes where it does not."""
        for _ in range(self.random.choice([1, 2, 2, 3, 3] if needed else [0, 0, 1, 2])):
            (prefix,) = self.random.choices([(), (PIPELINE,), ("other",)], [30, 8, 1])
            section = self.random.choice(sections)
            if self.chance(0.03):
                section = (*sections[0][:1], "elsewhere")
            self.put((*prefix, *section, *keys), make(), secret)

    def setting(self, shown, sections, key, kind, **options):
        self.scatter(sections, (key,), lambda: self.value(kind), **options)
        self.compared.append(f"{shown}.{key}")

    def login(self, shown, sections, key, scheme, fields):
        """Write a connection string, single fields, or both."""
        as_string = self.chance(0.55)
        if as_string:
            self.scatter(sections, (key,), lambda: self.url(scheme), needed=True, secret=True)
        for field in fields:
            self.scatter(
                sections,
                (key, field),
                lambda: self.value("text"),
                needed=not as_string,
                secret=self.chance(0.95),
            )
            self.compared.append(f"{shown}.{key}.{field}")
        if "host" in fields:
            self.scatter(sections, (key, "port"), lambda: self.value("whole"), secret=True)
            self.compared.append(f"{shown}.{key}.port")

    def url(self, scheme):
        user, password, host, database = (self.value("text") for _ in range(4))
        if self.chance(0.03):
            malformed = ["", host, '{"host": "db"}', f"{scheme}://{host}:port/{database}"]
            return self.random.choice(malformed)
        if scheme == "md":
            query = self.random.choice(["", f"?motherduck_token={password}", f"?token={password}"])
            return f"md:{database}{query}"
        (login,) = self.random.choices([f"{user}:{password}@", f"{user}@", ""], [8, 2, 1])
        port = self.random.choice(["", ":5432", ":6432"])
        return f"{scheme}://{login}{host}{port}/{database}"

    # The pipeline

    def pipeline(self):
        """The code that defines `build()`."""
        shown = f"pipelines.{PIPELINE}"
        sections = [("pipelines", PIPELINE), ("pipelines",), ()]
        self.setting(shown, sections, "dataset_name", "text")
        self.setting(shown, sections, "dev_mode", "switch")
        self.setting(shown, sections, "dataset_name_layout", "layout")
        self.setting("load", [("load",)], "workers", "whole")
        self.setting("load", [("load",), ()], "raise_on_failed_jobs", "switch")
        if self.chance(0.08):
            self.put(("schema", "naming"), self.random.choice(["direct", "sql_ci_v1", "snakecase"]))
        arguments = f"pipeline_name={PIPELINE!r}"
        arguments += self.random.choice(["", "", ", dataset_name='shop'", ", dev_mode=False"])
        kind = self.random.choice(list(DESTINATIONS))
        if kind != "filesystem" and self.chance(0.08):
            arguments += ", staging='filesystem'"
        if kind == "dremio" or "staging" in arguments:
            self.env["DESTINATION__FILESYSTEM__BUCKET_URL"] = "staged"
        form = FORMS[self.random.choice(["direct", "direct", *FORMS])]
        return form.format(arguments=arguments, destination=self.destination(kind, sections))

    def run_arguments(self):
        if not self.chance(0.1):
            return ""
        file_format = self.random.choice(["jsonl", "parquet", "csv", "insert_values", "json"])
        return f", loader_file_format={file_format!r}"

    def destination(self, kind, pipeline_sections):
        """Write a destination's settings, and give the expression that asks for it."""
        scheme, fields = DESTINATIONS[kind]
        name, expression = self.destination_expression(kind, pipeline_sections)
        shown = f"destination.{name}"
        sections = [("destination", name)] * 3 + [("destination",), ()]
        self.setting(shown, sections, "replace_strategy", "strategy")
        self.setting(shown, sections, "enable_dataset_name_normalization", "switch")
        if kind in REQUIRED_SETTINGS:
            self.setting(shown, sections, REQUIRED_SETTINGS[kind], "text", needed=True)
        if kind == "duckdb":
            self.scatter(
                sections, ("credentials",), lambda: f"{self.value('text')}.duckdb", secret=True
            )
        if scheme:
            self.login(shown, sections, "credentials", scheme, fields)
        return expression

    def destination_expression(self, kind, pipeline_sections):
        """The destination's section, and how the code asks for it."""
        forms = ["type", "type", "variable", "named", "factory", "renamed", "setting", "given"]
        form = self.random.choice(forms)
        has_names = self.release.has(Feature.NAMED_DESTINATIONS)
        scheme = DESTINATIONS[kind][0]
        if form == "variable":
            return kind, self.from_variable(kind)
        if form == "named" and (has_names or self.chance(0.3)):
            key = "destination_type" if self.chance(0.95) else "type"
            self.put(("destination", "wh", key), kind)
            return "wh", self.random.choice(["'wh'", "dlt.destination('wh')"])
        if form == "setting":
            self.scatter(pipeline_sections, ("destination_type",), lambda: kind, needed=True)
            return kind, "None"
        if form == "given" and scheme:
            given = self.random.choice([self.url(scheme) or "db", {"database": self.value("text")}])
            return kind, f"dlt.destinations.{kind}(credentials={given!r})"
        if form == "renamed" and has_names and self.chance(0.5):
            return "wh", f"dlt.destination('wh', destination_type={kind!r})"
        if form == "renamed":
            return "wh", f"dlt.destinations.{kind}(destination_name='wh')"
        if form == "factory":
            return kind, f"dlt.destinations.{kind}()"
        return kind, repr(kind)

    def from_variable(self, text):
        """An expression that reads a variable, and comes to this text."""
        if self.chance(0.5):
            self.env["TARGET"] = text
            lookups = ["os.environ['TARGET']", "os.getenv('TARGET', 'dummy')"]
            return self.random.choice([*lookups, "os.getenv('TARGET') or 'dummy'"])
        if self.chance(0.5):
            self.env["TARGET"] = ""
            return f"os.getenv('TARGET') or {text!r}"
        return f"os.environ.get('TARGET', {text!r})"

    # The source

    def table_read(self):
        """A statement that takes a key from a table of secrets."""
        key = self.random.choice(["token", "token", "token", "tokn"])
        self.tables["secrets"]["alerts"] = {key: self.value("text")}
        return "token = dlt.secrets['alerts']['token']"

    def source(self):
        """The import of a source, and the expression that calls it."""
        if self.chance(0.1):
            return "from dlt.sources.sql_database import sql_database\n", self.sql_database()
        role = self.random.choice(["source", "resource"])
        section = self.random.choice(["store", "front"])
        name = self.random.choice(["shop", "sales"])
        options = []
        if section != "store":
            options.append(f"section={section!r}")
        if name != "shop":
            options.append(f"name={name!r}")
        # Sources have had `clone` since 1.6, and resources a `section` since 1.11.
        callee = "shop"
        if role == "source" and self.chance(0.3) and self.release.minor >= 6:
            callee, options = f"shop.clone({', '.join(options)})", []
        if role == "resource" and self.release.minor < 11:
            section, options = "store", [one for one in options if one.startswith("name")]
        sections = [("sources", section, name), ("sources", section), ("sources", name)]
        sections += [("sources",), ()]
        shown = f"sources.{section}"
        if self.chance(0.2):
            spec, parameters, arguments = *self.spec_class(shown, sections), ""
            options.append("spec=ShopSettings")
        else:
            spec, parameters, arguments = "", *self.parameters(shown, sections)
        body = "return dlt.resource([{'id': 1}], name='rows')"
        if role == "resource":
            body = "yield {'id': 1}"
        function = SOURCE.format(
            decorator=f"{role}({', '.join(options)})",
            parameters=parameters,
            section=section,
            body=body,
        )
        self.files["store.py"] = SOURCE_HEADER + spec + function
        return "from store import shop\n", f"{callee}({arguments})"

    def sql_database(self):
        shown = "sources.sql_database"
        sections = [("sources", "sql_database")] * 3 + [("sources",)]
        self.login(shown, sections, "credentials", "mysql", LOGIN)
        self.scatter(sections, ("chunk_size",), lambda: self.value("whole"))
        self.scatter(sections, ("include_views",), lambda: self.value("switch"))
        self.scatter(sections, ("reflection_level",), lambda: self.value("reflection"))
        return "sql_database()"

    def spec_class(self, shown, sections):
        """The code of a configuration class, and the parameters that take its fields."""
        lines, parameters = [], []
        for key in self.random.sample(list(SPEC_FIELDS), 3):
            line, kind, needed = SPEC_FIELDS[key]
            self.setting(shown, sections, key, kind, needed=needed, secret="Secret" in line)
            lines.append(line)
            parameters.append(f"{key}={self.random.choice(['None', 'dlt.config.value'])}")
        return SPEC.format(fields="\n    ".join(lines)), ", ".join(parameters)

    def parameters(self, shown, sections):
        """A source's parameters, and the arguments that the code passes to it."""
        parameters = self.random.sample(list(PARAMETERS), 3)
        given = {}
        for parameter in parameters:
            key = parameter.replace("=", ":").partition(":")[0]
            kind = PARAMETERS[parameter]
            if kind == "login":
                self.login(shown, sections, key, "mysql", LOGIN)
                continue
            needed, secret = ".value" in parameter, "secret" in parameter.lower()
            self.setting(shown, sections, key, kind, needed=needed, secret=secret)
            if kind == "text" and self.chance(0.15):
                given[key] = self.value(kind)
                # `show` leaves out a passed argument that old releases do not treat as a setting.
                if not needed and not self.release.has(Feature.RESOURCE_DEFAULTS):
                    self.compared.remove(f"{shown}.{key}")
        arguments = ", ".join(f"{key}={value!r}" for key, value in given.items())
        if given and self.chance(0.4):
            arguments = f"**{given!r}"
        return ", ".join(parameters), arguments


def toml_text(table):
    return "".join(_toml_lines(table))


def _toml_lines(table, path=()):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _toml_lines(value, (*path, key))
        else:
            yield f"{'.'.join([*path, key])} = {json.dumps(value)}\n"

"""Seeded dbt projects, whose profiles hold the forms and the slips that people write."""

import json
import random
from typing import NamedTuple

# A working target of each adapter. BigQuery always has its `project`: without one, dbt would look
# for this machine's Google credentials.
TARGETS = {
    "postgres": {
        "host": "db.internal",
        "port": 5432,
        "user": "loader",
        "password": "opensesame",
        "dbname": "dw",
        "schema": "marts",
    },
    "redshift": {
        "host": "rs.internal",
        "port": 5439,
        "user": "loader",
        "pass": "opensesame",
        "database": "dw",
        "schema": "marts",
    },
    "snowflake": {
        "account": "acme-eu1",
        "user": "loader",
        "password": "opensesame",
        "database": "dw",
        "schema": "marts",
    },
    "bigquery": {"method": "oauth", "dataset": "marts"},
    "databricks": {
        "host": "dbc.internal",
        "http_path": "/sql/1",
        "token": "opensesame",
        "catalog": "dw",
        "schema": "marts",
    },
    "athena": {"region_name": "eu-west-1", "database": "dw", "schema": "marts"},
    "trino": {
        "method": "ldap",
        "host": "trino.internal",
        "port": 443,
        "user": "loader",
        "password": "opensesame",
        "catalog": "dw",
        "schema": "marts",
    },
    "clickhouse": {"host": "ch.internal", "port": 8443, "schema": "marts", "secure": True},
    "sqlserver": {
        "server": "ms.internal",
        "driver": "ODBC Driver 18",
        "database": "dw",
        "schema": "marts",
        "user": "loader",
        "encrypt": True,
    },
    "spark": {"method": "thrift", "host": "spark.internal", "schema": "marts", "port": 10000},
    "duckdb": {"path": "dw.duckdb", "schema": "marts", "keep_open": False},
}
EXTRA_FIELDS = [
    ("threads", 4),
    ("threads", 8),
    ("retries", 2),
    ("connect_timeout", 30),
    ("retry_all", True),
    ("role", "reader"),
    ("colour", "blue"),
    ("database", "dw"),
    ("database", "marts"),
]
# In each, V is the variable's name and D the value as a Jinja literal.
TEXT_TEMPLATES = [
    "{{ env_var('V') }}",
    "{{ env_var('V') }}",
    "{{ env_var('V', D) }}",
    "{{ env_var('V', default=D) }}",
    "{{ env_var('V', none) }}",
    "{{ env_var('V') | default(D) }}",
    "{{ env_var('V') | as_text }}",
    "{{ env_var('V') | trim }}",
    "{{ env_var('V') | lower }}",
    "{{ env_var('V', '') or D }}",
    "{{ env_var('V', env_var('OTHER', D)) }}",
    "{{ env_var('V', env_var('OTHER')) }}",
    "x_{{ env_var('V') }}",
    "{{ env_var('V') ~ '_' ~ env_var('OTHER', 'o') }}",
    "{{ env_var('V') }}{{ env_var('DBT_ENV_SECRET_OTHER', '') }}",
    "{{ D if env_var('MODE', 'a') == 'a' else env_var('V') }}",
    "{% if env_var('MODE', 'a') == 'b' %}{{ env_var('V') }}{% else %}{{ D }}{% endif %}",
    "{% set value = env_var('V', D) %}{{ value }}",
    "{{ var('v', D) }}",
    "{{ D }}",
    "{# note #}{{ env_var('V') }}",
]
CONVERTING_TEMPLATES = [
    "{{ env_var('V') | int }}",
    "{{ env_var('V', D) | int }}",
    "{{ env_var('V') | as_number }}",
    "{{ env_var('V', D) | as_number }}",
    "{{ env_var('V', D) | as_native }}",
    "{{ env_var('V', D) | as_bool }}",
    "{{ env_var('V') | lower == 'true' }}",
    "{{ D | as_native }}",
    "{{ D | int }}",
    "{% if env_var('MODE', 'a') == 'a' %}{{ env_var('V', D) | as_native }}{% endif %}",
    " {{ env_var('V') | int }}",
]
BROKEN_TEMPLATES = [
    "{{ env_var('V') ",
    "{{ env_var('V') | nosuch }}",
    "{{ envvar('V') }}",
    "{{ target.name }}",
    "{{ var('v') }}",
    "${{ secrets.V }}",
    "{% if true %}",
]
ODD_YAML = ["no", "05432", "'5432'", "1.5", "[a]", "{a: 1}", "", "{{ env_var('V') }}", "!env V"]


class Project(NamedTuple):
    files: dict[str, str]
    variables: dict[str, str]
    target: str | None  # what the command asks for


class Generator(random.Random):
    def project(self):
        self.variables = {}
        self.dotenv = {}
        self.maybe_set("MODE", self.choice("ab"), share=0.3)
        self.maybe_set("OTHER", "other", share=0.5)
        self.maybe_set("DBT_ENV_SECRET_OTHER", "other", share=0.3)
        files = {
            "dbt_project.yml": f"name: shop\nprofile: {self.profile_name()}\n",
            "profiles.yml": self.profiles(),
        }
        if self.chance(0.1):
            files["deploy/profiles.yml"] = self.profiles()
            self.set(self.choice(["DBT_PROFILES_DIR", "DBT_ENGINE_PROFILES_DIR"]), "deploy")
        for name in ("DBT_TARGET", "DBT_ENGINE_TARGET"):
            self.maybe_set(name, self.choice(["dev", "prod", "prod", "", "live"]), share=0.1)
        self.maybe_set("DBT_PROFILE", self.choice(["shop", "other", "gone"]), share=0.05)
        files[".env"] = "".join(f"{name}='{value}'\n" for name, value in self.dotenv.items())
        target = self.choice([None, None, "prod", "prod", "prod", "dev"])
        # Without a run in sight, prodgate takes a profile with no default to be given a target.
        if not all(
            text.startswith("shop:\n  target") for text in files.values() if "outputs" in text
        ):
            target = target or "prod"
        return Project(files, self.variables, target)

    def chance(self, share):
        return self.random() < share

    def set(self, name, value):
        """Sets a variable in the shell, in `.env`, or in both with different values."""
        if self.chance(0.25):
            self.dotenv[name] = value
            return
        self.variables[name] = value
        if self.chance(0.1):
            self.dotenv[name] = "outranked"

    def maybe_set(self, name, value, share):
        if self.chance(share):
            self.set(name, value)

    def profile_name(self):
        if self.chance(0.9):
            return "shop"
        return self.choice(["other", "Shop", "\"{{ env_var('PROFILE', 'shop') }}\""])

    def profiles(self):
        lines = ["shop:"]
        if self.chance(0.95):
            default = self.choice(["dev", "prod", "prod", "\"{{ env_var('STAGE', 'dev') }}\""])
            self.maybe_set("STAGE", self.choice(["prod", "prod", "qa"]), share=0.5)
            lines.append(f"  target: {default}")
        adapter = self.choice(list(TARGETS))
        lines += ["  outputs:", "    dev: &dev", *self.target(adapter, "DEV"), "    prod:"]
        if self.chance(0.15):
            lines += ["      <<: *dev", "      threads: 16"]
        else:
            lines += self.target(self.choice(list(TARGETS)), "PROD")
        lines += ["other:", "  target: prod", "  outputs:", "    prod: {type: duckdb, path: o.db}"]
        return "\n".join(lines) + "\n"

    def target(self, adapter, prefix):
        fields = dict(TARGETS[adapter])
        fields.update(self.sample(EXTRA_FIELDS, self.choice([0, 1, 1, 2])))
        if self.chance(0.08):
            del fields[self.choice(list(fields))]
        lines = []
        for key, value in fields.items():
            lines.append(f"      {key}: {self.value(f'{prefix}_{key.upper()}', value)}")
        if adapter == "bigquery":
            lines.append("      project: acme")
        written_type = adapter
        if self.chance(0.03):
            written_type = self.choice([adapter.title(), "postgresql", "''"])
        return [f"      type: {written_type}", *lines]

    def value(self, variable, value):
        if self.chance(0.015):
            return self.choice(ODD_YAML)
        if self.chance(0.7):
            return json.dumps(value)
        if self.chance(0.15):
            variable = f"DBT_ENV_SECRET_{variable}"
        text = str(value)
        if self.chance(0.08):
            text = self.choice(["", "true", "1", "many", " 7 "])
        self.maybe_set(variable, text, share=0.85)
        templates = TEXT_TEMPLATES
        if isinstance(value, str) == self.chance(0.04):
            templates = CONVERTING_TEMPLATES
        if self.chance(0.02):
            templates = BROKEN_TEMPLATES
        default = repr(self.choice([value, str(value)]))
        template = self.choice(templates).replace("'V'", f"'{variable}'")
        for before in (" ", "="):
            template = template.replace(f"{before}D ", f"{before}{default} ")
            template = template.replace(f"{before}D)", f"{before}{default})")
        return json.dumps(template)

"""Generates SAYN projects for differential.py: most are sound, and the rest have a fault or two."""

import random
from typing import NamedTuple

NAMING = [
    f"{part}_{change}"
    for part in ("database", "schema", "table")
    for change in ("prefix", "suffix", "override")
]
SCALARS = [
    *("eu", "Mixed_Case", "on", "off", "yes", "no", "true", "False", "null", "~"),
    *("0123", "089", "0o17", "0x1F", "0b11", "1_000", "1e3", "1.10", "-.5", "+7", "12:30"),
    *("2024-01-01", "'0250'", '"1.10"', "=", "1.2.3", "é", "a,b", "a#b", "1E-2", ".inf"),
    *(
        "",
        "a #b",
        "[a, 1, on]",
        "{K: v, n: {m: 010}}",
        '{"a": [1, null]}',
        "''",
        "two words",
        "!!str 5",
    ),
]
BROKEN_YAML = ["[a", "{a: 1, a: 2}", "'open", "a: b: c", "*nowhere", "@x", "{a: 1}}"]
CREDENTIALS = [
    "{type: sqlite, database: Data.db}",
    '{"type": "sqlite", "database": "other.db", "max_batch_rows": 0500}',
    "{type: postgresql, host: db, user: Etl, dbname: shop, connect_args: {passfile: /run/pass}}",
    "{type: bigquery, project: acme, dataset: Models}",
    "{type: api, Region: no, retries: 1e1}",
]
BROKEN_CREDENTIALS = [
    "{database: a.db}",
    "{type: postgres}",
    "{type: SQLite, database: a.db}",
    "{}",
    "main",
    "",
    "[a]",
]
DEFAULT_RUNS = [
    "-u",
    "-t orders",
    "-x group:Extra",
    "--tasks orders tag:daily -x refunds",
    " --upstream-prod -t orders",
]
BROKEN_DEFAULT_RUNS = [
    "-t +orders",
    "-t a",
    "--tasks=orders",
    "-f",
    "-t orders ",
    "-t my-task",
    "-t",
    "orders",
]
TASK_FILES = {
    "tasks/core.yaml": "tasks:\n  orders: {type: dummy, tags: [daily]}\n",
    "tasks/extra.yaml": "tasks:\n  refunds: {type: dummy}\n",
}


class Case(NamedTuple):
    """`profile` is the argument of `-p`; `name` is the same profile as prodgate is asked for it."""

    files: dict[str, str]
    variables: dict[str, str]
    profile: str | None
    name: str


def as_yaml(tree, indent=""):
    """Nested dicts whose leaves are already YAML text."""
    lines = []
    for key, value in tree.items():
        is_block = isinstance(value, dict) and value
        lines.append(
            f"{indent}{key}:\n{as_yaml(value, indent + '  ')}"
            if is_block
            else f"{indent}{key}: {value}\n"
        )
    return "".join(lines)


class Dice(random.Random):
    def chance(self, share):
        return self.random() < share

    def some(self, options, share=0.5):
        return [option for option in options if self.chance(share)]

    def usually(self, sound, *odd, share=0.015):
        return self.choice(odd) if self.chance(share) else sound

    def cased(self, name):
        return self.choice([name, name, name.upper(), name.title()])


class Settings(Dice):
    """Projects that vary in project.yaml, settings.yaml and the variables."""

    def case(self):
        self.required = ["warehouse", *self.some(["shop", "crm_api"])]
        self.declared = self.some(["region", "min_total", "table_prefix", "flags"], 0.7)
        files = {**TASK_FILES, "project.yaml": self.saved(self.project())}
        if self.chance(0.3):
            return Case(files, self.variables(), None, "dev")
        names = self.sample(["dev", "prod", "staging", "on"], self.randint(1, 3))
        default, name = self.choice(names), self.usually(self.choice(names), "live")
        files["settings.yaml"] = self.saved(self.settings(names, default))
        return Case(
            files,
            self.variables() if self.chance(0.6) else {},
            None if name == default else name,
            name,
        )

    def saved(self, tree):
        text = as_yaml(tree)
        text = self.usually(
            text, "", text + text, text + "extra: 1\n", text.replace(": ", ":\t", 1), "- a\n"
        )
        return self.usually(
            text, text.replace("\n", "\r\n"), "\ufeff" + text, "---\n" + text + "...\n", share=0.15
        )

    def project(self):
        names = ", ".join(map(self.cased, self.required))
        tree = {
            "required_credentials": self.usually(
                f"[{names}]", "[]", "warehouse", f"[{names}, WAREHOUSE]", ""
            )
        }
        if self.usually(len(self.required) > 1 or self.chance(0.5), False):
            tree["default_db"] = self.usually(self.cased("warehouse"), "elsewhere", "''", "")
        tree["parameters"] = self.parameters(self.declared)
        for key in self.some(["presets", "groups"], 0.15):
            tree[key] = self.usually("{}", "[]", "", "[1]", share=0.3)
        return tree | self.naming()

    def parameters(self, names):
        return {self.cased(name): self.value() for name in names} or self.choice(["{}", "", "[]"])

    def value(self):
        return self.usually(self.choice(SCALARS), *BROKEN_YAML, share=0.005)

    def naming(self):
        texts = ["Acme", "x_", "7", "true", "''", "' padded '"]
        return {key: self.usually(self.choice(texts), "", "[a]") for key in self.some(NAMING, 0.1)}

    def credential(self):
        return self.usually(self.choice(CREDENTIALS), *BROKEN_CREDENTIALS)

    def settings(self, names, default):
        defined = ["main", "Backup-DB", "third"]
        tree = {
            "credentials": {self.cased(name): self.credential() for name in defined},
            "profiles": self.usually(
                {self.cased(name): self.profile(defined) for name in names}, "{}", ""
            ),
        }
        if self.usually(len(names) > 1 or self.chance(0.5), False):
            tree["default_profile"] = self.usually(self.cased(default), "nowhere", "''")
        return tree

    def profile(self, defined):
        supplied = self.usually(
            self.required, self.required[1:], [*self.required, "stranger"], share=0.04
        )
        chosen = {
            self.cased(name): self.usually(self.cased(self.choice(defined)), "gone", "")
            for name in supplied
        }
        tree = {"credentials": chosen}
        if self.chance(0.85):
            tree["parameters"] = self.parameters(
                self.usually(self.some(self.declared), ["undeclared"])
            )
        if self.chance(0.2):
            tree["default_run"] = self.usually(
                self.choice(DEFAULT_RUNS), *BROKEN_DEFAULT_RUNS, "", "''", share=0.1
            )
        if self.chance(0.2):
            tree["from_prod"] = self.usually(
                self.choice(["[logs.*, a.b]", "[]", ""]), "[1a.b]", "logs.a", share=0.1
            )
        tree |= self.naming()
        return self.usually(
            {"<<": {"table_suffix": "Merged"}, **tree}, {}, "", {**tree, "extends": "dev"}
        )

    def variables(self):
        found = {}
        for name in self.usually(self.some(self.required, 0.8), ["stranger"]):
            found[f"SAYN_CREDENTIAL_{self.cased(name)}"] = self.usually(
                self.credential(), "Type: sqlite\nDATABASE: Env.db\n", share=0.2
            )
        for name in self.usually(self.some(self.declared), ["undeclared"]):
            found[f"SAYN_PARAMETER_{self.cased(name)}"] = self.usually(
                self.value(), "x: y", "- 1\n- b", share=0.1
            )
        found |= {
            f"SAYN_{key.upper()}": self.choice(["Env", "", "010"]) for key in self.some(NAMING, 0.1)
        }
        found |= dict.fromkeys(
            self.some(["SAYN_PROFILE", "SAYN_CREDENTIALS_x", "SAYN_table_prefix"], 0.05), "[a"
        )
        if self.chance(0.2):
            found["SAYN_DEFAULT_RUN"] = self.usually(
                self.choice([*DEFAULT_RUNS, ""]), *BROKEN_DEFAULT_RUNS, share=0.2
            )
        if self.chance(0.2):
            found["SAYN_FROM_PROD"] = self.usually("logs.*, a.b", "", "a.b,", share=0.2)
        return found


# `X` stands for a name, which is usually defined.
TEMPLATES = [
    "{{ X }}",
    "-- {{ X }}",
    "{# {{ X }} #}",
    "{% raw %}{{ X }}{% endraw %}",
    "{{ X | default('a') }}",
    "{{ X | default('a') }} {{ X }}",
    "{{ absent | default(X) }}",
    "{{ region | default(X) }}",
    "{% if X is defined %}{{ X }}{% endif %}",
    "{% if X is not defined %}a{% else %}{{ X }}{% endif %}",
    "{% if X is undefined %}{% set X = 1 %}{% endif %}{{ X }}",
    "{% if X is defined and X %}a{% endif %}",
    "{% if X is defined %}a{% endif %}{{ X }}",
    "{{ X if X is defined else 0 }}",
    "{% if region == 'eu' %}{{ X }}{% endif %}",
    "{% if region in ['us', 'ca'] %}a{% elif limit > 5 %}{{ X }}{% else %}b{% endif %}",
    "{% if region != 'eu' or not limit %}{{ X }}{% endif %}",
    "{% if region | upper == 'US' %}{{ X }}{% endif %}",
    "{% if task.name.startswith('t') %}{{ X }}{% endif %}",
    "{% if full_load %}{{ X }}{% endif %}",
    "{% if not full_load %}{{ start_dt }} {{ X }}{% endif %}",
    "{% set own = X %}{{ own }}",
    "{% set unused = X %}",
    "{% set a, b = 1, 2 %}{{ a + b }}{% set c %}{{ X }}{% endset %}{{ c }}",
    "{% for item in tables %}{{ item }}{{ loop.index }}{{ X }}{% endfor %}",
    "{% for item in [] %}{{ X }}{% endfor %}",
    "{% for X in tables %}{{ X }}{% endfor %}{{ X }}",
    "{% for k, v in schemas.items() if v %}{{ k }}{% else %}a{% endfor %}",
    "{% with inner = X %}{{ inner }}{% endwith %}",
    "{% filter upper %}{{ X }}{% endfilter %}",
    "{% macro m(a, b=1) %}{{ a }}{{ X }}{% endmacro %}",
    "{% macro m(a) %}{{ a }}{{ X }}{% endmacro %}{{ m(1) }}",
    "{% macro m() %}{{ caller(1) }}{% endmacro %}{% call(n) m() %}{{ n }}{{ X }}{% endcall %}",
    "{% set ns = namespace(n=0) %}{% set ns.n = 1 %}{{ ns.n }}{{ range(2) | list }}",
    "{% set d = schemas %}{{ d.update({'X': 1}) }}{{ d.X }}",
    "{{ schemas.logs }} {{ schemas['X'] }}",
    "{{ schemas.X | default('a') }} {{ schemas.get('X') }}",
    "{{ task.X }}",
    "{{ region | X }}",
    "{% set local = 1 %}{% include 'sql/parts/uses_local.sql' %}",
    "{% set local = 1 %}{% include 'sql/parts/X.sql' %}",
    "{% include 'sql/parts/X.sql' ignore missing %}",
    "{% from 'sql/parts/macros.sql' import X as m %}{{ m() }}",
    "{% import 'sql/parts/macros.sql' as lib %}{{ lib.X() }}",
    "{{ src('raw') }} {{ src('warehouse:raw') }}",
    "{{ config(tags=['nightly']) }}",
]
ODD_TEMPLATES = [
    "{{ region",
    "{% if %}",
    "{# open",
    "{{ src('shop:raw') }}",
    "{{ out('a') }}",
    "{{ config(db='shop') }}",
    "{{ config(materialisation='view') }}",
    "{{ config(materialization='view') }}",
    "{{ config(parents=['t1']) }}",
    "{{ src('t1') }}",
]
PROPERTIES = [
    {"materialisation": "tabel"},
    {"materialisation": "script"},
    {"materialisation": "incremental"},
    {"materialisation": "incremental", "delete_key": "id"},
    {"materialization": "table"},
    {"delete_key": "id"},
    {"description": "Orders"},
    {"columns": "[id, {name: total, type: int}]"},
    {"columns": "[id, id]"},
    {"columns": "[{name: id, typ: int}]"},
    {"post_hook": "[{sql: select 1}]"},
    {"post_hook": "[select 1]"},
    {"parents": "[t1]"},
    {"sources": "[t1]"},
    {"sources": "[t2]"},
    {"outputs": "[raw]"},
]
PARTS = {
    "sql/parts/uses_local.sql": "{{ local }}",
    "sql/parts/region.sql": "{{ region }}",
    "sql/parts/macros.sql": "{% macro region() %}{{ limit }}{% endmacro %}"
    "{% macro limit() %}{{ lost }}{% endmacro %}",
    "python/__init__.py": "",
    "python/jobs.py": "from sayn import task\n\n\n"
    "@task(tags='py')\ndef fetch(context, crm):\n    pass\n",
}


class Tasks(Dice):
    """Projects that vary in their tasks, presets, groups and SQL, and connect only to SQLite."""

    def case(self):
        self.files = dict(PARTS)
        project = {
            "required_credentials": "[warehouse, shop, crm]",
            "default_db": "warehouse",
            "parameters": {
                "region": self.choice(["eu", "us"]),
                "limit": self.choice(["0", "10"]),
                "MinTotal": "1",
                "target": self.usually("shop", "crm", "nowhere", share=0.1),
                "tables": "[a, b]",
                "schemas": "{logs: l, region: r, limit: m}",
            },
            "presets": {
                "query": self.query(),
                "child": {"preset": self.usually("query", "gone", "child")},
            },
            "groups": dict(self.some(self.groups().items(), 0.3)),
        }
        core = {"tasks": {name: self.task(name) for name in ["t1", "t2"][: self.randint(1, 2)]}}
        core["presets"] = (
            {"query": {"preset": "query", "tags": "[daily]"}} if self.chance(0.3) else {}
        )
        core["presets"] |= {"grandchild": {"preset": "child"}}
        core["tests"] = {"check": {"file_name": "check.sql"}} if self.chance(0.2) else {}
        self.files |= {
            "project.yaml": as_yaml(project),
            "tasks/core.yaml": as_yaml(core),
            "sql/check.sql": self.sql(),
        }
        return Case(self.files | {"settings.yaml": as_yaml(self.settings())}, {}, None, "dev")

    def settings(self):
        chosen = {"warehouse": "one", "shop": "two", "crm": "api"}
        profile = {"credentials": {name: chosen[name] for name in self.some(chosen, 0.97)}}
        if self.chance(0.15):
            selector = self.choice(
                ["t1", "t2", "fetch", "m1", "check", "group:core", "group:jobs", " t1"]
            )
            selector = self.usually(selector, "tag:daily", "tag:nightly", "tag:py", share=0.3)
            profile["default_run"] = f"{self.choice(['-t', '-x'])} {selector}"
        if self.chance(0.05):
            profile["table_override"] = self.choice(["x_{table}", "x_{name}", "x_{schema}"])
        defined = {name: f"{{type: sqlite, database: {name}.db}}" for name in ("one", "two")}
        return {
            "profiles": {"dev": profile},
            "credentials": defined | {"api": "{type: api, region: eu}"},
        }

    def name(self):
        return self.usually(
            self.choice(["region", "limit"]), "name", "typo", "MinTotal", "own_value", share=0.15
        )

    def sql(self):
        template = self.usually(self.choice(TEMPLATES), *ODD_TEMPLATES, share=0.06)
        return f"SELECT 1\n{template.replace('X', self.name())}\n"

    def db(self):
        return self.usually(
            self.choice(["warehouse", "shop", "'{{ target }}'"]), "Shop", "crm", share=0.06
        )

    def query(self):
        destination = self.usually(
            "'{{ task.name }}'", "a.b", f"'x_{{{{ {self.name()} }}}}'", share=0.04
        )
        properties = {"type": "sql", "materialisation": "table", "destination": destination}
        file_name = self.usually(
            "'{{ task.name }}.sql'", "\"t{{ task.name.split('t')[-1] }}.sql\"", share=0.2
        )
        return (
            properties | {"file_name": file_name} | ({"db": self.db()} if self.chance(0.3) else {})
        )

    def task(self, name):
        self.files[self.usually(f"sql/{name}.sql", "sql/misnamed.sql")] = self.sql()
        table = {
            "table": name,
            **self.usually({}, {"db": self.db()}, {"db": self.db()}, {"schema": "s"}, share=0.3),
        }
        task = self.choice(
            [
                self.query(),
                {
                    "preset": self.usually(
                        self.choice(["query", "child"]), "grandchild", "Query", share=0.1
                    )
                },
                {
                    "type": "autosql",
                    "file_name": f"{name}.sql",
                    "materialisation": "view",
                    "destination": table,
                },
            ]
        )
        if self.chance(0.3):
            task["parameters"] = {"own_value": f"'{{{{ {self.name()} }}}}'", "limit": "3"}
        if self.chance(0.1):
            task["sources"] = self.choice(
                ["[raw]", "['shop:raw']", f"['x{{{{ {self.name()} }}}}']"]
            )
        odd = [{"tags": "['{{ never_rendered }}']"}, {"parents": "[t0]"}, {"type": "query"}]
        return task | self.usually({}, *odd, share=0.03) | self.usually({}, *PROPERTIES, share=0.25)

    def groups(self):
        self.files[
            self.usually("sql/models/m1.sql", "sql/models/t1.sql", "sql/m1.sql", share=0.1)
        ] = self.sql()
        models = {
            "preset": "query",
            "file_name": self.usually("'{{ task.group }}/*.sql'", "'{{ typo }}/*.sql'"),
        }
        return {
            "models": models,
            "jobs": {"type": "python", "module": self.usually("jobs", "gone", share=0.1)},
        }

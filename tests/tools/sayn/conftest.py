"""A sound SAYN project, over which each test lays what it is about."""

import pytest

PROJECT = "required_credentials: [warehouse, shop, crm]\ndefault_db: warehouse\n"
PARAMETERS = "parameters: {region: eu, limit: 10, tables: [a, b], schemas: {logs: raw}}\n"
CREDENTIALS = """\
credentials:
  main: {type: sqlite, database: main.db}
  second: {type: sqlite, database: second.db}
  service: {type: api, region: eu}
"""
SUPPLIED = "{warehouse: main, shop: second, crm: service}"
QUERY = "{type: sql, file_name: orders.sql, materialisation: script}"


class SaynProject:
    def __init__(self, scratch):
        self.scratch = scratch
        self.files = {".gitignore": "settings.yaml\n"}
        self.project().profile().task(QUERY).sql("SELECT 1")

    def write(self, files):
        """A file whose content is None is left out."""
        self.files |= files
        return self

    def project(self, more="", parameters=PARAMETERS):
        """`more` starts on line 4."""
        return self.write({"project.yaml": PROJECT + parameters + more})

    def profile(self, more="", name="prod", supplied=SUPPLIED, credentials=CREDENTIALS):
        """`more` is one key of the profile, on line 4."""
        return self.write(
            {
                "settings.yaml": f"profiles:\n  {name}:\n    credentials: {supplied}\n    {more}\n{credentials}"
            }
        )

    def credential(self, fields):
        """Make these fields the warehouse's, on line 6."""
        return self.profile(
            credentials=CREDENTIALS.replace("{type: sqlite, database: main.db}", fields)
        )

    def task(self, properties, more=""):
        """The task `orders`, on line 2."""
        return self.write({"tasks/core.yaml": f"tasks:\n  orders: {properties}\n{more}"})

    def sql(self, text):
        return self.write({"sql/orders.sql": text})

    def saved(self):
        return self.scratch.write(
            {name: text for name, text in self.files.items() if text is not None}
        )

    def found(self, *options, **how):
        return self.saved().found(*options, **how)

    def only(self, *options, **how):
        (finding,) = self.saved().findings(*options, **how)
        return finding

    def values(self, *options, **how):
        return self.saved().values(*options, **how)


@pytest.fixture
def sayn(scratch):
    return SaynProject(scratch)

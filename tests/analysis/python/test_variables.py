"""What a run's own code needs of its variables, as the user is told."""

import textwrap

import pytest

from tests.projects import INSTALL, dlt, within

PIPELINE = "dlt.pipeline('orders', destination=dlt.destinations.postgres(login())).run([])\n"
WORKFLOW = ".github/workflows/daily.yml"
MISSING = ["error missing-value: python load.py"]
SETTINGS = """
from pydantic import AliasChoices, Field
from pydantic_settings import BaseSettings, SettingsConfigDict
class Settings(BaseSettings):
    {}
Settings()
"""


def job(code, **variables):
    """A scheduled job that starts the code, and then a pipeline that needs nothing."""
    lines = ["on: {schedule: [{cron: '0 4 * * *'}]}", "env:", "  TZ: UTC"]
    lines += [f"  {name}: {value}" for name, value in variables.items()]
    lines += ["jobs:", "  load:", "    runs-on: ubuntu-latest", "    steps:"]
    lines.append(f"      - run: {INSTALL}")
    lines += ["      - uses: actions/checkout@v4", "      - run: python load.py"]
    return dlt() | {
        WORKFLOW: "\n".join(lines) + "\n",
        "load.py": f"import os, sys, dlt\n{textwrap.dedent(code)}\n{PIPELINE}",
    }


@pytest.mark.parametrize(
    "code",
    [
        "os.environ['REGION']",
        "from os import environ\ndef read(name): return environ[name]\nread('REGION')",
        "try: os.environ['REGION']\nexcept KeyError: raise",
        "try: os.environ['REGION']\nexcept ValueError: pass",
        "for _ in rows(): os.environ['REGION']",
        "os.environ['COPY'] = os.getenv('REGION')",
        "region = os.getenv('REGION')\nif not region: raise RuntimeError",
        "if 'REGION' not in os.environ: sys.exit('set it')",
        "assert os.environ.get('REGION')",
        "if not all([os.getenv('TZ'), os.getenv('REGION')]): sys.exit(1)",
        "absent = [n for n in ('TZ', 'REGION') if not os.getenv(n)]\nif absent: raise KeyError",
    ],
)
def test_a_variable_that_the_code_cannot_do_without_is_needed(scratch, code):
    (finding,) = scratch.write(job(code)).expect(MISSING)
    assert "`REGION`" in finding["message"]
    scratch.write(job(code, REGION="eu")).expect([])


@pytest.mark.parametrize(
    "code",
    [
        "os.getenv('REGION')",
        "def unused(): os.environ['REGION']",
        "if failed(): os.environ['REGION']",
        "if os.getenv('TZ') != 'UTC': os.environ['REGION']",
        "if 'REGION' in os.environ: os.environ['REGION']",
        "def read(): os.environ['REGION']\ntry: read()\nexcept Exception: pass",
        "def read():\n  if cached(): return\n  os.environ['REGION']\nread()",
        "def notify(): os.environ['REGION']\non_failure(notify)",
        "os.environ.setdefault('REGION', 'eu')\nos.environ['REGION']",
        "os.environ.update(vault())\nos.environ['REGION']",
        "os.environ |= vault()\nos.environ['REGION']",
        "def load():\n  if not os.getenv('REGION'): sys.exit(main())\nload()",
        "os.environ['REGION' if eu() else 'ZONE']",
        "os.environ['GITHUB_SHA'], os.environ[name()]",
    ],
)
def test_a_variable_that_the_code_may_not_read_or_has_set_is_not_needed(scratch, code):
    scratch.write(job(code)).expect([])


@pytest.mark.parametrize(
    ("project", "install"),
    [
        ("[project]\nname = 'shop'\n[tool.uv.workspace]\nmembers = ['libs/*']", ""),
        ("[project]\nname = 'shop'\n[tool.uv.sources]\ncommon = {path = 'libs/common'}", ""),
        ("[tool.poetry.dependencies]\ncommon = {path = 'libs/common'}", ""),
        ("", " ./libs/common"),
    ],
)
def test_an_installed_package_of_the_repository_is_followed(scratch, project, install):
    files = job("import shop_common") | {
        "libs/common/pyproject.toml": "[project]\nname = 'common'",
        "libs/common/src/shop_common/__init__.py": "import os\nos.environ['REGION']",
    }
    scratch.write(files).expect([])
    steps = f"- run: pip install wheels/*.whl{install}\n      - run: python"
    files[WORKFLOW] = files[WORKFLOW].replace("- run: python", steps)
    scratch.write(files | {"pyproject.toml": project}).expect(MISSING)


def test_a_package_is_found_in_the_only_project_of_its_name(scratch):
    project = {"pyproject.toml": "[project]\nname = 'shop-common'"}
    project["src/shop_common/__init__.py"] = "import os\nos.environ['REGION']"
    scratch.write(job("import shop_common") | within("common", project)).expect(MISSING)
    scratch.write(within("copy", project)).expect([])


def test_a_secrets_file_does_not_make_an_unseen_variable_missing(scratch):
    files = dlt(secrets="[runtime]\nlog_level = 'INFO'")
    scratch.write(files | {"load.py": f"import os, dlt\nos.environ['REGION']\n{PIPELINE}"}).expect(
        []
    )
    scratch.expect(["error missing-value: os.environ['REGION']"], "--live")


def test_a_misspelt_variable_is_the_place_of_the_finding_and_is_fixed(scratch):
    scratch.write(job("os.environ['CRM_REGION']", CRM_REGOIN="eu"))
    scratch.expect(["error missing-value: CRM_REGOIN"])
    scratch.run("validate", "--fix", "--unsafe-fixes")
    scratch.expect([])


@pytest.mark.parametrize(
    ("code", "name", "expected"),
    [
        ("os.getenv('CRM_TOKEN')", "CRM_API_TOKEN", ["warning missing-value: CRM_API_TOKEN"]),
        ("os.getenv('DB_USER', 'etl')", "DB_USERNAME", ["warning missing-value: DB_USERNAME"]),
        ("os.getenv('DB_PORT')", "DB_HOST", []),
        ("os.getenv('CRM_TOKEN') or os.getenv('CRM_API_TOKEN')", "CRM_API_TOKEN", []),
    ],
)
def test_an_optional_read_warns_of_a_similar_variable_that_nothing_reads(
    scratch, code, name, expected
):
    scratch.write(job(code, **{name: "${{ secrets.VALUE }}"})).expect(expected)


@pytest.mark.parametrize(
    ("body", "variable"),
    [
        ("region: str", "REGION"),
        ("region: str | None", "REGION"),
        ("region: str = Field(..., description='where')", "REGION"),
        ("region: str\n    model_config = SettingsConfigDict(env_prefix='crm_')", "CRM_REGION"),
        ("region: str\n    class Config: env_prefix = 'CRM_'", "CRM_REGION"),
        ("region: str\n    model_config = {'case_sensitive': True}", "region"),
        ("region: str = Field(alias='ZONE')\n    model_config = {'env_prefix': 'x'}", "ZONE"),
        ("region: str = Field(validation_alias=AliasChoices('ZONE', 'AREA'))", "ZONE"),
        ("region: str\n    model_config = {'env_file': '.env'}", "REGION"),
    ],
)
def test_a_required_field_of_a_settings_class_is_needed(scratch, body, variable):
    (finding,) = scratch.write(job(SETTINGS.format(body))).expect(MISSING)
    assert f"`{variable}`, which `Settings` requires" in finding["message"]
    scratch.write(job(SETTINGS.format(body), **{variable: "eu"})).expect([])


@pytest.mark.parametrize(
    "body",
    [
        "region: str = 'eu'",
        "region: str = Field(default_factory=pick)",
        "region: Annotated[str, Field(alias='TZ')]",
        "_region: str\n    kind: ClassVar[str]",
        "tz: str",
        "region: str = Field(validation_alias=AliasChoices('ZONE', 'TZ'))",
        "region: str\n    model_config = {'secrets_dir': '/run/secrets'}",
        "region: str\n    model_config = {'env_prefix': prefix()}",
        "region: str\n    model_config = {'env_file': path()}",
        "region: str\n    model_config = {'env_file': ('absent.env', 'region.env')}",
        "db: Database\n    model_config = {'env_nested_delimiter': '__'}",
        "region: str\n    def settings_customise_sources(cls): pass",
        "region: str\n    @model_validator(mode='before')\n    def fill(cls, data): pass",
    ],
)
def test_a_field_that_has_or_may_have_another_source_is_not_needed(scratch, body):
    scratch.write(job(SETTINGS.format(body)) | {"region.env": "region=eu"}).expect([])


def test_a_field_is_optional_in_pydantic_1_if_its_type_is(scratch):
    code = "from pydantic import BaseSettings\nclass S(BaseSettings):\n  a: Optional[str]\n  b: str"
    scratch.write(job(code + "\nS(b=1)")).expect([])


def test_the_values_of_a_settings_object_are_followed(scratch):
    code = SETTINGS.format("target: str = 'duckdb'\n    dev: bool = False\n    size: int = 1")
    code += "s = Settings()\ndlt.pipeline('more', destination=s.target, dev_mode=s.dev)"
    scratch.write(job(code, SIZE=2)).expect([])
    scratch.write(job(code, DEV="'yes'")).expect(["error not-production-mode: DEV"])


@pytest.mark.parametrize(
    ("load", "path"),
    [
        ("load_dotenv()", ".env"),
        ("load_dotenv('conf/job.env')", "conf/job.env"),
        ("load_dotenv(find_dotenv('job.env', usecwd=True))", "job.env"),
        ("load_dotenv(Path(__file__).with_name('conf').joinpath('job.env'))", "conf/job.env"),
        ("load_dotenv(computed())", ".env"),
        ("os.environ.update(dotenv_values('job.env'))", "job.env"),
    ],
)
def test_an_env_file_that_code_loads_sets_variables(scratch, load, path):
    code = f"from dotenv import *\nfrom pathlib import Path\n{load}\nos.environ['REGION']"
    scratch.write(job(code) | {".gitignore": "", path: "REGION=eu"}).expect([])


def test_an_env_file_that_is_loaded_too_late_or_is_absent_sets_nothing(scratch):
    code = "import dotenv\ndotenv.load_dotenv('absent')\nos.environ['REGION']\ndotenv.load_dotenv()"
    scratch.write(job(code) | {".gitignore": "", ".env": "REGION=eu"}).expect(MISSING)


@pytest.mark.parametrize(("command", "count"), [("-m jobs.load", 0), ("jobs/load.py", 1)])
def test_a_module_is_started_after_its_package(scratch, command, count):
    files = job("os.environ['REGION']")
    files["jobs/load.py"] = files.pop("load.py")
    files["jobs/__init__.py"] = "import os\nos.environ['REGION'] = 'eu'"
    workflow = ".github/workflows/daily.yml"
    files[workflow] = files[workflow].replace("load.py", command)
    assert len(scratch.write(files).findings()) == count


def test_a_syntax_error_in_reached_code_fails(scratch):
    scratch.write(job("import helpers") | {"helpers.py": "def (:"})
    scratch.expect(["error parse-error: helpers.py"])


def test_a_script_past_a_limit_is_not_checked(scratch):
    scratch.write(job("import helpers") | {"helpers.py": "x = 1\n" * 200_000})
    scratch.expect(["warning not-checked: helpers.py"])


@pytest.mark.parametrize(
    ("field", "good", "bad"),
    [
        ("Literal['dev', 'prod']", "prod", "production"),
        ("int", "'50.0'", "50k"),
        ("bool", "'Off'", "none"),
    ],
)
def test_a_value_that_the_type_of_a_field_refuses_is_an_error(scratch, field, good, bad):
    body = f"mode: {field} = None"
    scratch.write(job(SETTINGS.format(body), MODE=good)).expect([])
    scratch.write(job(SETTINGS.format(body), MODE=bad)).expect([f"error invalid-value: {bad}"])
    body += "\n    @field_validator('mode', mode='before')\n    def tidy(cls, text): pass"
    scratch.write(job(SETTINGS.format(body), MODE=bad)).expect([])


CLICK = "import click\n@click.group({})\ndef main(): pass\n@main.command()\ndef load_cmd(): pass\n"
TYPER = """
import typer
main = typer.Typer()
@main.command()
def a(): pass
@main.command({})
def b(): pass
"""


@pytest.mark.parametrize(
    ("code", "word", "is_refused"),
    [
        (CLICK.format(""), "export", True),
        (CLICK.format(""), "load", False),
        (CLICK.format(""), "load-cmd", False),
        (CLICK.format("cls=Aliases"), "export", False),
        (CLICK.format("") + "plugins(main)", "export", False),
        (CLICK.format("") + "main.add_command(other)", "export", False),
        (CLICK.format("") + "main.command()(other)", "export", False),
        (CLICK.format("") + "import importlib\nimportlib.import_module(x)", "export", False),
        (CLICK.format("") + "@click.command('x')\ndef y(): pass\nmain.add_command(y)", "x", False),
        (TYPER.format("'c'"), "b", True),
        (TYPER.format("'c'"), "c", False),
        (TYPER.format("name()"), "c", False),
        (TYPER.format("") + "main.add_typer(typer.Typer(name='c'))", "c", False),
    ],
)
def test_a_command_that_the_program_lacks_is_an_error(scratch, code, word, is_refused):
    files = job(f"{code}\nmain()")
    files[WORKFLOW] = files[WORKFLOW].replace("load.py", f"load.py {word}")
    scratch.write(files).expect([f"error unresolved-binding: {word}"] * is_refused)

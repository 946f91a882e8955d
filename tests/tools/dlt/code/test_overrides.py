import pytest

from tests.projects import dlt
from tests.tools.dlt.real_dlt import run_with_dlt
from tests.tools.dlt.samples import (
    LOGIN,
    MISSING,
    NOT_SECRET,
    URL,
    loading,
    providing,
    shown,
    wording,
)

NAME = "DESTINATION__POSTGRES__CREDENTIALS"
KEY = "destination.postgres.credentials"
DOTENV = "from dotenv import load_dotenv; load_dotenv({})"
NO_LOGIN = ["error missing-value: dlt.pipeline"]


def after(statement):
    """A project whose Postgres pipeline follows a statement."""
    ignored = {".gitignore": "*secrets.toml\n.env\n"}
    return dlt() | ignored | loading("'postgres'", above=f"import os\n{statement}")


@pytest.mark.parametrize(
    "statement",
    [
        f"os.environ['{NAME}'] = os.environ['DB']",
        f"os.environ.update({NAME}=os.environ['DB'])",
        f"dlt.secrets['{KEY}'] = os.getenv('DB')",
        f"def set_up(name): os.environ[name] = os.getenv('DB')\nset_up('{NAME}')",
    ],
)
def test_what_code_assigns_counts_as_provided(scratch, statement):
    scratch.write(after(statement)).expect([], "--live", env={"DB": URL})
    assert run_with_dlt(scratch, "load.py", {"DB": URL}).failure is None


@pytest.mark.parametrize(
    ("statement", "failure"),
    [
        (f"os.environ['{NAME}'] = os.getenv('DB')", "TypeError"),
        (f"os.environ['{NAME}'] = os.environ['DB']", "KeyError"),
        (f"dlt.secrets['{KEY}'] = os.getenv('DB')", MISSING),
        (f"dlt.secrets['{KEY}'] = {{'host': 'db'}}", MISSING),
    ],
)
def test_an_assignment_that_lacks_its_value_is_the_finding(scratch, statement, failure):
    scratch.write(after(statement)).expect([f"error missing-value: {statement}"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == failure


def test_the_variable_that_is_copied_must_be_declared(scratch):
    scratch.write(after(f"os.environ['{NAME}'] = os.environ['DB']"))
    scratch.write(providing("OTHER")).expect(["error missing-value: os.environ['DB']"])
    scratch.write(providing("DB")).expect([])


def test_an_assignment_counts_only_for_the_script_that_makes_it(scratch):
    scratch.write(after(f"os.environ['{NAME}'] = fetch()"))
    scratch.write({"other.py": "import dlt\ndlt.pipeline('other', destination='postgres').run([])"})
    scratch.expect(["error missing-value: other.py"], "--live")


@pytest.mark.parametrize("line", ["{}", "def never(): {}\nif __name__ == '__main__': pass"])
def test_an_assignment_after_the_run_or_in_unreached_code_does_not_count(scratch, line):
    files = after("")
    files["load.py"] += line.format(f"os.environ['{NAME}'] = os.environ['DB']")
    scratch.write(files).expect(NO_LOGIN, "--live", env={"DB": URL})
    assert run_with_dlt(scratch, "load.py", {"DB": URL}).failure == MISSING


def test_a_script_with_very_many_assignments_keeps_them_all(scratch):
    many = "".join(f"os.environ['A{n}'] = dlt.config.get('a{n}')\n" for n in range(300))
    scratch.write(after(f"{many}os.environ['{NAME}'] = fetch()")).expect([], "--live")


def test_a_default_yields_to_the_shell(scratch):
    scratch.write(after("os.environ.setdefault('LOAD__WORKERS', '2')"))
    assert shown(scratch.values("--live", env=LOGIN), "load.workers") == 2
    assert shown(scratch.values("--live", env=LOGIN | {"LOAD__WORKERS": "3"}), "load.workers") == 3


def test_a_secret_among_the_config_is_refused(scratch):
    scratch.write(after(f"dlt.config['{KEY}'] = os.getenv('DB')"))
    scratch.expect(["error secret-in-config: dlt.config"], "--live", env={"DB": URL})
    assert run_with_dlt(scratch, "load.py", {"DB": URL}).failure == NOT_SECRET


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("dlt.config['load.raise_on_failed_jobs'] = False", ["error weak-policy: dlt.config"]),
        ("dlt.config.values({'load.raise_on_failed_jobs': False})", ["error weak-policy: values"]),
        ("if test(): dlt.config['load.raise_on_failed_jobs'] = False", []),
        ("os.environ['DEV_MODE'] = 'true'; os.environ['DEV_MODE'] = 'false'", []),
    ],
)
def test_a_setting_is_judged_if_it_is_certain(scratch, statement, expected):
    scratch.write(after(statement)).expect(expected, "--live", env=LOGIN)


@pytest.mark.parametrize(
    ("statement", "supplier"),
    [
        ("os.environ.update(vault())", "code"),
        ("dlt.secrets[key()] = 1", "code"),
        ("dlt.config.register_provider(vault)", "vault"),
        ("import airflow", "vault"),
    ],
)
def test_code_that_may_supply_anything_makes_an_absent_value_a_warning(
    scratch, statement, supplier
):
    findings = scratch.write(after(statement)).expect(
        ["warning not-checked: dlt.pipeline"], "--live"
    )
    assert supplier in wording(findings)


def test_an_env_file_supplies_values_once_code_loads_it(scratch):
    scratch.write(after(DOTENV.format(""))).expect(NO_LOGIN, "--live")
    scratch.write({".env": f"{NAME}={URL}"}).expect([], "--live")


@pytest.mark.parametrize(("arguments", "workers"), [("", 3), ("override=True", 2)])
def test_an_env_file_beats_the_shell_only_if_it_is_told_to(scratch, arguments, workers):
    scratch.write(after(DOTENV.format(arguments)) | {".env": "WORKERS=2"})
    assert shown(scratch.values("--live", env=LOGIN | {"WORKERS": "3"}), "load.workers") == workers

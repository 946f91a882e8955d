import pytest

from tests.projects import dlt
from tests.tools.dlt.real_dlt import run_with_dlt
from tests.tools.dlt.samples import MISSING, loading, shown, wording

READ = "dlt.secrets['crm.token']"


@pytest.mark.parametrize(
    "code",
    [
        READ,
        "from dlt import secrets\nsecrets['crm.token']",
        "def read(name): return dlt.secrets[f'crm.{name}']\nread('token')",
    ],
)
def test_a_subscript_needs_its_key(scratch, code):
    scratch.write(dlt() | loading(above=code))
    findings = scratch.expect(["error missing-value: secrets["], "--live")
    assert "CRM__TOKEN" in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING


@pytest.mark.parametrize(
    "code",
    [
        f"if 'crm.token' in dlt.secrets: {READ}",
        f"1 or {READ}",
        f"try: {READ}\nexcept KeyError: pass",
        f"def read(): {READ}\ntry: read()\nexcept Exception: pass",
        f"@dlt.source\ndef unused(): {READ}",
        "dlt.secrets.get('crm.token')",
    ],
)
def test_a_read_that_may_not_happen_or_may_fail_needs_nothing(scratch, code):
    scratch.write(dlt() | loading(above=code)).expect([], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure is None


def test_the_keys_of_code_that_never_runs_are_neither_judged_nor_unused(scratch):
    code = f"@dlt.source\ndef unused(): {READ}, dlt.config.get('load.own'), dlt.config.values"
    scratch.write(dlt("[load]\nown = 1", "[crm]\ntoken = 'CHANGE_ME'") | loading(above=code))
    scratch.expect([], "--live")


def test_dlt_secrets_does_not_see_the_config_file(scratch):
    scratch.write(dlt("[crm]\ntoken = 'eu'") | loading(above=READ))
    assert "`dlt.config`" in wording(scratch.findings("--live"))
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING


def test_a_subscript_guesses_the_type_and_get_does_not(scratch):
    code = "dlt.config['a.size'], dlt.config['a.on'], dlt.config.get('a.code')"
    scratch.write(dlt("[a]\nsize = '007'\non = 'True'\ncode = '007'") | loading(above=code))
    assert shown(scratch.values(), "a") == {"size": 7, "on": True, "code": "007"}


def test_a_computed_key_is_not_checked_if_it_is_required(scratch):
    scratch.write(dlt() | loading(above="dlt.secrets[key()]\ndlt.secrets.get(key())"))
    scratch.expect(["warning not-checked: dlt.secrets[key()]"], "--live")


def test_of_a_few_possible_keys_none_is_required(scratch):
    scratch.write(dlt() | loading(above="dlt.secrets['a' if first() else 'b']")).expect(
        [], "--live"
    )


def test_a_key_that_is_read_from_a_table_must_be_in_it(scratch):
    code = "crm = dlt.secrets['crm']\ncrm['user']\ncrm['token']\nif due(): crm['other']"
    scratch.write(dlt(secrets="[crm]\nuser = 'loader'") | loading(above=code))
    scratch.expect(["error missing-value: crm['token']"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == "KeyError"

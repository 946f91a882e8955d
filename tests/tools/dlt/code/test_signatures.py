import pytest

from tests.projects import dlt
from tests.tools.dlt.real_dlt import run_with_dlt
from tests.tools.dlt.samples import MISSING, NOT_COERCED, NOT_SECRET, loading, shown, wording

DEFINITIONS = """\
from typing import *
from dlt.common.configuration import configspec
from dlt.common.configuration.specs import *
from dlt.common.typing import TSecretValue
Maybe = Optional[str]
SIZE = 50
@configspec
class Login(CredentialsConfiguration):
    kind: ClassVar[str] = "basic"
    user: str = None
    password: TSecretValue = None
    realm: Optional[str] = None
@configspec
class Paging(BaseConfiguration):
    size: int = 10
@configspec
class Token(Login):
    token: str = "none"
@configspec
class Filled(Login):
    def on_partial(self): pass
"""
SECRET = "<<secret:password>>"


def taking(parameter, config="", secrets="", options=""):
    """A project whose one source has this parameter."""
    source = f"@dlt.source{options}\ndef shop({parameter}): return dlt.resource([], name='rows')"
    return dlt(config, secrets) | loading(data="shop()", above=DEFINITIONS + source)


@pytest.mark.parametrize(
    ("parameter", "config"),
    [
        ("x: Optional[str] = dlt.secrets.value", ""),
        ("x: Maybe = dlt.secrets.value", ""),
        ("x: 'Union[str, None]' = dlt.secrets.value", ""),
        ("x=str(1)", "x = 'a'"),
        ("x: Literal[1, 2] = 1", "x = 2"),
        ("*names, x=1, **more", "names = 1"),
    ],
)
def test_a_parameter_that_is_optional_or_has_no_type_is_quiet(scratch, parameter, config):
    scratch.write(taking(parameter, config)).expect([], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure is None


@pytest.mark.parametrize(
    "parameter",
    [
        "x: 'a list' = 1",
        "x: list[str] | str = 'a'",
        "x: str = '', y: AwsCredentials = dlt.secrets.value",
    ],
)
def test_a_type_that_is_unclear_or_falls_back_on_the_cloud_demands_nothing(scratch, parameter):
    scratch.write(taking(parameter, "x = 'a,b'")).expect([], "--live")


@pytest.mark.parametrize(
    "parameter",
    ["x: Annotated[int, 'rows'] = 1", "x: Sequence[str] = None", "x: Literal['up', 'down'] = 'up'"],
)
def test_a_value_must_fit_the_type(scratch, parameter):
    scratch.write(taking(parameter, "x = 'a,b'")).expect(["error invalid-value: x = "], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == NOT_COERCED


@pytest.mark.parametrize(
    ("parameter", "config", "expected"),
    [
        ("x: dict = None", """x = '{"a": 1}'""", {"a": 1}),
        ("x=SIZE", "x = '7'", 7),
        ("x=-1.5", "", -1.5),
        ("x: str = ''", "x = [1]", "[1]"),
        ("x: Paging = dlt.config.value", "", {"size": 10}),
    ],
)
def test_a_value_is_converted_to_the_type(scratch, parameter, config, expected):
    assert shown(scratch.write(taking(parameter, config)).values(), "sources.load.x") == expected


def test_optional_inside_a_container_leaves_the_parameter_required(scratch):
    scratch.write(taking("x: Dict[str, Optional[str]] = dlt.config.value"))
    scratch.expect(["error missing-value: def shop"], "--live")
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING


@pytest.mark.parametrize(
    ("parameter", "config"),
    [("x: TSecretValue = None", "x = 'a'"), ("x: Login = dlt.secrets.value", "[x]\nuser = 'etl'")],
)
def test_a_secret_type_is_refused_in_the_config_file(scratch, parameter, config):
    env = {}
    if "Login" in parameter:
        env = {"X__PASSWORD": SECRET}
    scratch.write(taking(parameter, config))
    scratch.expect(["error secret-in-config: config.toml"], "--live", env=env)
    assert run_with_dlt(scratch, "load.py", env).failure == NOT_SECRET


@pytest.mark.parametrize("kind", ["Login", "Token"])
def test_a_class_needs_its_own_and_its_inherited_fields(scratch, kind):
    scratch.write(
        taking(f"x: {kind} = dlt.secrets.value", secrets="[sources.load.x]\nuser = 'etl'")
    )
    findings = scratch.expect(["error missing-value: [sources.load.x]"], "--live")
    assert "SOURCES__LOAD__X__PASSWORD" in wording(findings)
    assert run_with_dlt(scratch, "load.py", {}).failure == MISSING
    scratch.expect([], "--live", env={"X__PASSWORD": SECRET})


def test_a_class_that_fills_itself_in_is_not_checked(scratch):
    scratch.write(taking("x: Filled = dlt.secrets.value"))
    scratch.expect(["warning not-checked: class Filled"], "--live", env={"X__USER": "etl"})


def test_a_spec_replaces_the_signature(scratch):
    scratch.write(taking("size=dlt.config.value", options="(spec=Paging)")).expect([], "--live")
    scratch.expect(["error invalid-value: load.py"], "--live", env={"SOURCES__SIZE": "many"})
    assert run_with_dlt(scratch, "load.py", {"SOURCES__SIZE": "many"}).failure == NOT_COERCED


@pytest.mark.parametrize(
    ("spec", "expected"),
    [("BaseConfiguration", []), ("made()", ["warning not-checked: spec="])],
)
def test_a_spec_from_elsewhere_demands_nothing(scratch, spec, expected):
    scratch.write(taking("x=dlt.config.value", options=f"(spec={spec})")).expect(expected, "--live")


def test_a_secret_default_is_never_shown(scratch):
    scratch.write(taking(f"password='{SECRET}', seal: TSecretValue = '{SECRET}'"))
    assert shown(scratch.values(), "sources.load") == {"password": "********"}


def test_only_a_spec_says_which_values_are_secret(scratch):
    files = taking("bucket=dlt.secrets.value", options="(spec=Filled)")
    scratch.write(files | {".dlt/config.toml": '[sources]\nbucket = "data"\n'})
    scratch.expect([], "--live", "--select", "secret-in-config")

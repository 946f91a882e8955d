from tests.tools.dlt.cases import MISSING, NOT_COERCED, NOT_SECRET, RESOLVES, Case, each, loading

IMPORTS = """\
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
"""
PARAMETER = "load.py:21"
INVALID = ["error invalid-value config.toml:1"]
SECRET = "<<secret:password>>"


def taking(parameter, found=(), dlt=RESOLVES, **more):
    source = f"@dlt.source\ndef shop({parameter}): return dlt.resource([], name='rows')"
    return Case(found, loading(data="shop()", above=IMPORTS + source), dlt=dlt, **more)


CASES = {
    "Optional": taking("x: Optional[str] = dlt.secrets.value"),
    "Optional by an alias": taking("x: Maybe = dlt.secrets.value"),
    "Optional in quotes": taking("x: 'Union[str, None]' = dlt.secrets.value"),
    "Optional inside a container is not": taking(
        "x: Dict[str, Optional[str]] = dlt.config.value",
        [f"error missing-value {PARAMETER}"],
        MISSING,
    ),
    "quotes that hold no type": taking("x: 'a list' = 1", dlt=None, config="x = 'a'"),
    "Annotated": taking("x: Annotated[int, 'rows'] = 1", INVALID, NOT_COERCED, config="x = 'many'"),
    "a union of types converts nothing": taking(
        "x: list[str] | str = 'a'", dlt=None, config="x = 'a,b'"
    ),
    "a list is JSON": taking("x: Sequence[str] = None", INVALID, NOT_COERCED, config="x = 'a,b'"),
    "a table is JSON": taking(
        "x: dict = None", config="""x = '{"a": 1}'""", shows={"sources.load.x": {"a": 1}}
    ),
    "text by a constant default": taking("x=SIZE", config="x = '7'", shows={"sources.load.x": 7}),
    "a default is shown": taking("x=-1.5", shows={"sources.load.x": -1.5}),
    "a computed default has no type": taking("x=str(1)", config="x = 'a'"),
    "a list becomes text": taking("x: str = ''", config="x = [1]", shows={"sources.load.x": "[1]"}),
    "a choice": taking(
        "x: Literal['asc', 'desc'] = 'asc'", INVALID, NOT_COERCED, config="x = 'up'"
    ),
    "a choice of numbers is left alone": taking("x: Literal[1, 2] = 1", config="x = 2"),
    "no default, no injection": taking("*names, x=1, **more", config="names = 1"),
    "a secret type in the config file": taking(
        "x: TSecretValue = None",
        ["error secret-in-config config.toml:1"],
        NOT_SECRET,
        config="x = 'a'",
    ),
    "a cloud's identity needs nothing": taking("x: AwsCredentials = dlt.secrets.value", dlt=None),
    "a class whose fields all have defaults": taking(
        "x: Paging = dlt.config.value", shows={"sources.load.x.size": 10}
    ),
    "a class with its fields in two places": taking(
        "x: Login = dlt.secrets.value",
        secrets="[sources.x]\nuser = 'loader'",
        env={"X__PASSWORD": SECRET},
    ),
    "a class that lacks a field": taking(
        "x: Login = dlt.secrets.value",
        ["error missing-value secrets.toml:1"],
        MISSING,
        secrets="[sources.load.x]\nuser = 'loader'",
        says="SOURCES__LOAD__X__PASSWORD",
    ),
    "a class's table in the config file": taking(
        "x: Login = dlt.secrets.value",
        ["error secret-in-config config.toml:1"],
        NOT_SECRET,
        config="[x]\nuser = 'loader'",
        env={"X__PASSWORD": SECRET},
    ),
    "a class that inherits is content with any field": taking(
        "x: Token = dlt.secrets.value", env={"X__USER": "loader", "X__PASSWORD": SECRET}
    ),
    "but not with none": taking(
        "x: Token = dlt.secrets.value", [f"error missing-value {PARAMETER}"], MISSING
    ),
}


@each(CASES)
def test_a_signature_says_what_is_needed_and_of_which_type(case, scratch):
    case.check(scratch)


def test_a_secret_default_is_never_shown(scratch):
    source = "@dlt.source\ndef shop(password='<<secret:password>>', seal: TSecretValue = '<<secret:password>>'): pass"
    scratch.write({"load.py": "import dlt\n" + loading(data="shop()", above=source)})
    assert scratch.values()["sources"]["load"] == {"password": "********"}

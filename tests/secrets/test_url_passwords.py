import pytest

from prodgate.secrets import rest_of_password
from tests.projects import dlt, etlantic

VARIABLE = "DESTINATION__POSTGRES__CREDENTIALS"


@pytest.mark.parametrize(
    ("url", "rest"),
    [
        ("postgresql://etl:a@b@db/shop", "b@"),
        ("postgresql://etl:a@b/c@d@db/shop", "b/c@d@"),
        ("postgresql://etl:a@b?c@db/shop", "b?c@"),
        ("postgresql://etl:a%40b@db/shop", ""),
        ("postgresql://etl@server:a@db/shop", ""),
        ("postgresql://etl:a@db/shop?owner=me@example.com", ""),
        ("git+https://etl:a@example.com/project.git@v1", ""),
        ("me@example.com, you@example.com", ""),
    ],
)
def test_the_rest_of_a_password_follows_an_unescaped_at_sign(url, rest):
    assert rest_of_password(url) == rest


def test_an_unescaped_at_sign_in_a_variable_is_an_error(scratch):
    scratch.write(dlt(destination="postgres")).stage()
    env = {VARIABLE: "postgresql://etl:a@<<secret:word>>@db.example.com/shop"}
    (finding,) = scratch.expect(["error invalid-value: load.py"], "--live", env=env)
    assert VARIABLE in finding["message"]
    assert "`%40`" in finding["help"]
    scratch.expect([], "--live", env={VARIABLE: "postgresql://etl:a%40b@db.example.com/shop"})


@pytest.mark.parametrize(("scheme", "level"), [("postgresql", "error"), ("https", "warning")])
def test_an_unescaped_at_sign_in_a_file_is_reported_once(scheme, level, scratch):
    url = f"{scheme}://etl:a@<<secret:word>>@db.example.com/shop"
    scratch.write(etlantic(resources={"db": url})).stage()
    scratch.expect([f"{level} invalid-value: resources"], "--select", "invalid-value")

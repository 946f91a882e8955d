"""The rules that judge where, and how, a profile writes."""

import pytest

from tests.projects import dlt

LOGIN = "postgresql://etl:<<secret:password>>"


def found(scratch, destination, settings):
    scratch.write(dlt(secrets=f"[destination.{destination}]\n{settings}\n", destination=destination)).stage()
    return [f"{finding['level']} {finding['rule']}" for finding in scratch.findings()]


@pytest.mark.parametrize(
    ("destination", "settings", "expected"),
    [
        ("postgres", f'credentials = "{LOGIN}@db.internal/shop?sslmode=require"', []),
        ("postgres", f'credentials = "{LOGIN}@db.internal/shop?sslmode=disable"', ["error insecure-transport"]),
        ("postgres", f'credentials = "{LOGIN}@127.0.0.1/shop?sslmode=disable"', ["warning local-resource"]),
        (
            "postgres",
            f'credentials = "{LOGIN}@localhostdb.internal/shop?sslmode=disable"',
            ["error insecure-transport"],
        ),
        ("postgres", f'credentials = "{LOGIN}@127.db.internal/shop"', []),
        ("postgres", f'credentials = "{LOGIN}@localhost.localdomain/shop"', ["warning local-resource"]),
        ("filesystem", 'bucket_url = "/tmp/out"', ["warning local-resource"]),
        ("filesystem", 'bucket_url = "/tmpfs/out"', []),
        ("filesystem", 'bucket_url = "memory://out"', ["error local-resource"]),
        ("dummy", "", ["error local-resource"]),
    ],
)
def test_production_writes_securely_to_a_lasting_place(destination, settings, expected, scratch):
    assert found(scratch, destination, settings) == expected

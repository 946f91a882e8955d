"""The rules that judge where, and how, a profile writes."""

import pytest

from tests.projects import dlt

LOGIN = "postgresql://etl:<<secret:password>>"
SERVER = "type: postgresql, host: db.internal, dbname: shop, password: <<secret:password>>"
BUCKET = 'bucket_url = "s3://lake"\ncredentials.endpoint_url = '


def found(scratch, destination, settings):
    scratch.write(
        dlt(secrets=f"[destination.{destination}]\n{settings}\n", destination=destination)
    ).stage()
    return [f"{finding['level']} {finding['rule']}" for finding in scratch.findings()]


@pytest.mark.parametrize(
    ("destination", "settings", "expected"),
    [
        ("postgres", f'credentials = "{LOGIN}@db.internal/shop?sslmode=require"', []),
        (
            "postgres",
            f'credentials = "{LOGIN}@db.internal/shop?sslmode=disable"',
            ["error insecure-transport"],
        ),
        (
            "postgres",
            f'credentials = "{LOGIN}@127.0.0.1/shop?sslmode=disable"',
            ["warning local-resource"],
        ),
        (
            "postgres",
            f'credentials = "{LOGIN}@localhostdb.internal/shop?sslmode=disable"',
            ["error insecure-transport"],
        ),
        ("postgres", f'credentials = "{LOGIN}@127.db.internal/shop"', []),
        (
            "postgres",
            f'credentials = "{LOGIN}@localhost.localdomain/shop"',
            ["warning local-resource"],
        ),
        ("filesystem", 'bucket_url = "/tmp/out"', ["warning local-resource"]),
        ("filesystem", 'bucket_url = "/tmpfs/out"', []),
        ("filesystem", 'bucket_url = "memory://out"', ["error local-resource"]),
        ("filesystem", f'{BUCKET}"http://s3.example.com:9000"', ["error insecure-transport"]),
        ("filesystem", f'{BUCKET}"http://minio.storage.svc:9000"', []),
        ("dummy", "", ["error local-resource"]),
    ],
)
def test_production_writes_securely_to_a_lasting_place(destination, settings, expected, scratch):
    assert found(scratch, destination, settings) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("{type: sqlite, database: shop.db}", "{type: sqlite, database: ./shop.db}"),
        (f"{{{SERVER}, user: me}}", f"{{{SERVER}, user: etl, port: 5432}}"),
    ],
)
def test_two_spellings_of_one_place_are_shared(one, other, scratch):
    profiles = "default_profile: dev\n"
    profiles += "profiles: {dev: {credentials: {db: a}}, prod: {credentials: {db: b}}}"
    settings = f"{profiles}\ncredentials: {{a: {one}, b: {other}}}"
    scratch.write(
        {
            ".gitignore": "settings.yaml",
            "project.yaml": "required_credentials: [db]",
            "settings.yaml": settings,
        }
    )
    scratch.expect(["warning shared-with-dev: settings.yaml"])

import pytest

from prodgate.secrets import MASK, mask_text
from tests.projects import dlt


@pytest.mark.parametrize(
    ("line", "in_config", "in_secrets"),
    [
        ('host = "db.example.com"', "db.example.com", "db.example.com"),
        ('nickname = "lantern"', "lantern", MASK),
        ("code = 84629137", 84629137, MASK),
        ("max_tokens = 4096", 4096, 4096),
        ("password = 1234", MASK, MASK),
        ('password = "${DB_PASSWORD}"', "${DB_PASSWORD}", "${DB_PASSWORD}"),
        ('primary_key = "order_id"', "order_id", MASK),
        ('nickname = "lantern7"', MASK, MASK),
        ('nickname = "three plain words"', MASK, MASK),
        ('pasword = "lantern"', MASK, MASK),
        ('cursor_path = "$.updated_at"', "$.updated_at", "$.updated_at"),
        ('user = "etl@example.com"', "etl@example.com", "etl@example.com"),
        ('host = "rest@db.example.com"', MASK, MASK),
        ('glob = "**/*.csv"', "**/*.csv", "**/*.csv"),
        ('since = "2024-01-01T00:00:00Z"', "2024-01-01T00:00:00Z", MASK),
        ('signature = "Lantern-7"', MASK, MASK),
        ('database = "DLcbkiKZUmptgOUNMD"', MASK, MASK),
        ('url = "https://x.example.com/?token=abc"', MASK, MASK),
    ],
)
def test_show_hides_more_of_a_secrets_file_than_of_a_config_file(
    line, in_config, in_secrets, scratch
):
    values = scratch.write(dlt(f"[a]\n{line}\n", f"[b]\n{line}\n")).stage().values()
    assert [*values["a"].values(), *values["b"].values()] == [in_config, in_secrets]


def test_a_parameter_in_a_secrets_file_is_shown_unless_it_looks_like_a_password(scratch):
    parameters = "{crm: Summer2024, start: early_2024}"
    settings = f"profiles: {{prod: {{credentials: {{}}, parameters: {parameters}}}}}\n"
    settings += "credentials: {}"
    project = "required_credentials: [db]\nparameters: {crm: a, start: b}"
    scratch.write({"project.yaml": project, "settings.yaml": settings}).stage()
    assert scratch.values()["parameters"] == {"crm": MASK, "start": "early_2024"}


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("key `mysql://a:lantern7@db`", f"key `mysql://{MASK}@db`"),
        ("key `password=lantern7`", f"key `password={MASK}`"),
        ("key `login.password lantern` is unknown", f"key `login.password {MASK}` is unknown"),
        ("key `CopperMaple43!`", f"key `{MASK}`"),
        ("key `<<secret:github>>`", f"key `{MASK}`"),
        ("set `DESTINATION__POSTGRES__CREDENTIALS` to `postgresql://USER:PASSWORD@HOST`", None),
    ],
)
def test_a_secret_typed_where_a_name_belongs_is_masked_in_messages(text, masked, scratch):
    assert mask_text(scratch.secrets.fill(text)) == (masked or text)

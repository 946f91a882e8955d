import pytest

from prodgate.analysis.python import PYTHON
from prodgate.documents import Format, parse
from prodgate.engine.output.snippets import masked_lines
from tests.projects import dlt


@pytest.mark.parametrize(
    ("line", "frame"),
    [
        (
            'load = {wokers = 1, password = "lantern7"}',
            'load = {wokers = 1, password = "********"}',
        ),
        ("load.wokers = 1  # the password is lantern7", "load.wokers = 1"),
        ('load.wokers = "<<secret:password>>"', 'load.wokers = "********"'),
        ('load.wokers = "mysql://a:lantern7@db/x"', 'load.wokers = "********"'),
        ('a.password = """lantern7\norchard9"""', 'a.password = """********'),
        ("a.password = lantern7", None),
        ("# token: <<secret:github>>", None),
        (f'load.wokers = "{"a " * 300}"', None),
    ],
)
def test_a_frame_is_masked_or_left_out(line, frame, scratch):
    text = scratch.write(dlt(line + "\n")).stage().run("validate").stdout
    assert "--> .dlt/config.toml:1:" in text
    assert "lantern7" not in text
    frames = {shown[4:] for shown in text.splitlines() if shown.startswith("1 | ")}
    assert frames == {frame} - {None}


def test_a_password_passed_by_position_is_masked(scratch):
    script = (
        'import dlt\nlogin("etl", "lantern7"); dlt.pipeline("p", destination="postgrs").run([])\n'
    )
    assert (
        'login("etl", "********")'
        in scratch.write(dlt() | {"load.py": script}).stage().run("validate").stdout
    )


def masked(text, form):
    lines = range(1, text.count("\n") + 2)
    return "\n".join(masked_lines(parse("file", text.encode(), form), lines).values())


@pytest.mark.parametrize(
    "line",
    [
        "on: {push, pull_request}",
        "DB_PASSWORD: ${{ secrets.DW }}",
        "DB_PASSWORD: secrets.DW",
        "URL: postgresql://loader:${{ secrets.PW }}@db.example.com:5432/dw",
        "DEV_MODE: ${DEV_MODE:-true}",
        "uses: actions/setup-python@v5",
        "run: python3 pipelines/load_orders.py --since 2024-01-01T00:00:00Z",
        'run: pip install "dlt[postgres]>=1.0,<2" psycopg2-binary && python -m app.main',
        'run: echo "$SECRETS" | base64 -d > .dlt/secrets.toml',
        'run: docker run -e DB_PASSWORD -e TOKEN=$TOKEN -v "$PWD":/app acme/loader:1.2',
        "- {name: LOG_LEVEL, value: DEBUG}",
        """password: "{{ env_var('DBT_PASSWORD') | as_text }}" """,
        """port: "{{ env_var('DBT_PORT', 5432) | as_number }}" """,
        """git: "https://{{ env_var('DBT_ENV_SECRET_GIT') }}@example.com/acme/x.git" """,
        "url: abfss://raw@acme.dfs.core.windows.net/orders",
        "url: postgresql://db.example.com:5432/shop?sslmode=disable",
        "account: xy12345.eu-west-1",
        "write_dispositon: merge",
    ],
)
def test_names_addresses_and_references_are_shown(line):
    assert masked(line, Format.YAML) == line


@pytest.mark.parametrize(
    ("form", "text"),
    [
        (Format.YAML, "run: PGPASSWORD=X psql -h db"),
        (Format.YAML, "run: python load.py --password X --host db"),
        (Format.YAML, "run: echo X | docker login --password-stdin"),
        (Format.YAML, "run: mysql -u root -pX shop"),
        (Format.YAML, "run: curl -u etl:X https://example.com"),
        (Format.YAML, "run: |\n  python load.py --token \\\n    X"),
        (Format.YAML, 'run: |\n  cat > a.toml <<EOF\n  pasword = "X"\n  port = 5432\n  EOF'),
        (Format.YAML, 'run: |\n  echo "DB_PASSWORD=X" >> "$GITHUB_ENV"\n  ls # X'),
        (Format.YAML, "- DB_PASSWORD=X"),
        (Format.YAML, "command: [python, load.py, --password, X]"),
        (Format.YAML_STREAM, "kind: Job\n---\nenv:\n- name: DB_PASSWORD\n  value: X"),
        (Format.TEXT, "ENV DB_PASSWORD X"),
        (Format.TEXT, "RUN load --password \\\n  X --host db"),
        (Format.TEXT, 'CMD ["python", "load.py", "--password", "X"]'),
        (PYTHON, 'run(["psql", "--password", "X"], cwd="sql")'),
    ],
)
def test_only_the_password_in_a_command_is_masked(form, text):
    assert masked(text.replace("X", "lantern"), form) == text.replace("X", "********")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a: 1  # was lantern\n", "a: 1  # ...\n"),
        ("a: 1  # prodgate: ignore[PG301]", "a: 1  # prodgate: ignore[PG301]"),
        ("a: 1  # prodgate: ignore[PG301] lantern", "a: 1  # prodgate: ignore[PG301] ..."),
        ("a: [\n  b: lantern", "********\n  ********"),
    ],
)
def test_a_diff_keeps_neither_comments_nor_lines_that_did_not_parse(text, expected):
    assert masked(text, Format.YAML) == expected

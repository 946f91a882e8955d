import pytest

from tests.engine.gated import DECLARED, etlantic
from tests.projects import within

SECRET = 'password = "<<secret:password>>"'
MARKER = "# prodgate: ignore[inline-secret]"
URL = "postgresql://guest:<<secret:password>>@db.example.com/shop"
LEAKY = etlantic(resources={"demo": URL, "demo2": URL})


def found_in(scratch, text, *options):
    """The findings in a table of config.toml whose keys start on line 2, each as `rule line`."""
    scratch.write(DECLARED | {".dlt/config.toml": f"[sources.demo]\n{text}"})
    return [f"{finding['rule']} {finding['line']}" for finding in scratch.findings(*options)]


def ignoring(file, key=None, rule="inline-secret"):
    text = f'[[ignore]]\nrule = "{rule}"\nfile = "{file}"\nreason = "A public database."\n'
    return {"prodgate.toml": text + (f'key = "{key}"\n' if key else "")}


@pytest.mark.parametrize(
    "text",
    [
        f"{SECRET}  {MARKER} public",
        f"{SECRET}  {MARKER}: see #12",
        f"{SECRET}  {MARKER}  # public",
        f"{SECRET}  {MARKER} 公开的",
        f"{SECRET}  #prodgate:ignore [ pg301 ] public",
        f"{SECRET}  # noqa: E501  {MARKER} public  # type: ignore",
        f"{MARKER} public\n{SECRET}",
        f"  {MARKER} public,\n  # as the vendor's page says\n{SECRET}",
        f"{MARKER} public\r\n{SECRET}  # another comment\r\n",
    ],
)
def test_a_comment_with_a_reason_suppresses_its_line(scratch, text):
    assert found_in(scratch, text) == []
    assert scratch.json("validate")["summary"]["suppressed"] == 1


@pytest.mark.parametrize(
    "comment",
    [
        MARKER,
        f"{MARKER} -- ...",
        f"{MARKER}  # noqa: S105",
        f"{MARKER}  # pragma: allowlist secret",
        "# prodgate: ignore everything here",
        "# prodgate: ignore[] public",
        "# prodgate: ignore[*] public",
        "# prodgate: ignore[inline-secrets] public",
        "# prodgate: ignore[local-resource] public",
    ],
)
def test_a_comment_without_the_rule_or_a_reason_is_reported_and_suppresses_nothing(
    scratch, comment
):
    assert found_in(scratch, f"{SECRET}  {comment}") == ["inline-secret 2", "unused-suppression 2"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{MARKER} public\n\n{SECRET}", ["unused-suppression 2", "inline-secret 4"]),
        (f"{SECRET}\n{MARKER} public", ["inline-secret 2", "unused-suppression 3"]),
        (f"a = 1  {MARKER} public\n{SECRET}", ["unused-suppression 2", "inline-secret 3"]),
        (f'{MARKER} public\n{SECRET}\napi_key = "<<secret:api_key>>"', ["inline-secret 4"]),
        (f'a = "{MARKER} public"\n{SECRET}', ["inline-secret 3"]),
        (f"{SECRET}  # prodgate: ignored this once", ["inline-secret 2"]),
    ],
)
def test_a_comment_reaches_no_other_line(scratch, text, expected):
    assert found_in(scratch, text) == expected


@pytest.mark.parametrize(
    "comment", ["# prodgate: ignore[PG403, PG301,] why", f"# prodgate: ignore[PG403] a {MARKER} b"]
)
def test_each_rule_in_a_comment_is_accounted_for(scratch, comment):
    assert found_in(scratch, f"{SECRET}  {comment}") == ["unused-suppression 2"]
    assert "PG403" in scratch.findings()[0]["message"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("helper.py", 'password = "<<secret:password>>"'),
        ("demo.env", "PASSWORD=<<secret:password>>"),
        ("requirements.txt", "demo @ https://guest:<<secret:password>>@example.com/demo.whl"),
        ("dlt.yml", "sources: {demo: {password: <<secret:password>>}}"),
    ],
)
def test_comments_work_in_every_format_that_has_them(scratch, name, text):
    assert scratch.write(DECLARED | {name: text}).found("--select", "PG301") == [
        f"error inline-secret {name}:1"
    ]
    assert (
        scratch.write({name: f"{text}  {MARKER} public\n"}).found("--select", "PG301,PG902") == []
    )


def test_a_suppression_of_a_rule_that_did_not_run_is_not_stale(scratch):
    assert found_in(scratch, f"a = 1  {MARKER} public", "--ignore", "inline-secret") == []


@pytest.mark.parametrize(
    ("file", "key", "left"),
    [
        ("profiles/production.json", "resources.demo", ["resources.demo2"]),
        ("profiles/production.json", "resources", []),
        ("profiles/production.json", None, []),
        ("/profiles/*.json", None, []),
        ("**/production.json", None, []),
        ("profiles", None, []),
    ],
)
def test_an_entry_suppresses_by_file_and_key(scratch, file, key, left):
    scratch.write(within("team", LEAKY | ignoring(file, key))).stage()
    assert [finding["key"] for finding in scratch.findings()] == left


@pytest.mark.parametrize(
    "entry",
    [
        ignoring("production.json"),
        ignoring("profiles/production.json", "resources.dem"),
        ignoring("profiles/production.json", rule="local-resource"),
    ],
)
def test_an_entry_that_matches_nothing_is_reported(scratch, entry):
    secrets = ["error inline-secret profiles/production.json:6"] * 2
    assert sorted(scratch.write(LEAKY | entry).found()) == [
        *secrets,
        "warning unused-suppression prodgate.toml:2",
    ]


def test_an_entry_for_a_project_that_was_not_checked_is_not_stale(scratch):
    scratch.write(within("a", LEAKY) | within("b", etlantic()) | ignoring("a/**")).stage()
    assert (scratch.found(), scratch.found("b")) == ([], [])


def test_no_suppressions_sees_past_both_kinds(scratch):
    scratch.write(etlantic(plugin_allowlist={}) | ignoring("**", rule="PMPLUG401"))
    scratch.write({"helper.py": f"{SECRET}  {MARKER} public\n"})
    assert scratch.found() == []
    assert [finding["id"] for finding in scratch.findings("--no-suppressions")] == [
        "PG301",
        "PMPLUG401",
    ]

import pytest

from tests.projects import DECLARED, dlt, etlantic, within

SECRET = 'password = "<<secret:password>>"'
MARKER = "# prodgate: ignore[inline-secret]"
URL = "postgresql://guest:<<secret:password>>@db.example.com/shop"
LEAKY = etlantic(resources={"demo": URL, "demo2": URL})


UNUSED = "warning unused-suppression: prodgate: ignore"
LEAK = "error inline-secret: password ="


def in_a_table(scratch, text):
    return scratch.write(DECLARED | {".dlt/config.toml": f"[sources.demo]\n{text}"})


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
    in_a_table(scratch, text).expect([])
    assert scratch.json("validate")["summary"]["suppressed"] == 1


@pytest.mark.parametrize(
    "comment",
    [
        MARKER,
        f"{MARKER} -- ...",
        f"{MARKER}  # noqa: E501",
        f"{MARKER}  # type: ignore",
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
    in_a_table(scratch, f"{SECRET}  {comment}").expect([LEAK, UNUSED])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{MARKER} public\n\n{SECRET}", [UNUSED, LEAK]),
        (f"{SECRET}\n{MARKER} public", [LEAK, UNUSED]),
        (f"a = 1  {MARKER} public\n{SECRET}", [UNUSED, LEAK]),
        (
            f'{MARKER} public\n{SECRET}\napi_key = "<<secret:api_key>>"',
            ["error inline-secret: api_key"],
        ),
        (f'a = "{MARKER} public"\n{SECRET}', [LEAK]),
        (f"{SECRET}  # prodgate: ignored this once", [LEAK]),
    ],
)
def test_a_comment_reaches_no_other_line(scratch, text, expected):
    in_a_table(scratch, text).expect(expected)


@pytest.mark.parametrize(
    "comment", ["# prodgate: ignore[PG403, PG301,] why", f"# prodgate: ignore[PG403] a {MARKER} b"]
)
def test_each_rule_in_a_comment_is_accounted_for(scratch, comment):
    in_a_table(scratch, f"{SECRET}  {comment}").expect([UNUSED])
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
    scratch.write(DECLARED | {name: text}).expect(
        [f"error inline-secret: {name}"], "--select", "PG301"
    )
    scratch.write({name: f"{text}  {MARKER} public\n"}).expect([], "--select", "PG301,PG902")


def test_a_suppression_of_a_rule_that_did_not_run_is_not_stale(scratch):
    in_a_table(scratch, f"a = 1  {MARKER} public").expect([], "--ignore", "inline-secret")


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
    secrets = ["error inline-secret: resources"] * 2
    scratch.write(LEAKY | entry).expect([*secrets, "warning unused-suppression: rule ="])


def test_an_entry_for_a_project_that_was_not_checked_is_not_stale(scratch):
    scratch.write(within("a", LEAKY) | within("b", etlantic()) | ignoring("a/**")).stage()
    scratch.expect([])
    scratch.expect([], "b")


def test_no_suppressions_sees_past_both_kinds(scratch):
    scratch.write(etlantic(plugin_allowlist={}) | ignoring("**", rule="PMPLUG401"))
    scratch.write({"helper.py": f"{SECRET}  {MARKER} public\n"})
    scratch.expect([])
    assert [finding["id"] for finding in scratch.findings("--no-suppressions")] == [
        "PG301",
        "PMPLUG401",
    ]


@pytest.mark.parametrize("marker", ["pragma: allowlist secret", "gitleaks:allow", "nosec"])
def test_another_scanners_marker_counts_as_a_suppression(scratch, marker):
    in_a_table(scratch, f"{SECRET}  # {marker}").expect([])
    assert scratch.json("validate")["summary"]["suppressed"] == 1
    scratch.expect([LEAK], "--no-suppressions")


def test_such_a_marker_inside_the_value_suppresses_nothing(scratch):
    in_a_table(scratch, 'password = "<<secret:password>> # nosec"').expect([LEAK])


def test_a_comment_in_a_shared_file_is_not_stale_if_any_project_uses_it(scratch):
    config = '[profile.production]\nenv-files = ["shared.env"]\n'
    variables = "DEV_MODE=true  # prodgate: ignore[not-production-mode] a trial\n"
    files = within("a", etlantic()) | within("b", dlt())
    scratch.write(files | {"prodgate.toml": config, "shared.env": variables}).stage().expect([])


@pytest.mark.parametrize(
    ("name", "stale", "left"),
    [
        (".dlt/config.toml", f"[load]\nworkers = 4  {MARKER} old\n", "[load]\nworkers = 4\n"),
        ("prodgate.toml", ignoring("load.py")["prodgate.toml"], ""),
    ],
)
def test_the_fix_deletes_a_stale_suppression(scratch, name, stale, left):
    scratch.write(dlt() | {name: stale}).stage().run("validate", "--fix")
    assert (scratch.root / name).read_text() == left

"""`validate --fix` and `--diff`, and the edits in the reports."""

import errno
import json
import os

import pytest

from prodgate import api
from prodgate.fixes import text_editor
from tests.projects import dlt, etlantic, within

CONFIG = ".dlt/config.toml"
UNUSED = "# prodgate: ignore[unknown-key] no longer needed"
FAULTY = f"[load]  {UNUSED}\nwokers = 4  # four\n"
FIX_ALL = ("validate", "--fix", "--unsafe-fixes")


def content(scratch, name=CONFIG):
    return (scratch.root / name).read_bytes().decode()


def test_fix_makes_the_safe_fixes_and_reports_what_is_left(scratch):
    _, stdout, stderr = scratch.write(dlt(FAULTY)).stage().run("validate", "--fix")
    assert content(scratch) == "[load]\nwokers = 4  # four\n"
    assert stderr.startswith("Made 1 fix in 1 file:\n  .dlt/config.toml: ")
    assert "Fixable: 1 with --fix --unsafe-fixes\n" in stdout
    assert "unused-suppression" not in stdout


def test_unsafe_fixes_keep_line_ends_permissions_and_the_byte_order_mark(scratch):
    script = "\ufeff" + dlt()["load.py"]
    files = {
        CONFIG: FAULTY.replace("\n", "\r\n"),
        "load.py": script.replace("\n", UNUSED + "\n", 1),
    }
    scratch.write({name: text.encode() for name, text in files.items()}).stage()
    (scratch.root / CONFIG).chmod(0o600)
    mode = (scratch.root / CONFIG).stat().st_mode
    assert scratch.run(*FIX_ALL).status == 0
    assert content(scratch) == "[load]\r\nworkers = 4  # four\r\n"
    assert content(scratch, "load.py") == script
    assert (scratch.root / CONFIG).stat().st_mode == mode
    assert os.listdir(scratch.root / ".dlt") == ["config.toml"]


def test_fix_works_from_another_folder_and_outside_git(scratch):
    scratch.write(within("a", dlt(FAULTY)) | {"b/empty": ""}).run(*FIX_ALL, "../a", cwd="b")
    assert "workers" in content(scratch, f"a/{CONFIG}")


def test_diff_prints_the_fixes_masked_and_writes_nothing(scratch):
    secrets = """\
        [destination.postgres.credentials]
        host = "db.internal"
        username = "loader"
        database = "shop"
        pasword = "CopperMaple43!"  # was SilverBirch17!
    """
    scratch.write(dlt(secrets=secrets, destination="postgres")).stage()
    before = content(scratch, ".dlt/secrets.toml")
    status, stdout, stderr = scratch.run("validate", "--diff", "--unsafe-fixes")
    assert stdout.splitlines() == [
        "--- a/.dlt/secrets.toml",
        "+++ b/.dlt/secrets.toml",
        "@@ -5 +5 @@",
        '-pasword = "********"  # ...',
        '+password = "********"  # ...',
    ]
    assert (status, content(scratch, ".dlt/secrets.toml")) == (1, before)
    assert stderr.startswith("Nothing was written. Would make 1 fix in 1 file:\n  .dlt/secrets")
    assert scratch.run("validate", "--diff").stdout == ""


def test_diff_shows_what_a_fix_adds_unless_its_line_hides_something(scratch):
    files = etlantic(plugin_allowlist={}) | {"requirements.txt": "etlantic==0.59.0\n"}
    stdout = scratch.write(files).stage().run("validate", "--diff", "--unsafe-fixes").stdout
    assert '+  "plugin_allowlist": {"etlantic": ">=0.50,<0.60"}\n' in stdout

    ((name, text),) = etlantic(plugin_allowlist={}, password="<<secret:password>>").items()
    scratch.write({name: text.replace("\n", "")})
    stdout = scratch.run("validate", "--diff", "--unsafe-fixes").stdout
    assert stdout.count('"password": "********"') == 2


def test_each_line_keeps_its_own_line_end(scratch):
    before = '[runtime]\r\nworkers = 2\r\nlog_level = "INFO"\r\n[load]\nraise_on_max_retries = 3\n'
    scratch.write(dlt() | {CONFIG: before.encode()}).stage().run(*FIX_ALL)
    assert content(scratch) == before.replace("workers = 2\r\n", "") + "workers = 2\n"


def test_secrets_files_are_added_to_a_new_gitignore(scratch):
    files = dlt(secrets="\n") | {".dlt/prod.secrets.toml": "", ".dlt/.workspace": ""}
    del files[".gitignore"]
    scratch.write(files).git("init", "-q")
    assert "@@ -0,0 +1,2 @@" in scratch.run("validate", "--diff").stdout
    scratch.run("validate", "--fix")
    assert scratch.found("--select", "secrets-file-exposed") == []


def test_a_secrets_file_is_added_to_the_gitignore_beside_it(scratch):
    scratch.write(dlt(secrets="\n") | {".dlt/.gitignore": "!secrets.toml\n"}).git("init", "-q")
    scratch.run("validate", "--fix")
    assert content(scratch, ".dlt/.gitignore") == "!secrets.toml\n/secrets.toml\n"
    assert scratch.found("--select", "secrets-file-exposed") == []


@pytest.mark.parametrize("comment", [f"# noqa: E501  {UNUSED}", f"{UNUSED}  # noqa: E501"])
def test_a_stale_suppression_is_cut_out_of_a_longer_comment(scratch, comment):
    scratch.write(dlt(f"[load]  {comment}\nworkers = 4\n")).stage().run("validate", "--fix")
    assert content(scratch) == "[load]  # noqa: E501\nworkers = 4\n"


def test_a_declaration_is_never_renamed_to_fit_the_code(scratch):
    declared = '[profile.production]\nprovides = ["SHOP_TOKEN"]\n'
    files = dlt() | {"prodgate.toml": declared}
    files["load.py"] += '\nimport os\ntoken = os.environ["SHOP_TOKNE"]\n'
    status, stdout, _ = scratch.write(files).stage().run(*FIX_ALL)
    assert content(scratch, "prodgate.toml") == declared
    assert (status, "SHOP_TOKNE" in stdout) == (1, True)


def test_two_keys_are_never_given_the_same_name(scratch):
    scratch.write(dlt("[load]\nwokers = 4\nworkes = 5\n")).stage().run(*FIX_ALL)
    assert content(scratch) == "[load]\nworkers = 4\nworkes = 5\n"


def test_a_misspelt_key_is_corrected_before_the_right_one_is_added(scratch):
    ((name, healthy),) = etlantic().items()
    misspelt = healthy.replace("plugin_allowlist", "plugin_allow_list")
    scratch.write({name: misspelt, "requirements.txt": "etlantic==0.59.0\n"}).stage().run(*FIX_ALL)
    assert content(scratch, name) == healthy


def test_a_baselined_finding_is_left_alone(scratch):
    scratch.write(dlt(FAULTY)).stage().run("validate", "--format", "json", "--output", "known")
    scratch.run(*FIX_ALL, "--baseline", "known")
    assert content(scratch) == FAULTY


@pytest.mark.parametrize("link", [CONFIG, ".dlt"])
def test_nothing_is_written_through_a_link(link, scratch):
    scratch.write(dlt(FAULTY))
    (scratch.root / link).rename(scratch.root / "real")
    (scratch.root / link).symlink_to(scratch.root / "real")
    stdout = scratch.stage().run(*FIX_ALL).stdout
    assert (content(scratch), (scratch.root / link).is_symlink()) == (FAULTY, True)
    assert "Fixable" not in stdout


def test_a_read_only_file_is_left_alone(scratch, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    stderr = scratch.write(dlt(FAULTY)).stage().run(*FIX_ALL).stderr
    assert (content(scratch), "it is read-only" in stderr) == (FAULTY, True)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
@pytest.mark.parametrize(("name", "reason"), [(CONFIG, "it"), (".dlt", "its folder")])
def test_permissions_hold_for_root_too_and_other_files_are_fixed(name, reason, scratch):
    scratch.write(within("a", dlt(FAULTY)) | within("b", dlt(FAULTY))).stage()
    (scratch.root / "a" / name).chmod(0o555)
    status, _, stderr = scratch.run(*FIX_ALL)
    assert (status, content(scratch, f"a/{CONFIG}")) == (0, FAULTY)
    assert f"Left a/{CONFIG} alone: {reason} is read-only." in stderr
    assert "workers" in content(scratch, f"b/{CONFIG}")


def test_a_renamed_dbt_config_gains_no_quotes(scratch):
    project = "name: shop\nprofile: shop\nmodels:\n  shop:\n    +materialised: view\n"
    profiles = "shop: {target: prod, outputs: {prod: {type: duckdb, path: /data/shop.duckdb}}}\n"
    files = {"dbt_project.yml": project, "profiles.yml": profiles, "models/a.sql": "select 1\n"}
    scratch.write(files).stage().run(*FIX_ALL)
    assert content(scratch, "dbt_project.yml") == project.replace("ised", "ized")


def test_committed_fixes_only_a_file_that_equals_the_index(scratch):
    scratch.write(within("a", dlt(FAULTY)) | within("b", dlt(FAULTY))).stage()
    scratch.write({f"b/{CONFIG}": "\n" + FAULTY})
    status, _, stderr = scratch.run(*FIX_ALL, "--committed", "--fail-on", "warning")
    assert content(scratch, f"a/{CONFIG}") == "[load]\nworkers = 4  # four\n"
    assert content(scratch, f"b/{CONFIG}") == "\n" + FAULTY
    assert f"Left b/{CONFIG} alone: it has changes that are not staged." in stderr
    assert (status, "git add" in stderr) == (1, True)


def test_a_full_disk_leaves_the_file_as_it_was(scratch, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fail)
    status, _, stderr = scratch.write(dlt(FAULTY)).stage().run(*FIX_ALL)
    assert (status, content(scratch)) == (2, FAULTY)
    assert os.strerror(errno.ENOSPC) in " ".join(stderr.split())
    assert os.listdir(scratch.root / ".dlt") == ["config.toml"]


def test_a_file_that_is_saved_during_the_check_is_not_overwritten(scratch, monkeypatch):
    validate = api.validate

    def save_meanwhile(*targets, **options):
        if options["unsaved"]:
            scratch.write({CONFIG: "# newer\n"})
        return validate(*targets, **options)

    monkeypatch.setattr(api, "validate", save_meanwhile)
    status, _, stderr = scratch.write(dlt(FAULTY)).stage().run(*FIX_ALL)
    assert (status, content(scratch)) == (2, "# newer\n")
    assert "changed during the check" in stderr


def test_a_thousand_fixes_of_one_file_parse_it_only_a_few_times(scratch, monkeypatch):
    parsed = []
    parse_text = text_editor.parse_text
    monkeypatch.setattr(
        text_editor, "parse_text", lambda *arguments: parsed.append(1) or parse_text(*arguments)
    )
    stderr = scratch.write(dlt(f"{UNUSED}\n\n" * 1000)).stage().run("validate", "--fix").stderr
    assert (content(scratch), "Made 1,000 fixes" in stderr) == ("\n" * 1000, True)
    assert len(parsed) < 20


def test_json_and_sarif_carry_the_edits(scratch):
    (finding,) = scratch.write(dlt("[load]\nwokers = 4\n")).stage().findings()
    assert finding["fix"]["safe"] is False
    assert finding["fix"]["edits"] == [
        {"file": CONFIG, "line": 2, "column": 1, "end_line": 2, "end_column": 7, "text": "workers"}
    ]
    (run,) = json.loads(scratch.run("validate", "--format", "sarif").stdout)["runs"]
    (fix,) = run["results"][0]["fixes"]
    assert fix["artifactChanges"] == [
        {
            "artifactLocation": {"uri": CONFIG},
            "replacements": [
                {
                    "deletedRegion": {
                        "startLine": 2,
                        "startColumn": 1,
                        "endLine": 2,
                        "endColumn": 7,
                    },
                    "insertedContent": {"text": "workers"},
                }
            ],
        }
    ]


@pytest.mark.parametrize(
    "options", [["--unsafe-fixes"], ["--diff", "--output", "a"], ["--diff", "--format", "json"]]
)
def test_options_that_do_not_go_together_are_refused(options, scratch):
    assert scratch.write(dlt(FAULTY)).stage().run("validate", *options).status == 2
    assert content(scratch) == FAULTY

"""Files that the commands before a run write, and what the run reads in them."""

import pytest

from prodgate.documents import Format
from prodgate.workspace import ConfigFile, RunFiles, Snapshot, View
from tests.deployments.finding import DECLARED, line_at, only_run, runs, script, text_at, workflow

SECRETS = ConfigFile(".dlt/secrets.toml", Format.TOML)
TEMPLATE = {
    "ci/secrets.toml": '[crm]\nkey = "abc"\n',
    "ci/.dlt/secrets.toml": '[crm]\nkey = "abc"\n',
}


def files_after(scratch, commands, files=TEMPLATE):
    job = "env:\n  KEY: ${{ secrets.KEY }}\n  PLAIN: abc"
    run = only_run(scratch, script(f"{commands}\npython load.py", job=job) | files)
    return RunFiles(Snapshot(str(scratch.root), View.DEFAULT), run)


@pytest.mark.parametrize(
    "commands",
    [
        'cat > .dlt/secrets.toml <<END\n[crm]\nkey = "$PLAIN"\nEND',
        "mkdir -p .dlt && cat <<-'END' > .dlt/secrets.toml\n\t[crm]\n\tkey = \"abc\"\n\tEND",
        'cat <<END | tee .dlt/secrets.toml\n  [crm]\n  key = "${PLAIN}"\nEND',
        "cp -t .dlt ci/secrets.toml",
        "cp ci/secrets.toml .dlt/; touch empty; cp -n empty .dlt/secrets.toml",
        'echo "[crm]" > .dlt/secrets.toml\necho "key = \\"abc\\"" >> .dlt/secrets.toml',
        "echo -e '[crm]\\nkey = \"abc\"' > .dlt/secrets.toml",
        "printf '[%s]\\nkey = \"%s\"\\n' crm abc > .dlt/secrets.toml",
        "printf '%s\\n' '[crm]' 'key = \"abc\"' > .dlt/secrets.toml",
        "{ echo '[crm]'; echo -n 'key = '; echo '\"abc\"'; } > .dlt/secrets.toml",
        "cat > .dlt/secrets.toml <<< 'crm.key = \"abc\"'",
        "touch .dlt/secrets.toml; tee -a .dlt/secrets.toml <<< 'crm.key = \"abc\"'",
        "cd .dlt; echo 'crm.key = \"abc\"' > secrets.toml; cd ..",
        "echo 'crm.key = \"abc\"' > /tmp/s; mv /tmp/s .dlt/secrets.toml",
        "cp ci/secrets.toml .dlt/secrets.toml",
        "cp ci/secrets.toml .dlt",
        "cp -r ci/.dlt .",
        "cp -r ci/.dlt .dlt",
        "cat < ci/secrets.toml > .dlt/secrets.toml",
    ],
)
def test_text_in_sight_is_read_as_the_file_and_located_in_the_workflow(scratch, commands):
    node = files_after(scratch, commands).read(SECRETS).root.at("crm", "key")
    assert node.value == "abc"
    assert node.origin.in_file().source.path.endswith("daily.yml")


def test_a_written_value_and_its_key_have_exact_spans(scratch):
    files = files_after(scratch, 'cat > .dlt/secrets.toml <<END\na = "$KEY"\nport = 12\nEND')
    origin = files.read(SECRETS).root.at("port").origin.in_file()
    assert (text_at(origin.of_name), text_at(origin), line_at(origin)) == (
        "port",
        "12",
        "port = 12",
    )


def test_a_value_with_a_secret_in_it_is_unseen(scratch):
    text = 'a = "$KEY"\nb = ${{ vars.PORT }}\nc = "x$(date)"\nd = "\\$KEY"\ne = 0'
    files = files_after(scratch, f"cat > .dlt/secrets.toml <<END\n{text}\nEND")
    expected = {"a": DECLARED, "b": DECLARED, "c": DECLARED, "d": "$KEY", "e": 0}
    assert files.read(SECRETS).root.to_python() == expected


@pytest.mark.parametrize(
    "commands",
    [
        'echo "$KEY" > .dlt/secrets.toml',
        "echo a=1 > .dlt/secrets.toml; echo '${{ secrets.MORE }}' >> .dlt/secrets.toml",
        "cp ci/secrets.toml .dlt/; sops -d -i .dlt/secrets.toml",
        "envsubst < ci/secrets.toml > .dlt/secrets.toml",
        "cp ci/secrets.toml .dlt/; sed -i.bak 's/abc/x/' .dlt/secrets.toml",
        "aws s3 cp s3://bucket/secrets.toml .dlt/secrets.toml",
        "gpg --decrypt --output=.dlt/secrets.toml secrets.gpg",
        'cp "$KEY" .dlt/secrets.toml',
        "echo a=1 > .dlt/secrets.toml; if grep x y; then echo b=1 > .dlt/secrets.toml; fi",
    ],
)
def test_a_file_from_anything_else_is_unseen(scratch, commands):
    files = files_after(scratch, commands)
    assert files.has(SECRETS.path)
    assert files.is_unseen(SECRETS.path)
    assert files.read(SECRETS) is None


@pytest.mark.parametrize(
    "commands",
    [
        "echo a=1 > .dlt/secrets.toml; rm -f .dlt/secrets.toml",
        "echo a=1 > secrets.toml",
        "echo a=1 2> .dlt/other.toml >&2",
        "sed 's/a/b/' .dlt/secrets.toml",
    ],
)
def test_other_commands_leave_the_file_absent(scratch, commands):
    assert not files_after(scratch, commands).has(SECRETS.path)


def test_a_file_in_the_home_folder_has_a_path_from_there(scratch):
    files = files_after(scratch, 'echo "$KEY" > ~/.dlt/secrets.toml; echo "$KEY" > $HOME/.a/b.yml')
    assert set(files.run.written_files) == {"~/.dlt/secrets.toml", "~/.a/b.yml"}


def test_a_checkout_lacks_what_git_ignores(scratch):
    files = files_after(scratch, "true", {".gitignore": "secrets.toml\n", SECRETS.path: "a = 1\n"})
    assert not files.has(SECRETS.path)
    assert not files.is_left_out(SECRETS.path)


@pytest.mark.parametrize(
    ("later", "is_kept"),
    [
        ("", False),
        ("- run: echo done", False),
        ("- run: curl -d done ${{ secrets.HOOK }}", False),
        ("- {uses: actions/upload-artifact@v4, with: {path: logs/}}", False),
        ("- {uses: actions/upload-artifact@v4, with: {path: data/}}", True),
        ("- {uses: actions/upload-artifact@v4, with: {path: '**/*.duckdb'}}", True),
        ("- {uses: actions/cache@v4, with: {path: data/shop.duckdb}}", True),
        ("- run: cp data/shop.duckdb site/", True),
        ("- run: git commit -am load", True),
        ("- run: dbt build", True),
    ],
)
def test_a_hosted_runner_loses_a_file_that_no_later_step_uses(scratch, later, is_kept):
    run = runs(scratch, workflow(f"- run: python load.py\n{later}"))[0]
    assert run.keeps_file("data/shop.duckdb") is is_kept


def test_a_runner_of_the_team_keeps_its_files(scratch):
    assert only_run(scratch, script("python load.py", runner="self-hosted")).keeps_file("a.duckdb")

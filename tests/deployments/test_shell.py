"""What the commands of a script do to the run that follows them."""

import pytest

from prodgate.deployments.facts import Obstacle
from tests.deployments.finding import (
    COMPUTED,
    DECLARED,
    WORKFLOW,
    arguments,
    deployments,
    line_at,
    obstacles,
    only_run,
    runs,
    script,
    text_at,
    values,
    workflow,
)

PACKAGE = {
    "pyproject.toml": '[project.scripts]\nload-orders = "shop.cli:main"\n',
    "src/shop/__init__.py": "",
    "src/shop/__main__.py": "",
    "src/shop/cli.py": "def main(): pass",
}


@pytest.mark.parametrize(
    "command",
    [
        "python load.py",
        "python3.12 -u -W ignore -X utf8 ./load.py",
        "python 'load.py'",
        "python lo\\ad.py",
        "python \\\n  load.py",
        ".venv/bin/python load.py",
        "python -m load",
        "python -mload",
        "python $GITHUB_WORKSPACE/load.py",
        "python ${{ github.workspace }}/load.py",
        'python "$(pwd)/load.py"',
        'python "$(realpath load.py)"',
        "NAME=load; python ${NAME}.py",
        "python ${SCRIPT:-load.py}",
        "PY='python -u'; $PY load.py",
        "uv run load.py",
        "uv run --frozen --with pandas python load.py",
        "uv run -m load",
        "uv --directory . run -- python load.py",
        "python -m uv run load.py",
        "poetry run python load.py",
        "pipenv run python load.py",
        "pdm run python load.py",
        "timeout -k 5 30m python load.py",
        "time nice -n 5 python load.py",
        "exec python load.py",
        "command python load.py",
        "bash -ec 'python load.py'",
        "bash <<END\npython load.py\nEND",
        "echo start && python load.py 2>&1 | tee log.txt",
        "OUTPUT=$(python load.py)",
        "(cd . && python load.py) > log.txt",
        "go() { python $1; }\ngo load.py",
        'set -- x load.py; shift; python "$@"',
        "for name in load; do python $name.py; done",
        "for ((i=0; i<3; i++)); do python load.py; done",
        "until python load.py; do sleep 5; done",
        "if ! python load.py; then exit 1; fi",
        'if [ -z "$TOKEN" ]; then echo no token; exit 1; fi\npython load.py',
        "case a in b) python other.py;; a|c) python load.py;; *) python other.py;; esac",
        "if [ a = b ]; then python other.py; elif [[ a != b ]]; then python load.py; fi",
        "if [ ! -f load.py ]; then python other.py; else python load.py; fi",
        "false && python other.py; true || python other.py; python load.py",
        "python load.py; exit 0; python other.py",
        "echo 'é à ü' # python other.py\npython load.py",
        "source .venv/bin/activate; python load.py",
        "if [ -f .env ]; then source .env; fi; python load.py",
        "command -v uv || echo none; python load.py",
        "cat > notes.txt <<END && python load.py\nhello\nEND",
    ],
)
def test_a_script_is_found_however_it_is_started(scratch, command):
    run = only_run(scratch, script(command) | {"other.py": ""})
    assert (run.script, run.directory, run.complete) == ("load.py", "", True)
    assert not run.may_fail


@pytest.mark.parametrize(
    "command",
    [
        "doppler run -- python load.py",
        "op run --env-file=prod.env -- python load.py",
        "sops exec-env secrets.json 'python load.py'",
        "doppler run --command='python load.py'",
        "node scripts/secrets.js; python load.py",
        "fetch-secrets --to $GITHUB_ENV; python load.py",
        "some-wrapper --fast python load.py",
        "source ./settings.sh; python load.py",
        'eval "$(vault env)"; python load.py',
        'eval "$(date); python load.py"',
        "export $(cat .env | xargs); python load.py",
        "env $(cat .env) python load.py",
        "uv run --env-file .env load.py",
        "dotenv run -- python load.py",
        "conda run -n etl python load.py",
        "unzip settings.zip; python load.py",
        "aws s3 sync s3://settings .dlt; python load.py",
        'echo x > "$(mktemp)"; python load.py',
        "python -c 'import os; print(1, file=open(os.environ[\"GITHUB_ENV\"]))'; python load.py",
        "${{ vars.PYTHON }} load.py",
        "make prepare; python load.py",
    ],
)
def test_a_source_out_of_sight_makes_a_run_incomplete(scratch, command):
    run = only_run(scratch, script(command))
    assert (run.script, run.complete) == ("load.py", False)


@pytest.mark.parametrize(
    "command",
    [
        "echo python load.py",
        "ssh server uptime",
        "pytest load.py; python -m pytest; python -m pip list; python --version",
        "python -m json.tool",
        "python -c 'print(1)'",
        "python -c 'import load; print(load.VERSION)'",
    ],
)
def test_other_commands_are_no_runs(scratch, command):
    found = deployments(scratch, script(command))
    assert not found.runs
    assert not found.unreadable


@pytest.mark.parametrize(
    ("command", "path", "function"),
    [
        ("uv run load-orders", "src/shop/cli.py", "main"),
        ("python -m shop", "src/shop/__main__.py", None),
        ("python -m shop.cli", "src/shop/cli.py", None),
        ("python src/shop", "src/shop/__main__.py", None),
        ("python -c 'from shop.cli import main; main()'", "src/shop/cli.py", "main"),
        ("PYTHONPATH=lib python -m helper", "lib/helper.py", None),
        ("./bin/load", "bin/load", None),
    ],
)
def test_an_entry_point_is_traced_to_its_file(scratch, command, path, function):
    files = PACKAGE | {"lib/helper.py": "", "bin/load": "#!/usr/bin/env python3\n"}
    run = only_run(scratch, script(command) | files)
    assert (run.script, run.function) == (path, function)


@pytest.mark.parametrize(
    "command",
    [
        "dbt build --select 'a b'",
        'python -m dbt build --select "a b"',
        "uvx --from dbt-core dbt build --select a\\ b",
        "pipx run --spec dbt-core dbt build --select $'a b'",
        'FLAGS="build --select"; dbt $FLAGS $NOTHING "a b"',
        "dbt > log.txt build --select 'a b'",
    ],
)
def test_a_tool_gets_its_arguments_as_the_shell_splits_them(scratch, command):
    run = only_run(scratch, script(command))
    assert (run.program, arguments(run)) == ("dbt", ["build", "--select", "a b"])


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("A=1", {}),
        ("A=1; export A", {"A": "1"}),
        ("export A=1 B='x y' C=; unset B", {"A": "1", "C": ""}),
        ('export "A=1"; A+=2', {"A": "12"}),
        ("set -a; A=1; set +a; B=2", {"A": "1"}),
        ("declare -x A=1; declare B=2", {"A": "1"}),
        ('B=x; export A="$B ${B}y \\$B ${B:+set}${C:+unset}"', {"A": "x xy $B set"}),
        (
            "export A=${{ secrets.A }} B=$(date) C=$RANDOM",
            {"A": DECLARED, "B": COMPUTED, "C": COMPUTED},
        ),
        ("export A=$GITHUB_SHA B=${HOME/a/b}", {"A": COMPUTED, "B": COMPUTED}),
        ("(export A=1); echo | export B=1; C=1 true", {}),
        ('if [ "$GITHUB_REF" = x ]; then export A=1; fi', {"A": COMPUTED}),
        ("if grep -q x y; then export A=1; else export A=1; fi", {"A": "1"}),
        ("export A=1; if grep -q x y; then A=2; exit 0; fi", {"A": "1"}),
        ('export A=1; [ "$GITHUB_REF" = x ] && A=2', {"A": COMPUTED}),
        ("export A=1; ls || A=2", {"A": "1"}),
        ("case $GITHUB_REF in x) export A=1;; *) export A=2;; esac", {"A": COMPUTED}),
        ("export A=1 B=1; read A; printf -v B x", {"A": COMPUTED, "B": "x"}),
    ],
)
def test_only_exported_variables_reach_a_run(scratch, commands, expected):
    assert values(only_run(scratch, script(f"{commands}\npython load.py"))) == expected


def test_env_changes_the_variables_and_folder_of_one_command(scratch):
    files = script("export A=1 B=1\nenv -u A -C jobs C=3 python ../load.py\nenv -i python load.py")
    first, second = runs(scratch, files | {"jobs/x.py": ""})
    assert (values(first), first.directory) == ({"B": "1", "C": "3"}, "jobs")
    assert values(second) == {}


def test_a_variable_has_the_spans_of_its_name_and_value(scratch):
    files = script("echo 'ü ${{ github.sha }}'\nREGION=north python load.py")
    run = only_run(scratch, files)
    origin = run.variables["REGION"].origin
    assert (text_at(origin.of_name), text_at(origin)) == ("REGION", "north")
    assert (origin.key, origin.variable) == (("REGION",), "REGION")
    assert text_at(run.origin) == "python load.py"


@pytest.mark.parametrize(
    ("commands", "directory"),
    [
        ("cd jobs", "jobs"),
        ("cd jobs; cd ..", ""),
        ("cd jobs; cd -", ""),
        ("pushd jobs; popd", ""),
        ("(cd jobs)", ""),
        ("cd /tmp", None),
        ("cd", None),
        ("grep -q x y && cd jobs", None),
    ],
)
def test_the_working_folder_follows_cd(scratch, commands, directory):
    run = only_run(scratch, script(f"{commands}\ndbt build") | {"jobs/x.py": ""})
    assert run.directory == directory


def test_a_run_locates_the_paths_that_it_is_given(scratch):
    run = only_run(scratch, script("cd jobs; dbt build") | {"jobs/x.py": ""})
    paths = [".", "../a/b", "~/.dbt", "/home/runner/.dbt", "/tmp/x", "/github/workspace/a"]
    assert list(map(run.locate, paths)) == ["jobs", "a/b", "jobs/~/.dbt", "~/.dbt", "/tmp/x", "a"]


@pytest.mark.parametrize(
    ("ending", "may_fail"),
    [
        ("|| true", True),
        ("|| :", True),
        ("|| echo failed", True),
        ("|| exit 0", True),
        ("|| exit 1", False),
        ("|| { echo failed; exit 1; }", False),
        ("|| echo failed && exit 1", False),
    ],
)
def test_a_failure_may_be_ignored(scratch, ending, may_fail):
    assert only_run(scratch, script(f"python load.py {ending}")).may_fail is may_fail


def test_a_shell_script_is_followed_and_located_at_its_caller(scratch):
    entry = """\
        #!/usr/bin/env bash
        set -euo pipefail
        cd "$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/.."
        export MODE=$1
        shift
        exec python load.py "$@"
        """
    files = script("HIDDEN=1\ncd bin\n./load.sh full --since 3") | {"bin/load.sh": entry}
    found = deployments(scratch, files)
    (run,) = found.runs
    assert (values(run), arguments(run)) == ({"MODE": "full"}, ["--since", "3"])
    assert line_at(run.origin).startswith("./load.sh")
    assert run.variables["MODE"].origin.source.path in found.files


@pytest.mark.parametrize(
    "command",
    ["uv run --env-file prod.env load.py", "dotenv -f prod.env run python load.py"],
)
def test_a_tracked_env_file_is_read(scratch, command):
    run = only_run(scratch, script(command) | {"prod.env": 'A="1"\n'})
    assert (values(run), run.complete) == ({"A": "1"}, True)


def test_a_written_env_file_is_read(scratch):
    files = script("""
        echo 'A="1"' > .env
        echo "export B=${{ secrets.B }}" >> .env
        pipenv run python load.py
        set -a; source .env; python load.py
        """)
    loaded, sourced = runs(scratch, files)
    assert values(loaded) == values(sourced) == {"A": "1", "B": DECLARED}
    assert (loaded.complete, sourced.complete) == (True, False)


@pytest.mark.parametrize(
    ("command", "missing"),
    [
        ("python gone.py", "gone.py"),
        ("python -m shop.gone", "shop.gone"),
        ("pip install dlt; python -m gone", "gone"),
        ("bash bin/gone.sh", "bin/gone.sh"),
        ("./gone.sh", "./gone.sh"),
        ("make gone", "make gone"),
        ("rm load.py; python load.py", "load.py"),
    ],
)
def test_a_missing_script_is_recorded(scratch, command, missing):
    files = PACKAGE | {"Makefile": "load:\n\tpython load.py\n"}
    assert only_run(scratch, script(command) | files).missing_script == missing


@pytest.mark.parametrize(
    "commands",
    [
        "curl -O https://example.com/gone.py; python gone.py",
        "git clone x; python x/gone.py",
        "echo 'print(1)' > gone.py; python gone.py",
        "if [ -f gone.py ]; then python gone.py; fi",
        "python /opt/gone.py",
        "pip install gone-tools; python -m gone",
        "python -m gone",
        "for f in *.txt; do echo $f; done; python gone*.py",
    ],
)
def test_a_script_that_may_exist_is_not_missing(scratch, commands):
    assert not runs(scratch, script(commands))


@pytest.mark.parametrize(
    ("command", "obstacle"),
    [
        ("python ${{ vars.SCRIPT }}", Obstacle.COMPUTED_SCRIPT),
        ("python -m ${{ vars.MODULE }}", Obstacle.COMPUTED_SCRIPT),
        ("./${{ vars.NAME }}.py", Obstacle.COMPUTED_SCRIPT),
        ("for f in new/*.py; do python $f; done", Obstacle.COMPUTED_SCRIPT),
        ("find . -name '*.py' -exec python {} +", Obstacle.COMPUTED_SCRIPT),
        ("${{ vars.COMMAND }}", Obstacle.COMPUTED_SCRIPT),
        ("python - <<END\nimport load\nload.run_pipeline(1)\nEND", Obstacle.INLINE_CODE),
        ("if true; then\npython load.py", Obstacle.SHELL_SYNTAX),
        ("go() { go; go; }; go; python load.py", Obstacle.TOO_LARGE),
        ("(" * 200 + "python load.py" + ") " * 200, None),
    ],
)
def test_what_cannot_be_followed_is_said(scratch, command, obstacle):
    found = obstacles(scratch, script(command))
    assert found
    assert obstacle is None or set(found) == {obstacle}


def test_a_variable_that_doubles_without_end_becomes_unseen(scratch):
    files = script("export A=xx\n" + "A=$A$A\n" * 17 + "python load.py")
    assert values(only_run(scratch, files)) == {"A": COMPUTED}


def test_a_long_chain_of_commands_is_followed(scratch):
    assert only_run(scratch, script("true && " * 1500 + "python load.py")).complete


def test_what_a_step_leaves_in_its_shell_ends_with_it(scratch):
    files = workflow("- run: export A=1; cd jobs\n- run: python load.py") | {"jobs/x.py": ""}
    run = only_run(scratch, files)
    assert (values(run), run.directory) == ({}, "")


def test_a_cloud_command_logs_in(scratch):
    assert only_run(scratch, script("az login --identity; python load.py")).identities == ("azure",)


@pytest.mark.parametrize(
    "text",
    [
        "export A; A=1",
        ': "${A:=1}"; export A',
        "declare -gx A=1",
        "set -eo allexport; A=1; set +o allexport; B=2",
        "set -euo pipefail -a; A=1; set +a; B=2",
        "set -a; for A in 1; do :; done",
        "export A=1 B=2; if test -d x; then unset B; else unset B; fi",
        "export A=2; if test -d x; then A=1; else A=1; fi",
    ],
)
def test_each_way_to_export_a_variable_counts(scratch, text):
    assert values(only_run(scratch, script(f"{text}; python load.py"))) == {"A": "1"}


@pytest.mark.parametrize(
    "text",
    [
        "git diff --quiet && exit 0; python load.py",
        "git diff --quiet && { echo same; exit 0; }; python load.py",
        "cat list | xargs -n 1 python load.py",
        "cat list | xargs -I {} python load.py {}",
        "for file in *.py; do python $file; done",
        "start() { for file; do python $file; done; }; start load.py",
        "pushd a; pushd b; popd; popd; python load.py",
        "bash -ueo pipefail -c 'python load.py'",
        "./wait.sh db -- python load.py",
    ],
)
def test_a_run_is_found_behind_common_idioms(scratch, text):
    files = script(text) | {"wait.sh": 'exec $(parse "$@")'}
    assert only_run(scratch, files).script == "load.py"


@pytest.mark.parametrize("wrapper", ["retry 3", "direnv exec .", "$WRAPPER"])
def test_an_unknown_wrapper_may_start_a_tool(scratch, wrapper):
    files = script(f"{wrapper} dbt run", job="env:\n  WRAPPER: ${{ vars.WRAPPER }}")
    run = only_run(scratch, files)
    assert (run.program, run.complete) == ("dbt", False)


@pytest.mark.parametrize(
    ("text", "complete"),
    [
        ("aws s3 sync s3://bucket/settings .", False),
        ("aws s3 cp s3://bucket/profiles.yml ~", False),
        ("rsync -a host:settings/ ./", False),
        ("curl -sO https://example.com/profiles.yml", False),
        ("wget https://example.com/profiles.yml", False),
        ("gpg --batch secrets.toml.gpg", False),
        ("git submodule update --init", False),
        ("cp -r /mnt/settings/* .", False),
        ("pg_ctl status || source more.sh", False),
        ("aws s3 cp s3://bucket/data.csv .", True),
        ("aws s3 sync . s3://bucket/backup", True),
        ("aws s3 sync s3://bucket/data data/", True),
        ("curl -sO https://example.com/data.csv", True),
    ],
)
def test_files_from_elsewhere_may_hold_settings(scratch, text, complete):
    assert only_run(scratch, script(f"{text}; python load.py")).complete is complete


def test_many_appends_make_one_file(scratch):
    lines = [f"echo V{number}=1 >> $GITHUB_ENV" for number in range(1500)]
    steps = f"- run: {'; '.join(lines)}\n- run: python load.py"
    assert len(only_run(scratch, workflow(steps)).variables) == 1500


@pytest.mark.parametrize(
    "text",
    [
        'WORDS=(load.py); WORDS+=("a b"); python "${WORDS[@]}"',
        'NAMES=(load other); python $NAMES.py "a b"',
        'FILE=x/y/load.txt; NAME=${FILE##*/}; python ${NAME%.*}.py "a b"',
        'cat < <(python load.py "a b")',
        'cd /; cd "$(git rev-parse --show-toplevel)"; python load.py "a b"',
        'cd /; source $GITHUB_WORKSPACE/bin/enter.sh; python load.py "a b"',
        'python -um load "a b"',
        """su app -c 'python load.py "a b"'""",
        'A="a b"; f() { local A=c; }; f; python load.py "$A"',
        'pdm run start "a b"',
        'pipenv run start "a b"',
    ],
)
def test_a_script_and_its_argument_are_worked_out(scratch, text):
    files = {
        "bin/enter.sh": 'cd "$(dirname "${BASH_SOURCE[0]}")/.."',
        "pyproject.toml": '[tool.pdm.scripts]\nstart = {cmd = "python load.py"}\n',
        "Pipfile": '[scripts]\nstart = "python load.py"\n',
    }
    run = only_run(scratch, script(text) | files)
    assert (run.script, arguments(run), run.origin.path) == ("load.py", ["a b"], WORKFLOW)


@pytest.mark.parametrize(
    "text",
    [
        "echo 'export A=1' >> ~/.bashrc",
        "echo 'export A=1' >> .venv/bin/activate; source .venv/bin/activate",
        "export BASH_ENV=/etc/job.sh",
        "poetry self add poetry-dotenv-plugin",
        "python -m fetcher --into .dlt",
    ],
)
def test_what_a_later_program_may_load_makes_a_run_not_complete(scratch, text):
    assert not only_run(scratch, script(f"{text}; python load.py")).complete


def test_a_script_of_the_repository_outside_the_checkout_is_reported(scratch):
    files = script("cd /opt/app; python load.py; python unrelated.py")
    assert obstacles(scratch, files) == [Obstacle.OUTSIDE_CHECKOUT]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sudo C=3", {"C": "3"}),
        ("sudo -E", {"A": "1", "B": "2"}),
        ("sudo -u etl --preserve-env=A", {"A": "1"}),
        ("env - C=3", {"C": "3"}),
        ("time C=3", {"A": "1", "B": "2", "C": "3"}),
        ("dotenv run --no-override", {"A": "1", "B": "2", "C": "file"}),
    ],
)
def test_a_wrapper_decides_which_variables_pass(scratch, command, expected):
    files = script(f"export A=1 B=2; {command} python load.py") | {".env": "A=file\nC=file\n"}
    assert values(only_run(scratch, files)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "trap 'python load.py' EXIT",
        "go() { python load.py; }; export -f go; bash -c go",
        "flock -n /tmp/lock -c 'python load.py'",
        "n=0; while true; do python load.py && break; n=$((n + 1)); done",
        "while true; do python load.py; sleep 60; done",
        "bash <<END\npython load.py ${{ vars.DAY }}\nEND",
        'for folder in */; do (cd "$folder" && python ../load.py); done',
    ],
)
def test_a_run_is_found_once(scratch, text):
    assert only_run(scratch, script(text) | {"jobs/x.sql": ""}).script == "load.py"


def test_a_quote_in_a_comment_does_not_end_a_substitution(scratch):
    run = only_run(scratch, script("python load.py \"$(\n# It's a comment.\necho a\n)\" 'b'"))
    assert arguments(run) == ["a", "b"]

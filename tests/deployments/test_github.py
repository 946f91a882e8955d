"""The runs of GitHub workflows."""

import pytest

from prodgate.deployments.facts import Cause, Obstacle, UnreadableFile
from prodgate.model import Unknown
from tests.deployments.finding import (
    COMPUTED,
    DECLARED,
    WORKFLOW,
    arguments,
    causes,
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

LOAD = "- run: python load.py"
CALLED = ".github/workflows/called.yml"


def test_the_nearest_env_wins(scratch):
    steps = """
        - run: echo "C=saved" >> $GITHUB_ENV; echo D=saved >> "${GITHUB_ENV}"
        - run: python load.py
          env: {D: step, E: "${{ env.B }}", F: true, G: 5, H: }
        """
    job = "env: {B: job, C: job}\ncontainer: {image: 'python:3', env: {A: image, I: image}}"
    run = only_run(scratch, workflow(steps, job, "on: push\nenv: {A: top, B: top}"))
    assert values(run) == {
        "A": "top",
        "B": "job",
        "C": "saved",
        "D": "step",
        "E": "job",
        "F": "true",
        "G": "5",
        "H": "",
        "I": "image",
    }
    assert (run.name, run.complete) == (f"{WORKFLOW}:load", True)
    assert text_at(run.variables["C"].origin.of_name) == "C"


@pytest.mark.parametrize(
    ("before", "name", "expected"),
    [
        ("run: echo", "UNSET", ""),
        ("run: echo", "pythonLocation", COMPUTED),
        ("uses: acme/load-secrets@v1", "UNSET", COMPUTED),
    ],
)
def test_an_env_name_that_nothing_can_have_set_is_empty(scratch, before, name, expected):
    steps = f"- {before}\n- run: python load.py\n  env: {{A: '${{{{ env.{name} }}}}'}}"
    assert values(only_run(scratch, workflow(steps))) == {"A": expected}


def test_an_undeclared_input_is_empty(scratch):
    trigger = "on: {workflow_dispatch: {inputs: {host: {default: db}}}}"
    job = "env: {A: '${{ inputs.hots }}', B: '${{ inputs.HOST }}'}"
    assert values(only_run(scratch, workflow(LOAD, job, trigger))) == {"A": "", "B": "db"}


def test_a_run_knows_which_secret_feeds_a_variable(scratch):
    job = "env:\n  A: ${{ secrets.one }}\n  B: x${{ secrets.TWO }}"
    run = only_run(scratch, script('C="$A" python load.py', job=job))
    assert run.secret_names == {"A": "ONE", "C": "ONE"}


@pytest.mark.parametrize(
    ("step", "expected", "complete"),
    [
        (
            "run: printf 'A<<END\\nx=1\\nEND\\nB=2\\n' >> $GITHUB_ENV",
            {"A": COMPUTED, "B": "2"},
            True,
        ),
        ("run: cat prod.env >> $GITHUB_ENV", {"A": "1"}, True),
        ("{run: echo A=1 >> $GITHUB_ENV, if: vars.X}", {"A": COMPUTED}, True),
        ("run: grep x y && echo A=1 >> $GITHUB_ENV", {"A": COMPUTED}, True),
        ("{run: echo A=1 >> $GITHUB_ENV, if: false}", {}, True),
        ("run: echo A=1 >> $GITHUB_OUTPUT", {}, True),
        ("run: jq -r . secrets.json >> $GITHUB_ENV", {}, False),
        ("run: echo '${{ secrets.ALL }}' >> $GITHUB_ENV", {}, False),
    ],
)
def test_github_env_reaches_later_steps(scratch, step, expected, complete):
    run = only_run(scratch, workflow(f"- {step}\n{LOAD}") | {"prod.env": "A=1\n"})
    assert (values(run), run.complete) == (expected, complete)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("'it''s'", "it's"),
        ("secrets['A']", DECLARED),
        ("vars.A || 'x'", DECLARED),
        ("steps.a.outputs.b", ""),
        ("inputs.target || 'prod'", "prod"),
        ("inputs.target", ""),
        ("null || 3", "3"),
        ("github.event_name == 'pull_request' && 'a' || 'b'", "b"),
        ("('a' != 'A' || !true) && 'a' || 'b'", "b"),
        ("vars.A && false", "false"),
        ("!vars.A", COMPUTED),
        ("true == 'true'", COMPUTED),
        ("1 < 2", COMPUTED),
        ("format('{0}-{1}', 'a', 2)", "a-2"),
        ("startsWith('Abc', 'a') && contains('abc', 'b')", "true"),
        ("fromJSON('true')", "true"),
        ("fromJSON('{')", COMPUTED),
        ("toJSON(secrets)", COMPUTED),
        ("runner.temp", "/github/temp"),
        ("'a' 'b'", COMPUTED),
        ("(" * 60, COMPUTED),
    ],
)
def test_an_expression_is_evaluated_as_far_as_it_is_known(scratch, expression, value):
    top = "on: {schedule: [], workflow_dispatch: {inputs: {target: {default: dev}}}}"
    run = only_run(scratch, workflow(f"{LOAD}\n  env:\n    A: ${{{{ {expression} }}}}", top=top))
    assert values(run) == {"A": value}
    assert not run.facts


def test_a_default_input_is_used_but_decides_no_branch(scratch):
    top = "on: {workflow_dispatch: {inputs: {mode: {default: a}, day: {required: true}}}}"
    text = """
        if [ "${{ inputs.mode }}" = b ]; then dbt b; fi
        dbt ${{ github.event.inputs.mode }} "${{ inputs.day || 'x' }}"
        """
    assert list(map(arguments, runs(scratch, script(text, top=top)))) == [["b"], ["a", COMPUTED]]


@pytest.mark.parametrize(
    ("top", "job", "production"),
    [
        ("on: [push, release]", "", True),
        ("on: workflow_dispatch", "", True),
        ("on: pull_request", "", False),
        ("on: issue_comment", "", False),
        ("on: [push, pull_request]", "", False),
        ("on: [push, pull_request]", "if: github.event_name != 'pull_request'", True),
        ("on: [push, pull_request]", "if: ${{ github.ref == 'refs/heads/main' }}", True),
        ("on: [push, pull_request]", "if: github.ref_name == 'main'", True),
        ("on: [push, pull_request]", "if: vars.ENABLED", False),
        ("on: push", "environment: dev", False),
        ("on: push", "environment: ci", False),
        ("on: {schedule: [{cron: '0 1 * * *'}]}", "environment: ci", True),
        ("on: {schedule: [{cron: '0 1 * * *'}]}", "environment: dev", False),
        ("on: push", "environment: {name: production}", True),
    ],
)
def test_triggers_and_names_decide_what_is_production(scratch, top, job, production):
    assert only_run(scratch, workflow(LOAD, job, top)).production is production


@pytest.mark.parametrize(
    ("name", "production"),
    [("ci.yml", False), ("load-test.yaml", False), ("run_test_results_workflow.yml", True)],
)
def test_a_development_word_in_the_file_name_counts(scratch, name, production):
    files = {f".github/workflows/{name}": workflow(LOAD)[WORKFLOW]}
    assert only_run(scratch, files).production is production


def test_a_step_or_a_needed_job_may_be_limited_to_some_events(scratch):
    text = """\
        on: [push, pull_request]
        jobs:
          gate: {if: github.event_name == 'push'}
          after: {needs: [gate], runs-on: ubuntu-latest, steps: [run: dbt after]}
          never: {if: false, steps: [run: dbt never]}
          both:
            steps:
              - {run: dbt push, if: github.event_name == 'push'}
              - {run: dbt review}
        """
    found = {arguments(run)[0]: run.production for run in runs(scratch, {WORKFLOW: text})}
    assert found == {"after": True, "push": True, "review": False}


@pytest.mark.parametrize(
    ("files", "complete"),
    [
        (workflow(LOAD, runner="[self-hosted, linux]"), False),
        (workflow(LOAD, runner="{group: data}"), False),
        (workflow(LOAD, runner="ubuntu-24.04-arm"), True),
        (workflow(LOAD, runner="windows-latest"), False),
        (workflow(LOAD, "container: acme/etl"), False),
        (workflow(LOAD, "env: ${{ fromJSON(vars.ALL) }}"), False),
        (workflow(f"- uses: hashicorp/vault-action@v3\n{LOAD}"), False),
        (workflow(f"{LOAD}\n- uses: hashicorp/vault-action@v3"), True),
        (workflow(f"- uses: actions/cache/restore@v4\n{LOAD}"), True),
        (workflow(f"- {{shell: python, run: 'print(1)'}}\n{LOAD}"), True),
        (workflow("- {uses: nick-fields/retry@v3, with: {command: python load.py}}"), True),
    ],
)
def test_a_run_is_complete_only_if_its_runner_and_earlier_steps_are_known(scratch, files, complete):
    assert only_run(scratch, files).complete is complete


def test_a_cloud_login_supplies_only_its_identity(scratch):
    run = only_run(scratch, workflow(f"- uses: aws-actions/configure-aws-credentials@v4\n{LOAD}"))
    assert (run.identities, run.complete) == (("aws",), True)
    assert "AWS_ACCESS_KEY_ID" in run.platform_variables


def test_the_nearest_working_directory_wins(scratch):
    steps = "- run: dbt a\n- {run: dbt b, working-directory: ./step/}"
    top = "on: push\ndefaults: {run: {working-directory: top}}"
    assert [run.directory for run in runs(scratch, workflow(steps, top=top))] == ["top", "step"]
    job = "defaults: {run: {working-directory: job}}"
    assert runs(scratch, workflow(steps, job, top))[0].directory == "job"


def test_a_checkout_may_lie_in_a_folder_or_be_of_another_repository(scratch):
    own = "- {uses: actions/checkout@v4, with: {path: code}}\n- run: cd code; python load.py"
    assert only_run(scratch, workflow(own)).directory == ""
    other = "- {uses: actions/checkout@v4, with: {repository: a/b}}\n- run: python gone.py"
    assert not runs(scratch, workflow(other))
    beside = other.replace("a/b", "a/b, path: b").replace("gone.py", "b/gone.py")
    assert not runs(scratch, workflow(beside))


def test_a_job_may_continue_on_error(scratch):
    assert only_run(scratch, workflow(LOAD, "continue-on-error: true")).may_fail


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        ("{a: [1, 2], b: [x, y], exclude: [{a: 2, b: x}]}", ["1x", "1y", "2y"]),
        ("{a: [1, 2], include: [{a: 1, b: x}, {a: 3, b: y}]}", ["1x", "2", "3y"]),
        ("{include: [{a: 1}, {a: 2, b: x}]}", ["1", "2x"]),
        ("""{a: "${{ fromJSON('[1, 2]') }}"}""", ["1", "2"]),
        ("{a: '${{ fromJSON(needs.x.outputs.y) }}'}", [COMPUTED]),
        ("${{ fromJSON(needs.x.outputs.y) }}", [COMPUTED]),
    ],
)
def test_each_combination_of_a_matrix_is_a_run(scratch, matrix, expected):
    files = script("dbt ${{ matrix.a }}${{ matrix.b }}", job=f"strategy:\n  matrix: {matrix}")
    assert [arguments(run)[0] for run in runs(scratch, files)] == expected


def test_a_matrix_value_may_be_a_table_and_may_name_the_environment(scratch):
    job = """
        environment: ${{ matrix.to.name }}
        strategy: {matrix: {to: [{name: dev}, {name: prod}]}}
        """
    assert [run.production for run in runs(scratch, workflow(LOAD, job))] == [False, True]


def test_a_matrix_past_the_limit_is_said(scratch):
    sides = ", ".join(f"d{number}: [1, 2, 3, 4]" for number in range(12))
    files = workflow(LOAD, f"strategy: {{matrix: {{{sides}}}}}")
    assert obstacles(scratch, files) == [Obstacle.TOO_LARGE]


def calling(call, job=""):
    top = "on: {workflow_call: {inputs: {name: {}, mode: {default: full}}, secrets: {A: {}}}}"
    job += "\nenv:\n  A: ${{ secrets.A }}\n  MODE: ${{ inputs.mode }}"
    called = script("python ${{ inputs.name }}.py", job=job, top=top)[WORKFLOW]
    caller = f"on: push\njobs:\n  call: {{uses: ./{CALLED}, with: {{name: load}}, {call}}}\n"
    return {CALLED: called, WORKFLOW: caller}


def test_a_reusable_workflow_gets_inputs_and_the_secrets_passed_down(scratch):
    run = only_run(scratch, calling("secrets: {a: '${{ secrets.OUTER }}'}"))
    assert (values(run), run.secret_names) == ({"A": DECLARED, "MODE": "full"}, {"A": "OUTER"})
    assert (run.name, run.origin.source.path) == (f"{WORKFLOW}:call", CALLED)


def test_a_secret_that_is_not_passed_down_sets_nothing(scratch):
    run = only_run(scratch, calling(""))
    assert "A" not in run.variables
    assert causes(run) == [Cause.SECRET_NOT_PASSED]


def test_an_environment_has_secrets_of_its_own(scratch):
    assert values(only_run(scratch, calling("", "environment: prod")))["A"] is DECLARED


def test_a_composite_action_runs_inside_its_job(scratch):
    action = """\
        inputs: {key: {}, mode: {default: full}}
        runs:
          using: composite
          steps:
            - {shell: bash, run: "echo SAVED=${{ inputs.mode }} >> $GITHUB_ENV"}
            - shell: bash
              run: python ${{ github.action_path }}/../../load.py
              env: {KEY: "${{ inputs.key }}"}
        """
    steps = "- {uses: ./ci/load, with: {key: '${{ secrets.K }}'}, env: {A: 1}}\n- run: dbt build"
    inner, later = runs(scratch, workflow(steps) | {"ci/load/action.yml": action})
    assert values(inner) == {"SAVED": "full", "KEY": DECLARED, "A": "1"}
    assert line_at(inner.origin).startswith("run: python")
    assert (values(later), later.complete) == ({"SAVED": "full"}, True)


@pytest.mark.parametrize(
    "action", ["runs: {using: node20}", "runs: {using: composite, steps: [uses: ./a]}", "{"]
)
def test_a_local_action_that_cannot_be_followed_makes_the_run_incomplete(scratch, action):
    files = workflow(f"- uses: ./a\n{LOAD}") | {"a/action.yaml": action}
    assert not only_run(scratch, files).complete


@pytest.mark.parametrize(
    ("files", "obstacle"),
    [
        ({WORKFLOW: "on: push\njobs: {a: {uses: ./gone.yml}}"}, Obstacle.MISSING_FILE),
        ({WORKFLOW: f"on: push\njobs: {{a: {{uses: ./{WORKFLOW}}}}}"}, Obstacle.TOO_LARGE),
        (workflow("- uses: ./gone"), Obstacle.MISSING_FILE),
    ],
)
def test_a_call_that_cannot_be_followed_is_said(scratch, files, obstacle):
    assert obstacles(scratch, files) == [obstacle]


def test_a_workflow_that_does_not_parse_is_said_only_if_it_may_start_a_program(scratch):
    assert obstacles(scratch, {WORKFLOW: "on: [\nrun: npm test"}) == []
    (detail,) = obstacles(scratch, {WORKFLOW: "on: [\nrun: python load.py"})
    assert isinstance(detail, UnreadableFile)


@pytest.mark.parametrize(
    "step",
    [
        "run: >\n    echo a\n    && python\n    load.py",
        'run: "echo \\"a\\"\\npython load.py"',
        "run: 'echo ''a''; python load.py'",
    ],
)
def test_a_command_is_located_in_every_style_of_scalar(scratch, step):
    assert text_at(only_run(scratch, workflow(f"- {step}")).origin).split() == ["python", "load.py"]


def test_line_ends_and_a_byte_order_mark_change_nothing(scratch):
    text = script("export A=1\npython load.py")[WORKFLOW].replace("\n", "\r\n")
    run = only_run(scratch, {WORKFLOW: text.encode("utf-8-sig")})
    assert (values(run), text_at(run.origin)) == ({"A": "1"}, "python load.py")


def test_the_workflows_of_a_subfolder_count_only_if_it_is_searched(scratch):
    files = {f"shop/{WORKFLOW}": workflow(LOAD)[WORKFLOW], "shop/load.py": ""}
    assert not runs(scratch, files)
    (run,) = deployments(scratch, files, ["shop"]).runs
    assert (run.script, run.directory) == ("shop/load.py", "shop")


def test_a_matrix_value_that_no_command_depends_on_adds_no_run(scratch):
    steps = """
        - uses: actions/setup-python@v5
          with: {python-version: "${{ matrix.python }}"}
        - run: dbt ${{ matrix.action }}
        """
    job = "strategy: {matrix: {python: [3.11, 3.12], action: [run, test]}}"
    assert [arguments(run) for run in runs(scratch, workflow(steps, job))] == [["run"], ["test"]]


@pytest.mark.parametrize(("event", "scheduled"), [("schedule", True), ("push", False)])
def test_a_run_knows_whether_it_is_scheduled(scratch, event, scheduled):
    assert only_run(scratch, workflow(LOAD, top=f"on: {event}")).scheduled is scheduled


def choices(*options):
    inputs = [f"c{index}: {{options: {listed}}}" for index, listed in enumerate(options)]
    return f"on: {{workflow_dispatch: {{inputs: {{{', '.join(inputs)}}}}}}}"


@pytest.mark.parametrize("other", ["[x, y]", str(list(range(40)))])
def test_each_option_that_starts_another_script_is_a_run(scratch, other):
    steps = """
        - if: inputs.c0 != 'all'
          run: python ${{ inputs.c0 }}.py --mode ${{ inputs.c1 }}
        """
    files = workflow(steps, top=choices("[load, all, other]", other)) | {"other.py": ""}
    assert [run.script for run in runs(scratch, files)] == ["load.py", "other.py"]


def test_an_option_that_names_production_is_a_run(scratch):
    files = script("dbt run -t ${{ inputs.c0 }}", top=choices("[dev, prod]"))
    assert [arguments(run)[-1] for run in runs(scratch, files)] == ["dev", "prod"]


@pytest.mark.parametrize(("name", "count"), [("called.yml", 1), ("daily.yml", 0), ("x.yml", 0)])
def test_a_workflow_may_be_called_by_the_repositorys_full_name(scratch, name, count):
    caller = f"on: push\njobs:\n  call:\n    uses: acme/etl/.github/workflows/{name}@main\n"
    called = script("python load.py", top="on: workflow_call")[WORKFLOW]
    files = {WORKFLOW: caller, ".github/workflows/called.yml": called}
    assert len(runs(scratch, files)) == count


def test_a_sparse_checkout_leaves_other_folders_out(scratch):
    steps = f"- uses: actions/checkout@v4\n  with: {{sparse-checkout: a/b}}\n{LOAD}"
    paths = ["a/x.py", "a/b/c/x.py", "a/d/x.py", ".dlt/config.toml"]
    run = only_run(scratch, workflow(steps) | dict.fromkeys(paths, ""))
    assert [run.gets_file(path) for path in paths] == [True, True, False, False]


@pytest.mark.parametrize(
    ("job", "step"),
    [
        ("container: {image: python, options: --env-file /etc/job.env}", ""),
        ("container: acme/python", ""),
        ("", "- uses: actions/checkout@v4\n  with: {repository: acme/settings, path: x}\n"),
    ],
)
def test_a_container_or_another_repository_may_bring_settings(scratch, job, step):
    assert not only_run(scratch, workflow(step + LOAD, job)).complete


def test_a_local_action_may_use_any_value_of_the_matrix(scratch):
    action = "runs: {using: composite, steps: [run: 'dbt ${{ matrix.action }}']}"
    files = workflow("- uses: ./load", "strategy: {matrix: {action: [run, test]}}")
    assert len(runs(scratch, files | {"load/action.yml": action})) == 2


WRITES = '- {id: s, run: \'echo "key=value" >> "$GITHUB_OUTPUT"\'}\n'


@pytest.mark.parametrize(
    ("before", "expression", "expected"),
    [
        (WRITES, "steps.S.outputs.KEY", "value"),
        (WRITES, "steps.s.outputs.other", ""),
        (WRITES, "steps.other.outputs.key || 'x'", "x"),
        (WRITES.replace("id: s", "id: s, if: vars.A"), "steps.s.outputs.key", COMPUTED),
        ("- {id: s, run: node outputs.js}\n", "steps.s.outputs.key", COMPUTED),
        ("- {id: s, run: python -c 'write()'}\n", "steps.s.outputs.key", COMPUTED),
        ("- {id: s, uses: actions/cache@v4}\n", "steps.s.outputs.cache-hit", COMPUTED),
        ("", "needs.first.outputs.key", COMPUTED),
        ("", "needs.first.outputs.lost", ""),
        ("", "needs.first.outputs.other", ""),
        ("", "needs.second.outputs.key", ""),
        ("", "github.event.inputs.key", ""),
        ("", "inputs.flag == true", "false"),
    ],
)
def test_an_output_that_does_not_exist_is_empty(scratch, before, expression, expected):
    step = f"- run: dbt build\n  env:\n    A: ${{{{ {expression} }}}}"
    files = workflow(before + step, job="needs: first")
    outputs = "{key: '${{ steps.s.outputs.a }}', lost: '${{ steps.gone.outputs.a }}'}"
    for name in ("first", "second"):
        files[WORKFLOW] += f"  {name}: {{outputs: {outputs}, steps: [{{id: s, run: date}}]}}\n"
    assert values(runs(scratch, files)[-1]) == {"A": expected}


@pytest.mark.parametrize(
    ("top", "job", "step", "expected"),
    [
        ("env: {A: '${{ env.B }}'}", "", "", ["env"]),
        ("", "env: {A: '${{ runner.temp }}'}", "", ["runner"]),
        ("", "if: secrets.A != ''", "", ["secrets"]),
        ("", "if: matrix.a", "", ["matrix"]),
        ("", "environment: ${{ env.A }}", "", ["env"]),
        ("", "", "if: ${{ secrets.A }}", ["secrets"]),
        ("", "environment: {name: a, url: '${{ steps.a.outputs.b }}'}", "if: env.A || true", []),
        ("env: {A: '${{ secrets.A }}'}", "container: {env: {A: '${{ secrets.A }}'}}", "", []),
    ],
)
def test_github_offers_only_some_contexts_in_each_place(scratch, top, job, step, expected):
    steps = f"- run: dbt build\n  {step}"
    files = workflow(steps, top=f"on: push\n{top}")
    files[WORKFLOW] += f"  other:\n    {job}\n    steps: []\n"
    assert [fact.names[0] for fact in only_run(scratch, files).facts] == expected


@pytest.mark.parametrize(
    "files",
    [
        workflow("- {uses: acme/dbt-action@v1, with: {dbt_command: dbt run}}"),
        workflow("- {uses: acme/ssh@v1, with: {script: cd /opt && python load.py}}"),
        {WORKFLOW: "on: push\njobs: {a: {uses: acme/ci/.github/workflows/dbt-run.yml@v1}}"},
    ],
)
def test_a_pipeline_that_another_repositorys_code_starts_is_said(scratch, files):
    assert obstacles(scratch, files) == [Obstacle.ELSEWHERE]


def test_a_checkout_clears_what_was_written_before_it(scratch):
    steps = "- run: echo 'a = 1' > .dlt/secrets.toml\n- uses: actions/checkout@v4\n- run: dbt build"
    assert not only_run(scratch, workflow(steps)).written_files


@pytest.mark.parametrize(
    ("path", "install", "is_restored"),
    [
        (".venv", "true", True),
        (".venv", "pip install -r requirements.txt", False),
        ("~/.cache/pip", "true", False),
    ],
)
def test_a_cache_may_bring_packages_that_the_job_does_not_install(
    scratch, path, install, is_restored
):
    steps = f"- {{uses: actions/cache@v4, with: {{path: {path}}}}}\n- run: {install}; dbt build"
    run = only_run(scratch, workflow(steps) | {"requirements.txt": "dbt-core"})
    assert bool(run.doubts.about(Unknown.PACKAGES)) is is_restored


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("echo day=1 >> $GITHUB_OUTPUT", COMPUTED),
        ("echo other=1 >> $GITHUB_OUTPUT", ""),
        ("echo other=1 >> $GITHUB_OUTPUT; ./more", COMPUTED),
        ("cat list >> $GITHUB_OUTPUT", COMPUTED),
    ],
)
def test_a_job_hands_on_only_what_its_step_writes(scratch, commands, expected):
    files = workflow(LOAD, job="needs: first\nenv: {DAY: '${{ needs.first.outputs.day }}'}")
    files[WORKFLOW] += "  first:\n    outputs: {day: '${{ steps.a.outputs.day }}'}\n"
    files[WORKFLOW] += f"    steps: [{{id: a, run: '{commands}'}}]\n"
    assert values(only_run(scratch, files)) == {"DAY": expected}


@pytest.mark.parametrize(("exports", "expected"), [("true", {"A": DECLARED}), ("false", {})])
def test_the_action_of_1password_exports_its_references(scratch, exports, expected):
    step = f"- uses: 1password/load-secrets-action@v2\n  with: {{export-env: {exports}}}\n"
    run = only_run(scratch, workflow(f"{step}  env: {{A: op://a/b/c, B: b}}\n{LOAD}"))
    assert values(run) == expected

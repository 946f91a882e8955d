"""The runs that `just` and `task` start."""

import pytest

from tests.deployments.finding import COMPUTED, arguments, only_run, runs, script, values

JUSTFILE = """\
    export A := "1"
    export B := `date`
    name := "load"

    all: other load

    load $TARGET="dev" *rest:
        @cd elsewhere
        -python {{ name }}.py {{TARGET}} {{rest}}

    other:
        #!/usr/bin/env python
        python("load.py")

    whole:
        #!/bin/bash
        export C=2
        python load.py
    """
TASKFILE = """\
    env: {A: top, B: top}
    tasks:
      default: {deps: [load], cmds: [{task: load}, {defer: {task: x}}]}
      load:
        dir: jobs
        env: {B: own}
        cmds: [{cmd: "python ../load.py {{.MODE}}", ignore_error: true}]
    """


@pytest.mark.parametrize(
    ("command", "expected"), [("just", ["dev"]), ("just load prod a b", ["prod", "a", "b"])]
)
def test_a_recipe_of_just_gets_its_arguments_and_exports(scratch, command, expected):
    run = only_run(scratch, script(command) | {"justfile": JUSTFILE})
    assert (arguments(run), run.may_fail, run.complete) == (expected, True, False)
    assert values(run) == {"A": "1", "B": COMPUTED, "TARGET": expected[0]}


def test_a_recipe_that_starts_with_a_shell_is_one_script(scratch):
    assert values(only_run(scratch, script("just whole") | {"justfile": JUSTFILE}))["C"] == "2"


def test_a_task_gets_its_folder_and_variables(scratch):
    files = script("A=job task") | {"Taskfile.yml": TASKFILE, "jobs/x.py": ""}
    run = only_run(scratch, files)
    assert (run.directory, arguments(run), run.may_fail) == ("jobs", [COMPUTED], True)
    assert (values(run), run.complete) == ({"A": "job", "B": "own"}, False)


@pytest.mark.parametrize("command", ["just -f other load", "task -t other.yml", "just absent"])
def test_another_file_or_an_unknown_recipe_gives_no_run(scratch, command):
    assert not runs(scratch, script(command) | {"justfile": JUSTFILE, "Taskfile.yml": TASKFILE})


def test_just_runs_each_named_recipe_between_its_dependencies(scratch):
    justfile = 'a: (dbt "first") && (dbt x)\n  dbt a\nb:\n  dbt b\ndbt word:\n  dbt {{word}}\n'
    found = runs(scratch, script("just --yes a b") | {"justfile": justfile})
    assert list(map(arguments, found)) == [["first"], ["a"], [COMPUTED], ["b"]]


@pytest.mark.parametrize("override", ["--set target prod", "target=prod"])
def test_the_command_line_of_just_beats_its_variables(scratch, override):
    justfile = 'target := "dev"\nbuild:\n  dbt build --target {{target}}\n'
    run = only_run(scratch, script(f"just {override} build") | {"justfile": justfile})
    assert arguments(run) == ["build", "--target", "prod"]

"""The images that Dockerfiles build, and the `docker` command."""

import pytest

from prodgate.deployments.facts import Cause, Obstacle
from prodgate.model import Unknown
from tests.deployments.finding import (
    DECLARED,
    arguments,
    causes,
    line_at,
    obstacles,
    only_run,
    runs,
    script,
    text_at,
    values,
    workflow,
)

CONFIG = ".dlt/config.toml"
START = "FROM python:3.12-slim\nWORKDIR /app\n"
DOCKERFILE = {"Dockerfile": f'{START}COPY . .\nCMD ["python", "load.py"]\n'}


def image(lines, **more):
    return {"Dockerfile": START + lines + "\n", CONFIG: "", **more}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ('CMD ["python", "load.py", "a"]', ["a"]),
        ("CMD python load.py \\\n  # Why.\n  a", ["a"]),
        ('ENTRYPOINT ["python", "load.py"]\nCMD ["a"]', ["a"]),
        ('CMD ["a"]\nENTRYPOINT python load.py', []),
        ('COPY start.sh /usr/local/bin/\nENTRYPOINT ["start.sh"]\nCMD ["load.py", "a"]', ["a"]),
        ('cmd ["python", "gone.py"]\nENV A=a\nCMD ["sh", "-c", "python load.py $A"]', ["a"]),
        ('RUN python load.py build\nCMD ["python", "/app/load.py"]', []),
    ],
)
def test_a_dockerfile_by_itself_is_an_incomplete_run(scratch, lines, expected):
    files = image(f"COPY . .\n{lines}") | {"start.sh": '#!/bin/sh\nexec python "$@"\n'}
    run = only_run(scratch, files)
    assert (run.script, arguments(run), run.directory) == ("load.py", expected, "")
    assert (run.name, run.production, run.fallback, run.complete) == (
        "Dockerfile",
        True,
        True,
        False,
    )


def test_env_lasts_and_arg_does_not(scratch):
    text = """\
        ARG TOP=1
        FROM python:3
        ARG TOP
        ARG OWN=2 GIVEN
        ENV A=$TOP B="x ${OWN}" \\
            C='$TOP' D=${GIVEN} E=${UNSET:-e}
        ENV OLD two words
        COPY . .
        CMD python load.py
        """
    run = only_run(scratch, {"Dockerfile": text})
    assert values(run) == {
        "A": "1",
        "B": "x 2",
        "C": "$TOP",
        "D": DECLARED,
        "E": "e",
        "OLD": "two words",
    }
    assert text_at(run.variables["C"].origin.of_name) == "C"
    assert line_at(run.origin) == "CMD python load.py"


@pytest.mark.parametrize(
    ("copies", "ignored", "has_settings"),
    [
        ("COPY . .", "", True),
        ("COPY . .", ".dlt", False),
        ("COPY . .", "./.dlt/", False),
        ("COPY . .", "# .dlt\nconfig.toml\n*.toml", True),
        ("COPY . .", "**/*.toml", False),
        ("COPY . .", "*\n!load.py\n!.dlt/config.toml", True),
        ("COPY . .", "!.dlt/config.toml\n.dlt", False),
        ("COPY *.py ./", "", False),
        ("COPY load.py .dlt ./", "", False),
        ('COPY --chown=a load.py .\nCOPY [".dlt", "/app/.dlt"]', "", True),
        ("COPY load.py .\nCOPY .dlt/config.toml .dlt/", "", True),
    ],
)
def test_an_image_has_only_what_is_copied_to_its_place(scratch, copies, ignored, has_settings):
    run = only_run(scratch, image(f"{copies}\nCMD python load.py") | {".dockerignore": ignored})
    assert (run.script, run.directory) == ("load.py", "")
    assert run.gets_file(CONFIG) is has_settings


def test_an_image_may_join_several_folders(scratch):
    lines = "COPY src .\nCOPY .dlt .dlt\nCOPY ci/a.yml /root/.dbt/profiles.yml\nCMD python job.py"
    run = only_run(scratch, image(lines) | {"src/job.py": "", "ci/a.yml": "a: 1"})
    assert (run.script, run.directory, run.gets_file(CONFIG)) == ("src/job.py", "", True)
    assert run.written_files["~/.dbt/profiles.yml"].source.path == "ci/a.yml"


def test_a_script_that_the_image_lacks_is_missing(scratch):
    files = image("COPY . .\nCMD python load.py") | {".dockerignore": "*.py"}
    assert only_run(scratch, files).missing_script == "load.py"


def test_stages_hand_down_files_and_packages(scratch):
    text = """\
        FROM python:3 AS base
        ENV A=1
        FROM base AS build
        ENV B=2
        WORKDIR /src
        RUN --mount=type=bind,source=requirements.txt,target=r.txt pip install -r r.txt
        COPY . .
        RUN echo 'a = 1' > .dlt/secrets.toml
        FROM base
        COPY --from=ghcr.io/astral-sh/uv:latest /uv /bin/
        WORKDIR /app
        COPY --from=build /src/load.py .
        COPY --from=build /src/.dlt .dlt
        CMD ["python", "load.py"]
        """
    run = only_run(scratch, {"Dockerfile": text, "requirements.txt": "", CONFIG: ""})
    assert (run.script, values(run), run.gets_file(CONFIG)) == ("load.py", {"A": "1"}, True)
    assert [install.files for install in run.installs] == [["requirements.txt"]]
    assert list(run.written_files) == [".dlt/secrets.toml"]


def test_the_context_is_the_folder_that_has_what_is_copied(scratch):
    files = {"docker/Dockerfile.dev": DOCKERFILE["Dockerfile"]}
    run = only_run(scratch, files)
    assert (run.script, run.production) == ("load.py", False)


@pytest.mark.parametrize("copy", ["COPY jobs/ .", "COPY jobs /app", 'COPY ["jobs", "/app/"]'])
def test_what_is_copied_decides_the_context_before_what_is_started(scratch, copy):
    text = f'{START}{copy}\nRUN chmod +x start.sh\nCMD ["./start.sh"]\n'
    files = {"jobs/Dockerfile": text, "jobs/start.sh": "python sync.py\n", "jobs/sync.py": ""}
    assert only_run(scratch, files).script == "jobs/sync.py"


def test_the_image_of_a_tool_starts_that_tool(scratch):
    text = 'FROM ghcr.io/dbt-labs/dbt-postgres:1.9\nWORKDIR /a\nCOPY . .\nCMD ["build"]\n'
    run = only_run(scratch, {"Dockerfile": text})
    assert (run.program, arguments(run)) == ("dbt", ["build"])
    assert run.doubts.about(Unknown.PACKAGES)


def test_docker_run_passes_only_the_variables_that_it_names(scratch):
    text = """
        docker build -t acme/job:1 --build-arg X=1 .
        docker tag acme/job:1 other
        echo 'C="3"' > job.env
        docker run --rm -e A -e ABSENT --env B=2 --env-file job.env other
        """
    run = only_run(scratch, script(text, job="env: {A: 1, HIDDEN: 1}") | DOCKERFILE)
    assert (values(run), run.complete) == ({"A": "1", "B": "2", "C": '"3"'}, True)
    assert (run.name.endswith(":load"), run.production, run.fallback) == (True, True, False)
    assert line_at(run.origin).startswith("docker run")


@pytest.mark.parametrize(
    "commands",
    [
        "docker build -t job . && docker run job",
        "docker build -t job . && docker run --entrypoint python -w /app job load.py",
        "docker build -t job /tmp; docker run registry.example.com/job python load.py",
    ],
)
def test_a_job_runs_the_image_of_the_repository(scratch, commands):
    assert only_run(scratch, script(commands) | DOCKERFILE).script == "load.py"


@pytest.mark.parametrize(
    "commands",
    [
        "docker buildx build -f Dockerfile -t job .\ndocker run job",
        "docker run -v $PWD:/w -w /w python:3 python load.py",
        "docker run --mount type=bind,src=.,dst=/w -w /w python:3 python load.py",
    ],
)
def test_a_file_that_the_job_writes_reaches_the_container(scratch, commands):
    text = f"echo '${{{{ secrets.ALL }}}}' > .dlt/secrets.toml\n{commands}"
    run = runs(scratch, script(text) | DOCKERFILE)[0]
    assert (list(run.written_files), run.complete) == ([".dlt/secrets.toml"], True)


def test_the_build_action_builds_an_image(scratch):
    steps = """
        - uses: docker/build-push-action@v6
          with: {file: Dockerfile, tags: "job:1,job:2", build-args: A=1}
        - run: docker run job:2
        """
    files = workflow(steps) | image("ARG A\nENV B=$A\nCOPY . .\nCMD python load.py")
    assert values(only_run(scratch, files)) == {"B": "1"}


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        ("RUN <<END\nENV A=1\nEND", ""),
        ("ARG TARGETOS\nCOPY $TARGETOS /x", ""),
        ("", "--env-file absent.env"),
        ("", "-e ${{ vars.MORE }}"),
    ],
)
def test_what_is_out_of_sight_makes_a_container_incomplete(scratch, lines, options):
    files = image(f"COPY . .\n{lines}\nCMD python load.py")
    run = only_run(scratch, script(f"docker build -t job .; docker run {options} job") | files)
    assert (values(run), run.complete) == ({}, False)


INSTALL = "RUN pip install -r requirements.txt"
TYPO = "RUN pip install -r requirement.txt"


@pytest.mark.parametrize(
    ("lines", "more", "expected"),
    [
        (f"COPY requirements.txt .\n{TYPO}", {}, [TYPO]),
        (f"COPY . .\n{TYPO}", {}, [TYPO]),
        (INSTALL, {}, [INSTALL]),
        (f"COPY requirements.txt .\n{INSTALL}", {".dockerignore": "*.txt"}, [INSTALL]),
        (f"{INSTALL}\n{START}COPY --from=0 /usr/local /usr/local", {}, [INSTALL]),
        (f"{INSTALL}\n{START}", {}, []),
        (f"COPY requirements.txt .\n{INSTALL}", {}, []),
        (f"COPY . .\n{TYPO}", {"pyproject.toml": ""}, []),
        (f"COPY requirement.txt .\n{TYPO}", {}, []),
        (f"COPY requirement*.txt ./\n{TYPO}", {}, []),
        (f"COPY --from=lists /out .\n{INSTALL}", {}, []),
        (f"RUN uv export -o requirements.txt\n{INSTALL}", {}, []),
        (f"ONBUILD COPY . .\nFROM 0\n{INSTALL}", {}, []),
        (f"{INSTALL} || true", {}, []),
        ("COPY requirements.txt /tmp\nRUN pip install -r /tmp/requirements.txt", {}, []),
        ("RUN --mount=source=requirements.txt,target=a.txt pip install -r a.txt", {}, []),
    ],
)
def test_a_list_of_packages_that_the_build_lacks_is_reported(scratch, lines, more, expected):
    files = image(f"{lines}\nCOPY . .\nCMD python load.py") | {"requirements.txt": ""} | more
    found = runs(scratch, files)
    assert [line_at(run.origin) for run in found if run.missing_script] == expected
    assert found[-1].script == "load.py"


@pytest.mark.parametrize(
    ("lines", "is_found"),
    [
        ("COPY p.yml /root/.dbt/", True),
        ("COPY p.yml /home/etl/.dbt/", False),
        ("COPY p.yml $HOME/.dbt/", False),
        ("RUN useradd -m etl\nUSER etl\nCOPY p.yml /home/etl/.dbt/", True),
        ("RUN useradd -m etl\nUSER etl:etl\nCOPY p.yml /root/.dbt/", False),
        ("RUN useradd -u 1001 -d /srv/etl etl\nUSER 1001\nCOPY p.yml /srv/etl/.dbt/", True),
        ("RUN useradd etl\nUSER etl\nUSER root\nCOPY p.yml /root/.dbt/", True),
        ("USER unknown\nCOPY p.yml /home/other/.dbt/", True),
        ("USER 1000\nCOPY p.yml /root/.dbt/", False),
        ('RUN adduser --gecos "" etl\nUSER etl\nCOPY p.yml /home/other/.dbt/', False),
        ("ENV HOME=/srv\nCOPY p.yml /root/.dbt/", False),
        ("RUN mkdir ~/.dbt\nCOPY p.yml /root/.dbt", True),
        ("COPY p.yml /root/.dbt", False),
    ],
)
def test_settings_count_only_in_the_home_folder_of_the_user(scratch, lines, is_found):
    run = only_run(scratch, image(f'{lines}\nCMD ["dbt", "build"]') | {"p.yml": ""})
    assert ("~/.dbt/p.yml" in run.written_files) is is_found


@pytest.mark.parametrize(("option", "expected"), [("", ""), ("--build-arg A=a", "a")])
def test_an_argument_that_a_job_does_not_give_is_empty(scratch, option, expected):
    files = image('ARG A\nENV B=$A\nCMD ["dbt", "build"]')
    run = only_run(scratch, files | script(f"docker build {option} -t job .\ndocker run job"))
    assert values(run) == {"B": expected}


def test_shell_says_what_reads_a_command(scratch):
    run = only_run(scratch, image('SHELL ["env", "A=a", "bash", "-c"]\nCMD dbt $A'))
    assert arguments(run) == ["a"]


@pytest.mark.parametrize(
    ("text", "build"),
    [
        (f"{START}COPY --exclude=*.toml . .", ""),
        (f"{START}ONBUILD COPY . .", ""),
        (f"# escape=`\n{START}", ""),
        (START, "--target gone$(date)"),
        (START, "--build-context=a=b"),
    ],
)
def test_an_unknown_form_of_build_is_a_doubt(scratch, text, build):
    files = {"Dockerfile": f'{text}\nCMD ["dbt", "build"]\n'}
    run = only_run(scratch, files | script(f"docker build {build} -t job .\ndocker run job"))
    assert run.doubts.about(Unknown.COMMAND).origin.source


def test_a_list_in_single_quotes_is_said(scratch):
    assert obstacles(scratch, image("CMD ['python', 'load.py']")) == [Obstacle.NOT_JSON]


@pytest.mark.parametrize(
    ("command", "expected"), [('["./start.sh"]', [Cause.NO_SHEBANG]), ("./start.sh", [])]
)
def test_only_a_shell_starts_a_script_without_a_first_line(scratch, command, expected):
    files = image(f"COPY . .\nCMD {command}") | {"start.sh": "python load.py\n"}
    assert causes(only_run(scratch, files)) == expected


def test_a_job_that_only_pushes_an_image_says_which_dockerfile_it_has(scratch):
    step = "- uses: docker/build-push-action@v6\n  with: {file: b/Dockerfile, tags: acme/etl}"
    files = {f"{name}/Dockerfile": f"{START}COPY . .\nENV FROM={name}\n" for name in "ab"}
    files["compose.yaml"] = "services: {job: {image: acme/etl, command: python load.py}}"
    assert values(only_run(scratch, files | workflow(step))) == {"FROM": "b"}


def test_a_build_may_get_a_secret_as_a_variable(scratch):
    lines = 'RUN --mount=type=secret,id=a,env=A echo "$A" > profiles.yml\nCMD ["dbt", "build"]'
    assert only_run(scratch, image(lines)).facts == []


def test_an_image_may_have_the_script_of_a_submodule(scratch):
    files = image("COPY . .\nCMD python lib/x.py") | {".gitmodules": "[submodule]\npath = lib\n"}
    assert obstacles(scratch, files) == [Obstacle.OUTSIDE_CHECKOUT]
    assert runs(scratch, files) == []

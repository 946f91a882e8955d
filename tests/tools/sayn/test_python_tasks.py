import pytest

GROUP = "groups: {jobs: {type: python, module: jobs}}"
WITHOUT_CRM = "{warehouse: main, shop: second}"


def jobs(sayn, code, path="python/jobs.py"):
    return sayn.write(
        {"python/__init__.py": "", path: f"from sayn import PythonTask, task\n{code}\n"}
    )


@pytest.mark.parametrize(
    ("code", "selector", "is_known"),
    [
        ("@task\ndef fetch(): pass", "fetch group:jobs", True),
        ("@task(tags=['daily'])\ndef fetch(): pass", "tag:daily", True),
        ("@task(tags='daily')\ndef fetch(): pass", "tag:weekly", False),
        ("def fetch(): pass", "fetch", False),
        ("@task\ndef orders(): pass", "orders", True),
        ("TAGS = ['daily']\n@task(tags=TAGS)\ndef fetch(): pass", "tag:daily", True),
        ("def fetch(): pass\nfetch = task(fetch)", "fetch", True),
        ("from .more import fetch", "fetch", True),
    ],
)
def test_a_selector_is_an_error_only_if_no_function_can_match_it(sayn, code, selector, is_known):
    jobs(sayn, "@task\ndef fetch(): pass", "python/more.py")
    jobs(sayn, code).project(GROUP).profile(f"default_run: -t {selector}")
    assert sayn.found() == ([] if is_known else ["error unresolved-binding settings.yaml:4"])


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("python/jobs/__init__.py", "", []),
        ("python/job.py", "", ["error unresolved-binding project.yaml:4"]),
        ("python/jobs.py", "def connections[", ["warning not-checked project.yaml:4"]),
    ],
)
def test_a_group_needs_its_module(sayn, path, code, expected):
    assert jobs(sayn, code, path).project(GROUP).found() == expected


@pytest.mark.parametrize(
    ("path", "code", "is_fault"),
    [
        ("python/jobs.py", "def run(self): self.connections['crm']", False),
        ("python/jobs.py", "def run(self): self.connections['CRM']", True),
        ("python/jobs.py", "def run(self): self.connections['mine'] = 1", False),
        ("python/jobs.py", "def run(self, name): self.connections[name]", False),
        ("tools/other.py", "def run(db): db.connections['default']", False),
    ],
)
def test_a_connection_that_python_asks_for_must_be_required(sayn, path, code, is_fault):
    assert jobs(sayn, code, path).found() == [f"error unresolved-binding {path}:2"] * is_fault


@pytest.mark.parametrize(
    ("code", "level"),
    [
        ("@task\ndef fetch(crm): pass", "error"),
        ("@task\ndef fetch(context): context.connections['crm']", "error"),
        ("class Load(PythonTask):\n    def run(self): self.connections['crm']", "error"),
        (
            "class Load(PythonTask): pass\nclass Unused(PythonTask):\n    def run(self): self.connections['crm']",
            "warning",
        ),
        ("@task\ndef fetch(warehouse): pass", "warning"),
    ],
)
def test_outside_production_a_credential_is_needed_only_if_a_task_asks_for_it(sayn, code, level):
    jobs(sayn, code).project(GROUP).task("{type: python, class: jobs.Load}").profile(
        name="dev", supplied=WITHOUT_CRM
    )
    assert sayn.found("--profile", "dev") == [f"{level} unresolved-binding project.yaml:1"]

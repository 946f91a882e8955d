import pytest

from tests.tools.sayn.projects import (
    CLEAN,
    project_file,
    settings_file,
    task_file,
)

GROUP = "groups: {jobs: {type: python, module: jobs}}"
WITHOUT_CRM = "{warehouse: main, shop: second}"


def python_files(code, path="python/jobs.py"):
    return {"python/__init__.py": "", path: f"from sayn import PythonTask, task\n{code}\n"}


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
def test_a_selector_is_an_error_only_if_no_function_can_match_it(scratch, code, selector, is_known):
    scratch.write(
        CLEAN
        | python_files("@task\ndef fetch(): pass", "python/more.py")
        | python_files(code)
        | project_file(GROUP)
        | settings_file(f"default_run: -t {selector}")
    )
    scratch.expect([] if is_known else ["error unresolved-binding: # setting"])


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("python/jobs/__init__.py", "", []),
        ("python/job.py", "", ["error unresolved-binding: # addition"]),
        ("python/jobs.py", "def connections[", ["error not-checked: # addition"]),
    ],
)
def test_a_group_needs_its_module(scratch, path, code, expected):
    scratch.write(CLEAN | python_files(code, path) | project_file(GROUP))
    scratch.expect(expected)


@pytest.mark.parametrize(
    ("statement", "levels"),
    [
        ("context.connections['crm']", []),
        ("context.connections['CRM']", ["error"]),
        ("connect(context, 'CRM')", ["error"]),
        ("if late(): context.connections['CRM']", ["warning"]),
        ("if 'CRM' in context.connections: context.connections['CRM']", []),
        ("context.connections['mine'] = 1; context.connections['mine']", []),
        ("context.connections[pick()]", []),
        ("client().connections['default']", []),
        ("def unused(): context.connections['CRM']", []),
    ],
)
def test_a_connection_that_python_asks_for_must_be_required(scratch, statement, levels):
    helper = "def connect(task, name): return task.connections[name]"
    code = f"{helper}\n@task\ndef fetch(context):\n    {statement}"
    scratch.write(CLEAN | python_files(code) | project_file(GROUP))
    scratch.expect([f"{level} unresolved-binding: python/jobs.py" for level in levels])


@pytest.mark.parametrize(
    ("code", "level"),
    [
        ("class Load: ...\n@task\ndef fetch(crm): pass", "error"),
        ("class Load: ...\n@task\ndef fetch(context): context.connections['crm']", "error"),
        ("class Load(PythonTask):\n    def run(self): self.connections['crm']", "error"),
        (
            (
                "class Load(PythonTask): pass\nclass Unused(PythonTask):\n"
                "    def run(self): self.connections['crm']"
            ),
            "warning",
        ),
        ("class Load: ...\n@task\ndef fetch(warehouse): pass", "warning"),
    ],
)
def test_outside_production_a_credential_is_needed_only_if_a_task_asks_for_it(scratch, code, level):
    scratch.write(
        CLEAN
        | python_files(code)
        | project_file(GROUP)
        | task_file("{type: python, class: jobs.Load}")
        | settings_file(name="dev", supplied=WITHOUT_CRM)
    )
    scratch.expect([f"{level} unresolved-binding: required_credentials"], "--profile", "dev")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (python_files("class Load(PythonTask): ..."), []),
        (python_files("from .base import Load"), []),
        (python_files("from .base import *"), []),
        (python_files("class Loader(PythonTask): ..."), ["error unresolved-binding: jobs.Load"]),
        (python_files("class Load: ...", "python/job.py"), ["error unresolved-binding: jobs.Load"]),
        ({"python/jobs.py": "class Load: ..."}, ["error unresolved-binding: jobs.Load"]),
        (python_files("<<<<<<< HEAD"), ["error not-checked: jobs.Load"]),
    ],
)
def test_a_task_needs_its_class(scratch, files, expected):
    scratch.write(CLEAN | files | task_file("{type: python, class: jobs.Load}")).expect(expected)


@pytest.mark.parametrize(
    ("base", "statement", "expected"),
    [
        ("PythonTask", "self.parameters['region']", []),
        ("PythonTask", "self.parameters['own']", []),
        ("PythonTask", "self.parameters['regoin']", ["error unresolved-variable: regoin"]),
        ("PythonTask", "self.parameters['extra'] if 'extra' in self.parameters else 0", []),
        ("PythonTask", "client.parameters['extra']", []),
        ("PythonTask", "self.client.parameters['extra']", []),
        ("Helper", "self.parameters['extra']", []),
    ],
)
def test_a_parameter_that_a_task_reads_must_be_defined(scratch, base, statement, expected):
    code = f"class Load({base}):\n    def run(self):\n        {statement}"
    task = "{type: python, class: jobs.Load, parameters: {own: 1}}"
    scratch.write(CLEAN | python_files(code) | task_file(task)).expect(expected)

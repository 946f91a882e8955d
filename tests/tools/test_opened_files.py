import pytest

from tests.tools.dlt.samples import loading
from tests.tools.dlt.test_runs import workflow
from tests.tools.sayn.test_python_tasks import GROUP, python_files

ABSENT = "error unresolved-binding: data.json"


def job(scratch, code, *earlier):
    files = loading("'weaviate'", above=code)
    return scratch.write(files | workflow(*earlier, "python load.py"))


@pytest.mark.parametrize(
    "code",
    [
        "open('data.json')",
        "import json\nprint('start')\njson.load(open('data.json', mode='rb'))",
        "from pathlib import Path\nPath('data.json').read_text()",
        "from pathlib import Path\nopen(Path(__file__).parent / 'data.json')",
        "def read(name):\n    return open(name)  # data.json\nread('data.json')",
    ],
)
def test_a_file_that_is_certainly_opened_must_be_there(scratch, code):
    job(scratch, code).expect([ABSENT])
    scratch.write({"data.json": "{}"}).expect([])
    scratch.write({".gitignore": "*.json"}).stage()
    (finding,) = scratch.expect([ABSENT])
    assert "git ignores" in finding["message"]


@pytest.mark.parametrize(
    "code",
    [
        "open('data.json', 'w')\nopen('data.json')",
        "import os\nif os.path.exists('data.json'):\n    open('data.json')",
        "try:\n    open('data.json')\nexcept OSError:\n    pass",
        "def unused():\n    open('data.json')",
        "import shutil\nshutil.unpack_archive('all.zip')\nopen('data.json')",
        "from pathlib import Path\nPath('data.json').write_text('')\nopen('data.json')",
        "import os\nos.chdir('elsewhere')\nopen('data.json')",
        "open('/etc/hostname')",
        "import os\nos.system('touch data.json')\nopen('data.json')",
        "dlt.pipeline('a', destination='postgres', dev_mode=False)\nopen(input())",
    ],
)
def test_a_file_that_may_be_made_or_not_opened_is_no_fault(scratch, code):
    assert job(scratch, code).findings("--select", "unresolved-binding") == []


@pytest.mark.parametrize("step", ["echo '{}' > data.json", "python fetch.py", "./unknown-program"])
def test_an_earlier_step_may_make_the_file(scratch, step):
    job(scratch, "open('data.json')", step).write({"fetch.py": "", "unknown-program": b"\0"})
    assert scratch.findings("--select", "unresolved-binding") == []


def test_a_tool_that_imports_a_module_needs_the_files_that_this_opens(scratch):
    files = {"project.yaml": f"required_credentials: [shop]\n{GROUP}"}
    files |= workflow(
        "pip install sayn", "sayn run", env={"SAYN_CREDENTIAL_shop": "${{ secrets.SHOP }}"}
    )
    task = "@task()\ndef fetch(context): "
    scratch.write(files | python_files(f"KEY = open('data.json')\n{task}pass"))
    scratch.expect([ABSENT])
    scratch.write(python_files(f"{task}open('data.json')"))
    scratch.expect([])

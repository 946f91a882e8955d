import pytest

from tests.analysis.python.programs import MAIN, UNKNOWN, follow, used

GUARD = "if __name__ == '__main__':\n  "
PROBE = "from probe import use\n"
LIBRARY = {"app/jobs.py": f"{PROBE}use('top')\ndef load(): use('load')\n{GUARD}use('guard')"}


def test_a_run_follows_the_top_level_of_what_it_imports_but_not_its_guard():
    assert used(f"import jobs\n{GUARD}use('main')", LIBRARY) == ["top", "main"]


def test_a_console_script_calls_its_function_and_passes_the_guard_by():
    program, values = follow("", LIBRARY)
    program.start("app/jobs.py", "load")
    assert values == ["top", "load"]


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("import conf.values\na = conf.values.A", {"conf/values.py": "A = 1"}),
        ("import conf.inner.values as v\na = v.A", {"src/conf/inner/values.py": "A = 1"}),
        ("from conf import values\na = values.A", {"conf/values.py": "A = 1"}),
        ("import conf\na = conf.values.A", {"conf/__init__.py": "", "conf/values.py": "A = 1"}),
        ("from .values import A as a", {"app/values.py": "A = 1"}),
        ("from values import *", {"values.py": "from typing import *\na = 1"}),
        ("import values\nvalues.A = 1\na = values.A", {"values.py": "A = 0"}),
        ("import importlib\na = importlib.import_module('values').A", {"values.py": "A = 1"}),
        ("sys.path.append('lib')\nfrom values import a", {"lib/values.py": "a = 1"}),
        (
            "from pathlib import Path\n"
            "sys.path.insert(0, str(Path(__file__).resolve().parents[1] / 'lib'))\n"
            "from values import a",
            {"lib/values.py": "a = 1"},
        ),
        (
            "here = os.path.dirname(os.path.abspath(__file__))\n"
            "sys.path.append(os.path.join(here, '..', 'lib'))\n"
            "from values import a",
            {"lib/values.py": "a = 1"},
        ),
    ],
)
def test_imports_are_followed(code, files):
    assert used(f"{code}\nuse(a)", files) == [1]


def test_a_module_that_does_not_parse_gives_unknown_values():
    assert used("from broken import a\nfrom . import b\nuse([a, b])", {"broken.py": "def (:"}) == [
        [UNKNOWN, UNKNOWN]
    ]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def load(): use(1)", []),
        ("from lib import flow\n@flow\ndef load(): use(1)", []),
        ("from lib import App\napp = App()\n@app.route('/')\ndef load(): use(1)", [1]),
        ("class Job:\n  def load(self): use(1)\nJob()", []),
        ("class Job:\n  def load(self): use(1)\nunknown(Job()).load()", [1]),
        ("from lib import Thread\nclass Job(Thread):\n  def run(self): use(1)\nJob().start()", [1]),
        ("from lib import wrap\nclass Job:\n  def load(self): use(1)\nwrap(Job()).load()", [1]),
        ("import fire\ndef load(): use(1)\nfire.Fire()", [1]),
        ("if False: use(1)\nsys.exit()\nuse(2)", []),
        ("raise SystemExit(0)\nuse(1)", []),
    ],
)
def test_a_run_reaches_only_what_its_entry_point_leads_to(code, expected):
    assert used(code) == expected


def test_a_module_that_is_searched_by_name_may_have_any_function_called():
    assert used("import jobs\ngetattr(jobs, unknown())()", LIBRARY) == ["top", "load"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def load(target='a', other=None): use([target, other])", [["a", UNKNOWN]]),
        (f"def demo(): use(1)\n{GUARD}pass", []),
        (f"def lambda_handler(event): use(1)\n{GUARD}pass", [1]),
        (f"@task\ndef load(): use(1)\n{GUARD}pass", [1]),
        (f"def a(): b()\ndef b(): a(); use(1)\n{GUARD}pass", []),
        ("def make(target): use(target)\ndef load(): make('a')", ["a"]),
        ("try:\n  if '__main__' == __name__ and due(): use(1)\nfinally: pass", [1]),
        ("def outer():\n  def inner(): use(1)", []),
        ("class Job:\n  def _go(self, x): use(x)\n  def run(self): self._go(1)", [1]),
        ("class Job(Model):\n  def go(self): use(self.to)\nJob(to='a')\nJob(to='b')", ["a", "b"]),
        ("class Job:\n  def __init__(self): self.to = 'a'\n  def go(self): use(self.to)", ["a"]),
        ("class Job:\n  to = 'a'\n  @classmethod\n  def go(cls): use(cls.to)", ["a"]),
    ],
)
def test_a_whole_project_also_has_the_functions_that_may_be_called_out_of_sight(code, expected):
    assert used(code, whole=True) == expected


def test_each_script_of_a_project_sees_only_the_variables_that_it_or_its_imports_set():
    read = f"import os\n{PROBE}use([__name__, os.getenv('MODE')])"
    files = {
        "setup_env.py": "import os\nos.environ['MODE'] = 'set'",
        "a.py": f"import setup_env\n{read}",
        "b.py": read,
        "c.py": f"import setup_env\n{read}",
    }
    assert used("", files, variables={}, whole=True) == [["a", "set"], ["b", None], ["c", "set"]]


def test_a_scheduled_function_sees_the_variables_of_the_script_that_imports_it():
    files = {"app/assets.py": f"import os\n{PROBE}@asset\ndef load(): use(os.getenv('MODE'))"}
    code = "import assets\nos.environ['MODE'] = 'set'"
    assert used(code, files, variables={}, whole=True) == ["set"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            "import pandas.io\nfrom google.cloud import storage",
            {"pandas.io", "google.cloud.storage"},
        ),
        ("from pandas import *\nimport json, jobs", {"pandas"}),
        ("def load():\n  import pandas\nload()", {"pandas"}),
        ("def load():\n  import pandas", set()),
        ("try: import pandas\nexcept (OSError, ImportError): import polars", set()),
        ("try: import pandas\nexcept ImportError: sys.exit('install it')", {"pandas"}),
        ("try: import pandas\nexcept KeyError: pass", {"pandas"}),
        ("with suppress(ImportError): import pandas", set()),
        ("from typing import TYPE_CHECKING\nif TYPE_CHECKING: import pandas", set()),
        ("if unknown(): import pandas", set()),
    ],
)
def test_only_packages_that_are_certainly_imported_are_listed(code, expected):
    program, _ = follow(code, {"jobs.py": ""})
    assert {
        name for name in program.interpreter.importer.packages if "probe" not in name
    } == expected


def test_a_module_that_is_named_after_a_library_imports_the_library():
    program, _ = follow("from sources import stripe", {"sources/stripe.py": "import stripe"})
    assert "stripe" in program.interpreter.importer.packages
    assert [module.path for module in program.modules] == [MAIN, "sources/stripe.py"]


def test_a_module_that_its_package_imports_is_still_started_as_a_script():
    files = {"app/__init__.py": "from . import main"}
    code = "use(1)\nif __name__ == '__main__': use(2)"
    assert used(code, files, as_module=True) == [1, 1, 2]


@pytest.mark.parametrize(
    "code",
    [
        "w = ['a', *more(), 'b']",
        "w = ['a'] + more() + ['b']",
        "w = ['a']\nw.extend(more())\nw.append('b')",
    ],
)
def test_unknown_items_keep_their_place_in_a_list(code):
    assert used(f"{code}\nfor word in w: use(word)")[:3] == ["a", UNKNOWN, "b"]

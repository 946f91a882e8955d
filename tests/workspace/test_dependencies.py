import json

import pytest

from prodgate.model import Doubt, Doubts, Install, Node, Origin, Run, Selection, Unknown
from prodgate.model.packages import PackageNeed
from prodgate.workspace import dependency_format, packages
from prodgate.workspace.dependencies import ToolPackage, import_needs, missing_packages

LOCKED = {"etlantic": "0.48.0", "etlantic-s3": "0.48.1"}
PROJECT = '[project]\nname = "shop"\ndependencies = ["etlantic>=0.40"]\n'
TOOL = ToolPackage("etlantic", {"etlantic": ["pydantic"], "etlantic[s3]": ["etlantic-s3"]})
S3 = PackageNeed(["etlantic-s3"], "provider", "s3", Origin())


def lock(versions):
    entries = [f'[[package]]\nname = "{n}"\nversion = "{v}"\n' for n, v in versions.items()]
    return "\n".join(entries)


LOCK = lock(LOCKED)


def run_with(*names, unseen=False, **install):
    requirements = [Node(name) for name in names]
    installs = [Install(Origin(), requirements, **install)]
    doubts = Doubts([Doubt(Unknown.PACKAGES, Origin(), "it is unseen")][:unseen])
    return Run("daily.yml:load", Origin(), "python", installs=installs, doubts=doubts)


def synced(manager="uv", **selection):
    return run_with(projects=[""], selection=Selection(manager, **selection))


@pytest.fixture
def found(scratch, repository):
    def find(files, root="", run=None):
        scratch.write(files)
        return packages(repository(), root, "etlantic", run)

    return find


@pytest.fixture
def missing(scratch, repository):
    def find(files, run, need=S3):
        scratch.write(files)
        return missing_packages(repository(), "", run, TOOL, [need])

    return find


def required(found):
    return {requirement.name for requirement in found.requirements if not requirement.optional}


@pytest.mark.parametrize(
    ("line", "version"),
    [
        ("etlantic==0.48.0", "0.48.0"),
        ("ETLantic [polars, sql] == 0.48.0  # core", "0.48.0"),
        ("etlantic (==0.48.0) ; python_version >= '3.11'", "0.48.0"),
        ("etlantic==0.48.0 \\\r\n    --hash=sha256:00", "0.48.0"),
        ("etlantic>=0.40,===0.48.0", "0.48.0"),
        ("\ufeffetlantic==0.48.0", "0.48.0"),
        ("etlantic==0.48.*", None),
        ("etlantic>=0.48", None),
        ("etlantic[sql==0.48.0", None),
        ("etlantic @ file:///wheels/etlantic.whl", None),
        ("-e git+https://example.com/fork.git#egg=etlantic", None),
    ],
)
def test_only_an_exact_pin_gives_a_version(found, line, version):
    text = f"{line}\n# etlantic-s3==0.1\nflask==3.0\n-e ./etlantic-fork\n--pre\n"
    assert found({"requirements.txt": text.encode()}).versions == {"etlantic": version}


def test_a_file_that_powershell_wrote_is_read(found):
    data = "etlantic==0.48.0\r\n".encode("utf-16")
    assert found({"requirements.txt": data}).versions == {"etlantic": "0.48.0"}


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[project]\ndependencies = ["etlantic==0.48.0", "etlantic_s3==0.48.1"]'},
        {
            "pyproject.toml": """
                [tool.poetry.dependencies]
                python = "^3.11"
                etlantic = "0.48.0"
                etlantic-s3 = {version = "==0.48.1"}
            """
        },
        {"Pipfile": '[packages]\netlantic = "==0.48.0"\netlantic-s3 = "==0.48.1"'},
        {
            "Pipfile.lock": json.dumps(
                {"default": {n: {"version": f"=={v}"} for n, v in LOCKED.items()}}, indent=4
            )
        },
        {"uv.lock": LOCK, "requirements.txt": "etlantic==0.20.0"},
        {"poetry.lock": LOCK.replace("\n", "\r\n").encode()},
        {
            "requirements.txt": "etlantic==0.48.0\netlantic-s3==0.48.1",
            "requirements-dev.txt": "etlantic==0.20.0",
        },
        {
            "requirements.txt": "-r deps/all.txt\n-r absent.txt\n--constraint=deps/pins.txt",
            "deps/all.txt": "-r core.txt\netlantic-s3",
            "deps/core.txt": "-r all.txt\netlantic==0.48.0",
            "deps/pins.txt": "etlantic-s3==0.48.1\netlantic-kafka==0.48.0",
        },
    ],
)
def test_every_kind_of_dependency_file_is_read(found, files):
    assert found(files).versions == LOCKED
    assert required(found(files)) == set(LOCKED)


@pytest.mark.parametrize(
    ("constraint", "specifier"),
    [
        ("^0.48.1", "<0.49,>=0.48.1"),
        ("^1.2", "<2,>=1.2"),
        ("~1.2.3", "<1.3,>=1.2.3"),
        ("~=1.2", "~=1.2"),
        ("1.2.*", "==1.2.*"),
        ("*", ""),
        ("^1 || ^2", ""),
    ],
)
def test_a_constraint_of_poetry_becomes_a_specifier(found, constraint, specifier):
    files = {"pyproject.toml": f'[tool.poetry.dependencies]\netlantic = "{constraint}"'}
    (requirement,) = found(files).requirements
    assert requirement.specifier == specifier


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": PROJECT + 'optional-dependencies.s3 = ["etlantic-s3"]', "uv.lock": LOCK},
        {"pyproject.toml": PROJECT + '[dependency-groups]\ndev = ["etlantic-s3"]'},
        {"pyproject.toml": PROJECT + '[tool.poetry.group.dev.dependencies]\netlantic-s3 = "^0.48"'},
        {
            "pyproject.toml": PROJECT
            + "[tool.poetry.dependencies]\netlantic-s3.optional = true\n"
            + "[tool.poetry.extras]\ns3 = ['etlantic-s3']"
        },
        {"pyproject.toml": PROJECT, "uv.lock": f'[manifest]\nmembers = ["orders", "lake"]\n{LOCK}'},
        {"pyproject.toml": PROJECT, "requirements-test.txt": "etlantic-s3"},
    ],
)
def test_extras_groups_and_other_members_packages_are_optional(found, files):
    assert set(found(files).versions) == set(LOCKED)
    assert required(found(files)) == {"etlantic"}


def test_extras_are_kept(found):
    files = {"Pipfile": 'packages.etlantic = {extras = ["Spark_Connect"]}'}
    (requirement,) = found(files).requirements
    assert requirement.extras == ("spark-connect",)


def test_a_lock_further_up_supplies_versions_but_no_packages(found):
    files = {"uv.lock": LOCK, "job/pyproject.toml": PROJECT}
    assert found(files, "job").versions == {"etlantic": "0.48.0"}


def test_a_project_without_its_own_list_inherits_only_what_is_required(found):
    files = {
        "pyproject.toml": PROJECT + 'optional-dependencies.s3 = ["etlantic-s3"]',
        "job/etlantic.toml": "",
    }
    assert [requirement.name for requirement in found(files, "job").requirements] == ["etlantic"]


def test_pins_that_differ_by_environment_settle_no_version(found):
    lines = 'etlantic==0.59.0; python_version>="3.11"\netlantic==0.20.0; python_version<"3.11"\n'
    assert found({"requirements.txt": lines}).versions == {"etlantic": None}


def test_a_broken_or_unrelated_file_lists_nothing(found):
    files = {"pyproject.toml": '[project\n"etlantic"', "Pipfile": "[packages]"}
    assert found(files).versions == {}


@pytest.mark.parametrize(
    ("name", "expected"),
    [("requirements-prod.in", True), ("requirements.md", False), ("notes.txt", False)],
)
def test_a_dependency_file_is_known_by_its_name(name, expected):
    assert bool(dependency_format(name)) is expected


def test_a_run_has_the_version_that_it_installs_or_else_the_projects(found):
    files = {"requirements.txt": "etlantic==0.48.0"}
    assert found(files, run=run_with("etlantic==0.20.0")).versions == {"etlantic": "0.20.0"}
    assert found(files, run=run_with("pandas")).versions == {"etlantic": "0.48.0"}


# Projects in which the extra or group `cloud` installs etlantic-s3.
GROUPS = [
    PROJECT + 'optional-dependencies.cloud = ["etlantic[s3]"]',
    PROJECT + 'optional-dependencies = {cloud = ["shop[s3]"], s3 = ["etlantic-s3"]}',
    PROJECT + '[dependency-groups]\ncloud = [{include-group = "s3"}]\ns3 = ["etlantic-s3"]',
    """
    [tool.poetry]
    dependencies = {etlantic = "*", etlantic-s3 = {version = "*", optional = true}}
    extras.cloud = ["etlantic-s3"]
    """,
    PROJECT + "[tool.poetry.group.cloud]\noptional = true\ndependencies.etlantic-s3 = '*'",
]


@pytest.mark.parametrize("project", GROUPS)
@pytest.mark.parametrize("locked", [{}, {"uv.lock": LOCK}])
def test_an_extra_or_group_counts_only_if_the_run_installs_it(missing, project, locked):
    files = {"pyproject.toml": project} | locked
    assert missing(files, synced(extras=["cloud"], groups=["cloud"])) == []
    assert missing(files, synced(extras=["*"], groups=["*"])) == []
    (fact,) = missing(files, synced(default_groups=True))
    assert fact.group
    assert fact.listed_in == "pyproject.toml"


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": PROJECT + '[tool.uv]\ndev-dependencies = ["etlantic-s3"]'},
        {"pyproject.toml": GROUPS[2] + '\n[tool.uv]\ndefault-groups = ["cloud"]'},
        {"pyproject.toml": GROUPS[2] + '\n[tool.uv]\ndefault-groups = "all"'},
        {"pyproject.toml": PROJECT + "[tool.poetry.group.cloud.dependencies]\netlantic-s3 = '*'"},
        {
            "Pipfile": "packages.etlantic = '*'\ndev-packages.etlantic-s3 = '*'",
            "pyproject.toml": "",
        },
    ],
)
def test_each_manager_has_its_default_groups(missing, files):
    manager = "uv"
    if "Pipfile" in files:
        manager = "pipenv"
    elif "poetry" in files["pyproject.toml"]:
        manager = "poetry"
    assert missing(files, synced(manager, default_groups=True)) == []
    assert len(missing(files, synced(manager))) == 1


DYNAMIC = '[project]\nname = "shop"\ndynamic = ["dependencies"]\n'
FROM_FILE = DYNAMIC + '[tool.setuptools.dynamic]\ndependencies.file = ["a.txt"]'
SCRIPT = '# /// script\n# dependencies = [\n#   "{}",\n# ]\n# ///\nimport etlantic\n'


@pytest.mark.parametrize(
    ("files", "run"),
    [
        ({"a.txt": "-r b.txt", "b.txt": "{}"}, run_with(files=["a.txt"])),
        ({"a.txt": "{}", "pyproject.toml": FROM_FILE}, run_with(projects=[""])),
        (
            {"a.txt": "-e .[x]", "pyproject.toml": '[project.optional-dependencies]\nx = ["{}"]'},
            run_with(files=["a.txt"]),
        ),
        ({"load.py": SCRIPT}, run_with(script="load.py")),
    ],
)
def test_a_missing_package_is_located_at_the_tools_line(missing, files, run):
    def filled(requirement):
        return {name: text.replace("{}", requirement) for name, text in files.items()}

    assert missing(filled("etlantic[s3]"), run) == []
    (fact,) = missing(filled("etlantic"), run)
    assert fact.origin.source.text[fact.origin.start : fact.origin.end].strip('"') == "etlantic"


@pytest.mark.parametrize(
    ("files", "run"),
    [
        ({}, run_with("etlantic", unseen=True)),
        ({}, run_with("etlantic", files=["absent.txt"])),
        ({"a.txt": "etlantic\n-r ../outside.txt"}, run_with(files=["a.txt"])),
        ({"a.txt": "etlantic\n-e ../outside"}, run_with(files=["a.txt"])),
        ({}, run_with("etlantic", "./wheels/shop.whl")),
        ({"a.txt": "etlantic\n-e git+https://example.com/a.git"}, run_with(files=["a.txt"])),
        ({"setup.py": ""}, run_with("etlantic", projects=[""])),
        ({"pyproject.toml": DYNAMIC}, run_with("etlantic", projects=[""])),
        ({"pyproject.toml": "[project"}, run_with("etlantic", projects=[""])),
        ({"load.py": SCRIPT.format('"')}, run_with("etlantic", script="load.py")),
    ],
)
def test_an_install_that_is_out_of_sight_may_bring_the_package(missing, files, run):
    (fact,) = missing(files, run)
    assert fact.doubt.what is Unknown.PACKAGES


def test_nothing_is_missing_if_the_tool_itself_comes_from_out_of_sight(missing):
    assert missing({}, run_with("pandas", unseen=True)) == []


def test_a_run_without_the_tool_lacks_only_the_tool(missing):
    (fact,) = missing({}, run_with("pandas"))
    assert fact.need.packages == ("etlantic",)


def test_only_a_package_whose_dependencies_are_unknown_may_bring_another(missing):
    (fact,) = missing({}, run_with("etlantic[typo]", "pandas", "acme-kit", "polars[all]", "mdurl"))
    assert fact.doubt.why == "`acme-kit` or `polars` may bring it"


def test_a_lock_file_says_all_that_its_packages_bring(missing):
    project = '[project]\ndependencies = ["etlantic", "acme-kit"]'
    files = {"pyproject.toml": project, "uv.lock": lock({"etlantic": "1", "acme-kit": "1"})}
    (fact,) = missing(files, synced())
    assert fact.doubt is None
    (fact,) = missing(files, synced("pip"))
    assert fact.doubt.why == "`acme-kit` may bring it"
    assert missing(files | {"uv.lock": LOCK}, synced()) == []


def test_without_a_run_every_group_counts_if_the_tool_is_listed(missing):
    assert missing({"requirements.txt": "pandas"}, None) == []
    assert len(missing({"requirements.txt": "etlantic"}, None)) == 1
    assert missing({"requirements-dev.txt": "etlantic-s3"}, None) == []


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("dotenv", [("python-dotenv", True)]),
        ("google.cloud.bigquery.job", [("google-cloud-bigquery", True)]),
        ("pydantic_settings", [("pydantic-settings", True)]),
        ("acme_kit.client", [("acme-kit", False)]),
        ("json", []),
        ("urllib3", []),
        ("stripe", []),
    ],
)
def test_an_import_needs_a_package_unless_it_may_come_from_anywhere(
    scratch, repository, module, expected
):
    scratch.write({"vendors/stripe.py": ""})
    needs = import_needs(repository(), [(module, Origin())])
    assert [(need.packages[0], not need.doubt) for need in needs] == expected

"""Whether a run has the project's files and the packages that SAYN needs."""

import re
from collections.abc import Collection, Iterator, Sequence

from prodgate.model import Fact, FileOutOfReach, Node, Run
from prodgate.model.packages import PackageNeed
from prodgate.tools.sayn import detect
from prodgate.tools.sayn.layout import SaynLayout
from prodgate.workspace import RunFiles
from prodgate.workspace.dependencies import ToolPackage, missing_packages

# For each type of credential: the packages that can drive it. SAYN has an extra of the same name.
_DRIVERS = {
    "postgresql": ("psycopg2-binary", "psycopg2"),
    "mysql": ("pymysql",),
    "snowflake": ("snowflake-sqlalchemy",),
    "redshift": ("redshift-connector",),
    "bigquery": ("sqlalchemy-bigquery",),
}
_SAYN_PACKAGE = ToolPackage(
    detect.NAME,
    dependencies={
        "sayn": [],
        "sayn[postgresql]": ["psycopg2"],
        "sayn[postgresql-binary]": ["psycopg2-binary"],
        "sayn[mysql]": ["pymysql"],
        "sayn[snowflake]": ["snowflake-sqlalchemy"],
        "sayn[redshift]": ["redshift-connector", "sqlalchemy-redshift"],
        "sayn[bigquery]": ["sqlalchemy-bigquery"],
        "sayn[graphviz]": [],
        "sayn[all]": ["psycopg2", "pymysql", "snowflake-sqlalchemy", "sqlalchemy-bigquery"],
    },
)
_WRITTEN_TYPE = r"""\btype[\\"']*: *[\\"']*(\w+)"""


def files_out_of_reach(layout: SaynLayout, run: Run) -> Iterator[FileOutOfReach]:
    """The first file of the project that a run does not find, if there is one."""
    snapshot = layout.files.snapshot
    root = layout.files.root
    if layout.project_path is None:
        return
    if run.directory is not None and run.directory != root:
        file = snapshot.shown(layout.project_path)
        yield FileOutOfReach(file, snapshot.shown(root), left_out=False)
        return
    files = RunFiles(snapshot, run)
    for path in [layout.project_path, *layout.task_paths, *layout.sql_paths[:1]]:
        if files.is_left_out(path):
            yield FileOutOfReach(snapshot.shown(path), snapshot.shown(root), left_out=True)
            return


def missing_drivers(
    layout: SaynLayout, run: Run, credentials: Node, used: Collection[str]
) -> Sequence[Fact]:
    """The packages that a run does not install: SAYN, and the drivers of its databases."""
    if not run.installs:
        return []
    needs = []
    for name, credential in credentials.table.items():
        kind = _type_of(credential)
        if name in used and kind.text in _DRIVERS:
            packages = _DRIVERS[kind.text]
            needs.append(
                PackageNeed(packages, "credential type", kind.text, kind.origin, extra=kind.text)
            )
    return list(
        missing_packages(layout.files.snapshot, layout.files.root, run, _SAYN_PACKAGE, needs)
    )


def _type_of(credential: Node) -> Node:
    """A credential's type. A variable with a secret inside is unseen, but may still show it."""
    origin = credential.origin
    if credential.unseen:
        written = re.search(_WRITTEN_TYPE, origin.written)
        if written:
            return Node(written[1], origin)
    return credential.at("type")

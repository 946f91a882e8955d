import pytest

from prodgate.model import Origin
from prodgate.tools.etlantic.releases import RELEASES, EtlanticVersion, assume_version
from prodgate.tools.releases import VersionSpan
from prodgate.workspace.dependencies import Requirement
from tests.tools.etlantic.projects import ALLOWLIST, project


@pytest.mark.parametrize(
    ("installed", "ranges", "has_old_names", "expected"),
    [
        ("0.48.1", ["==0.15.0"], True, (48, True)),
        ("0.60.0", [], False, (59, False)),
        ("1.2.0", [], False, (59, False)),
        ("0.9.0", [], False, (14, False)),
        (None, ["==0.15.0", ">=0.14"], False, (15, False)),
        (None, [">=0.52.1,<0.53"], False, (52, False)),
        (None, ["latest"], True, (15, False)),
        (None, [], False, (59, False)),
    ],
)
def test_the_strongest_evidence_gives_the_version(installed, ranges, has_old_names, expected):
    limits = [Requirement("etlantic", f"etlantic=={installed}", Origin())] if installed else []
    version = assume_version(limits, ranges, has_old_names=has_old_names)
    assert (version.minor, version.pinned) == expected


@pytest.mark.parametrize(
    ("span", "text"),
    [
        (VersionSpan(20), "0.20 and later"),
        (VersionSpan(20, 20), "0.20"),
        (VersionSpan(14, 25), "0.14 to 0.25"),
    ],
)
def test_a_span_names_its_versions(span, text):
    assert EtlanticVersion(RELEASES, 20, pinned=True).within(span) == (f"ETLantic {text}", True)


def test_an_upper_bound_among_the_dependencies_rules_out_later_demands(scratch):
    scratch.write(
        project(
            files={"requirements.txt": "etlantic>=0.35,<0.36"}, plugin_allowlist={"local": None}
        )
    )
    scratch.expect([], "--live")


def test_another_makers_pin_says_nothing_of_the_version(scratch):
    scratch.write(project(None, plugin_allowlist=ALLOWLIST | {"etlantic-acme": "==0.15.0"}))
    scratch.expect([], "--live")

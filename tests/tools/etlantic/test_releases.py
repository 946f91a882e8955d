import pytest

from prodgate.tools.etlantic.releases import Evidence, Trait, Version, assume
from tests.tools.etlantic.projects import (
    ALLOWLIST,
    verdict,
    write,
)


@pytest.mark.parametrize(
    ("installed", "ranges", "old_spelling", "expected"),
    [
        ("0.48.1", ["==0.15.0"], True, (48, Evidence.PINNED)),
        ("0.60.0", [], False, (59, Evidence.NONE)),
        ("1.2.0", [], False, (59, Evidence.NONE)),
        ("0.9.0", [], False, (14, Evidence.NONE)),
        (None, ["==0.15.0", ">=0.14"], False, (15, Evidence.RANGES)),
        (None, [">=0.52.1,<0.53"], False, (52, Evidence.RANGES)),
        (None, ["latest"], True, (15, Evidence.SPELLING)),
        (None, [], False, (59, Evidence.NONE)),
    ],
)
def test_the_strongest_evidence_gives_the_version(installed, ranges, old_spelling, expected):
    assert assume(installed, ranges, old_spelling) == expected


@pytest.mark.parametrize(
    ("trait", "text"),
    [(Trait(20), "0.20 and later"), (Trait(20, 20), "0.20"), (Trait(14, 25), "0.14 to 0.25")],
)
def test_a_trait_names_its_versions(trait, text):
    assert Version(20, Evidence.PINNED).has(trait) == (f"ETLantic {text}", True)


def test_an_upper_bound_among_the_dependencies_rules_out_later_demands(scratch):
    write(
        scratch,
        files={"requirements.txt": "etlantic>=0.35,<0.36"},
        plugin_allowlist={"local": None},
    )
    assert verdict(scratch) == []


def test_another_makers_pin_says_nothing_of_the_version(scratch):
    write(scratch, None, plugin_allowlist=ALLOWLIST | {"etlantic-acme": "==0.15.0"})
    assert verdict(scratch) == []

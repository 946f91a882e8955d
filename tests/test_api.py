import gc

import pytest

import prodgate
from prodgate.workspace import Snapshot
from tests.projects import ONE_ERROR, UNDECLARED, etlantic, within


def test_validate_gives_typed_findings(scratch):
    scratch.write(within("shop", ONE_ERROR)).stage()
    steps = []
    with scratch.entered():
        report = prodgate.validate(
            scratch.root / "shop", profiles="production", progress=lambda *at: steps.append(at)
        )
    assert not report.passed
    assert [(f.id, f.file, f.line) for f in report.findings] == [
        ("PMPLUG401", "shop/profiles/production.json", 6)
    ]
    assert steps == [(1, 1)]


def test_resolve_and_diff_give_masked_values(scratch):
    login = {"db": "postgresql://etl:<<secret:password>>@db/shop"}
    scratch.write(etlantic(resources=login) | etlantic("staging", resources=login)).stage()
    with scratch.entered():
        (profile,) = prodgate.resolve(profiles=["production"], view=prodgate.View.COMMITTED)
        (comparison,) = prodgate.diff("staging", "production")
    assert profile.values["resources"] == {"db": "********"}
    assert [difference.key for difference in comparison.differences] == ["name", "resources.db"]


def test_what_cannot_be_checked_raises(scratch):
    with scratch.entered(), pytest.raises(prodgate.CannotCheck, match="found no project"):
        prodgate.validate()


@pytest.mark.parametrize("option", [{"fail_on": "warn"}, {"view": "staged"}])
def test_a_misspelt_choice_raises_instead_of_passing(option, scratch):
    with (
        scratch.write(ONE_ERROR).entered(),
        pytest.raises(prodgate.CannotCheck, match="is none of"),
    ):
        prodgate.validate(**option)


def test_every_public_name_exists_and_no_other():
    assert all(hasattr(prodgate, name) for name in prodgate.__all__)
    assert not hasattr(prodgate, "Judge")


@pytest.mark.parametrize("option", [{"config": ""}, {"baseline": ""}, {"profiles": [""]}])
def test_an_empty_argument_raises_instead_of_meaning_the_default(option, scratch):
    with scratch.write(ONE_ERROR).entered(), pytest.raises(prodgate.CannotCheck, match="is empty"):
        prodgate.validate(**option)


@pytest.mark.parametrize("name", ["production", "eu"])
@pytest.mark.parametrize("view", [prodgate.View.DEFAULT, prodgate.View.COMMITTED])
def test_unsaved_text_is_read_instead_of_a_file_or_as_a_new_one(scratch, name, view):
    scratch.write(etlantic()).stage()
    with scratch.entered():
        report = prodgate.validate(unsaved=etlantic(name, plugin_allowlist={}), view=view)
    assert [finding.file for finding in report.findings] == [f"profiles/{name}.json"]


def test_no_snapshot_outlives_its_call(scratch):
    scratch.write(within("a", ONE_ERROR) | within("b", UNDECLARED)).stage()
    with scratch.entered():
        report = prodgate.validate()
    gc.collect()
    alive = [one for one in gc.get_objects() if isinstance(one, Snapshot)]
    assert report.findings
    assert str(scratch.root) not in [snapshot.root for snapshot in alive]

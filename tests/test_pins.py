import random

import pytest

from prodgate import pins


@pytest.mark.parametrize(
    "pin", ["0.50.0", " 0.50 ", "v0.50.0", "==0.50.*", "~=0.50", ">=0.50, <0.60", "===0.50.0"]
)
def test_a_specifier_or_a_bare_version_is_a_pin(pin):
    assert pins.is_valid(pin)
    assert pins.admits(pin, "0.50.0")
    assert not pins.admits(pin, "1.0.0")


@pytest.mark.parametrize(
    "pin", ["*", "latest", "^0.50", "0.50.*", "=0.50.0", ">=0.50 <0.60", "0.50.0,<1"]
)
def test_other_notations_admit_nothing(pin):
    assert not pins.is_valid(pin)
    assert not pins.admits(pin, "0.50.0")


def test_a_text_that_is_no_version_is_not_admitted():
    assert not pins.admits(">=0.50", "main")


def test_the_newest_admitted_release_is_the_one_that_a_search_of_all_versions_finds():
    generator = random.Random(1)
    versions = [(minor, patch) for minor in range(6) for patch in range(9)]
    for _ in range(200):
        operators = generator.choices(["<", "<=", ">", ">=", "!=", "~=", "=="], k=2)
        limits = tuple(f"{o}1.{generator.randrange(5)}.{generator.randrange(6)}" for o in operators)
        admitted = [
            (1, minor)
            for minor, patch in versions
            if all(pins.admits(limit, f"1.{minor}.{patch}") for limit in limits)
        ]
        found = pins.newest_admitted(limits, (1, 5))
        if admitted:
            assert found == max(admitted), limits
        else:
            assert found is None or found < (1, 0), limits

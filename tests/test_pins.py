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

"""Inputs that make careless patterns backtrack. The benchmark measures how their time grows."""

import pytest

from prodgate.model import Node, Origin, Sensitivity
from prodgate.secrets import (
    find_secret,
    has_placeholder,
    is_hidden,
    mask_text,
    may_hold_secret,
    unexpanded_reference,
)
from tests.made_up import REPETITIVE


@pytest.mark.parametrize("unit", REPETITIVE)
def test_a_long_repetitive_value_holds_no_secret(unit):
    text = unit * (10_000 // len(unit)) + "\x00"
    assert find_secret(("description",), text) is None
    assert find_secret(("password",), text) is None
    assert is_hidden(Node(text, Origin(key=("password",))), Sensitivity.UNKNOWN)
    assert not has_placeholder(text)
    assert not unexpanded_reference(text)
    assert not may_hold_secret(text)
    assert mask_text(text).endswith("\x00")

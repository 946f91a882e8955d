import math

import pytest

from prodgate.documents.yaml_scalars import scalar_1_1, scalar_1_2


@pytest.mark.parametrize(
    ("text", "in_1_2", "in_1_1"),
    [
        ("~", None, None),
        ("TRUE", True, True),
        ("no", "no", False),
        ("on", "on", True),
        ("0123", 123, 83),
        ("089", 89, "089"),
        ("0o17", 15, "0o17"),
        ("-0x1F", -31, -31),
        ("1_000", 1000, 1000),
        ("1e3", 1000.0, "1e3"),
        ("1.50", 1.5, 1.5),
        ("-.inf", -math.inf, -math.inf),
        ("12:30", "12:30", 750),
        ("2024-01-02", "2024-01-02", "2024-01-02"),
        ("1.2.3", "1.2.3", "1.2.3"),
        pytest.param("1f" * 1000, "1f" * 1000, "1f" * 1000, id="a long key in hex"),
    ],
)
def test_a_plain_scalar_means_what_each_tools_parser_takes_it_for(text, in_1_2, in_1_1):
    assert (repr(scalar_1_2(text)), repr(scalar_1_1(text))) == (repr(in_1_2), repr(in_1_1))

"""The quick test that spares the jobs which start no pipeline."""

import pytest

from prodgate.deployments.prefilter import may_lead_to_python, without_harmless_commands


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("uv sync --group ${{ matrix.group }} && uv run pytest tests/a.py", False),
        ("python -m pip install \\\n  -r lists/dev.txt", False),
        ("- uses: actions/setup-python@v5\n  with:\n    python-version: 3", False),
        ("# python load.py", False),
        ("pytest && python load.py", True),
        ("echo $(python load.py)", True),
        ("[{run: pip install x}, {run: python load.py}]", True),
        ('run: "echo a\\npython load.py"', True),
        ("python -m pipeline", True),
        ("python -m build.tables", True),
        ("A=1 timeout 5m bin/load", True),
        ("doppler run -- ./load", True),
    ],
)
def test_only_commands_that_install_test_or_print_are_passed_over(text, expected):
    assert may_lead_to_python(without_harmless_commands(text)) is expected

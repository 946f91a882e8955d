"""prodgate foresees what real programs start, or says that it does not know."""

import shutil

import pytest

from tests.deployments.differential import compare


@pytest.mark.parametrize(("kind", "program"), [("shell", "bash"), ("make", "make")])
def test_generated_projects_start_what_prodgate_foresees(tmp_path, kind, program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    exact = []
    for seed in range(40):
        fault, flags = compare(kind, seed, tmp_path / str(seed))
        assert fault is None
        exact += flags
    assert exact.count(True) > len(exact) / 3

"""prodgate foresees what real programs start, or says that it does not know."""

import shutil

import pytest

from tests.deployments.differential import compare

ONCE_WRONG = {
    "shell": [7100476, 7110355, 7110507, 7120278, 7120373, 7120658, 7121576, 7130724],
    "make": [7200383, 7210353, 7220280, 7221454],
}


@pytest.mark.parametrize(("kind", "program"), [("shell", "bash"), ("make", "make")])
def test_generated_projects_start_what_prodgate_foresees(tmp_path, kind, program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    exact = []
    for seed in [*range(40), *ONCE_WRONG[kind]]:
        fault, flags = compare(kind, seed, tmp_path / str(seed))
        assert fault is None
        exact += flags
    assert exact.count(True) > len(exact) / 3

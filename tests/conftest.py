import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.scratch")

from tests.scratch import Scratch  # noqa: E402

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("quick")


@pytest.fixture
def scratch(tmp_path, request):
    return Scratch(tmp_path, seed=request.node.name)

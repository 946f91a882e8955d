import pytest

pytest.register_assert_rewrite("tests.tools.dlt.cases")

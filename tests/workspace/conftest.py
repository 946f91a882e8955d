import contextlib

import pytest

from prodgate.workspace import Snapshot, View


@pytest.fixture
def repository(scratch):
    """Opens the scratch folder in a view."""
    with scratch.entered(), contextlib.ExitStack() as opened:
        yield lambda view=View.DEFAULT: opened.enter_context(
            contextlib.closing(Snapshot(str(scratch.root), view, [".dlt"]))
        )

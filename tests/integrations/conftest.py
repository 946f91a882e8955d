import pytest

from tests.integrations.shell import PRODGATE, program


@pytest.fixture
def programs(tmp_path_factory):
    """A `bin` folder that holds prodgate, outside the scratch repository."""
    folder = tmp_path_factory.mktemp("environment") / "bin"
    program(folder / "prodgate", PRODGATE)
    return folder

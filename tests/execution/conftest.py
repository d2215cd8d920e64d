import pytest

from voirdire.execution import Runner


@pytest.fixture(scope="session")
def runner():
    with Runner() as runner:
        yield runner

from contextlib import ExitStack

import pytest

from voirdire.sandbox import Job, find_sandbox
from voirdire.testing.servers import ServerCrashed, Servers


def test_a_server_that_ends_is_replaced():
    def echo_once(directory):
        return Job(("/bin/sh", "-c", "head -c 9"), directory)

    with ExitStack() as owned:
        servers = Servers(find_sandbox(), echo_once, owned)
        assert [servers.ask([text], replies=1) for text in "ab"] == [[[b"a"]], [[b"b"]]]
        with pytest.raises(ServerCrashed):
            servers.ask(["too long"], replies=1)

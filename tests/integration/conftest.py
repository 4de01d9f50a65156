from contextlib import ExitStack
from itertools import count

import pytest

from deemster.service.local.server import DURABLE
from tests.support.queue import Queue
from tests.support.servers import Server


@pytest.fixture
def start_server(tmp_path):
    """Starts servers of the test's own, which it may break."""
    numbers = count()
    with ExitStack() as stack:

        def start(*options, kind=Server, **keywords):
            folder = tmp_path / f"server-{next(numbers)}"
            return stack.enter_context(kind(folder, *map(str, options), **keywords))

        yield start


@pytest.fixture
def server(start_server):
    return start_server(*DURABLE)


@pytest.fixture
def own_queue(server, tmp_path):
    """A queue on `server`."""
    with Queue(server.url, tmp_path) as queue:
        yield queue

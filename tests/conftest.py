"""Fixtures for the tests of several folders."""

import gc
import socket

import pytest
from jupyter_client.connect import LocalPortCache


@pytest.fixture
def first_port_is_taken(monkeypatch):
    """The first kernel is offered a port that is in use."""
    real = LocalPortCache.find_available_port
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = [other.getsockname()[1]]
        monkeypatch.setattr(
            LocalPortCache, "find_available_port", lambda *a: taken.pop() if taken else real(*a)
        )
        yield
    gc.collect()  # whatever the first kernel left open must warn here, and not in a later test
    assert taken == [], "Jupyter chose its ports in another way"

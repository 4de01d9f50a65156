import os

import pytest


@pytest.fixture(autouse=True)
def _no_settings_of_the_developer(monkeypatch):
    """No test may reach a real provider, or use a real key."""
    for name in list(os.environ):
        if name.startswith(("DEEMSTER_", "OPENAI_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)

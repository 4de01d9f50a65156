import subprocess
import sys

import pytest

from deemster.advisor import Advisor, AdvisorError, AdvisorSettings

# An advisor connects to nothing until it is asked for advice.
LOCAL = "http://127.0.0.1:8080/v1"


def test_settings_come_from_the_environment_and_an_empty_one_is_unset(monkeypatch):
    monkeypatch.setenv("DEEMSTER_ADVISOR_MODEL", "")
    monkeypatch.setenv("DEEMSTER_ADVISOR_CONCURRENCY", "2")
    monkeypatch.setenv("DEEMSTER_ADVISOR_API_KEY", "hunter2\n")

    settings = AdvisorSettings()

    assert (settings.model, settings.concurrency) == (None, 2)
    assert settings.api_key.get_secret_value() == "hunter2"
    assert "hunter2" not in repr(settings)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"base_url": LOCAL}, "needs DEEMSTER_ADVISOR_MODEL"),
        ({"model": "test"}, "wanted provider:name"),
        ({"model": "risk-model", "base_url": LOCAL}, "leave DEEMSTER_ADVISOR_MODEL unset"),
        ({"model": "llama3:8b"}, "DEEMSTER_ADVISOR_BASE_URL"),
        ({"model": "openai:any"}, "OPENAI_API_KEY"),
        ({"model": "openai:any", "api_key": "hunter2"}, "sent only to"),
        ({"model": "m", "base_url": "127.0.0.1:8080"}, "wanted an address"),
        ({"model": "m", "base_url": "http://127.0.0.1:port"}, "wanted an address"),
        ({"model": "m", "base_url": "http://dev:hunter2@127.0.0.1"}, "no password"),
        ({"model": "m", "base_url": LOCAL, "api_key": "hunter2\nx"}, "on one line"),
    ],
)
def test_a_bad_set_up_says_what_to_change(settings, advice):
    with pytest.raises(AdvisorError, match=advice) as raised:
        Advisor(AdvisorSettings(**settings))
    assert "hunter2" not in str(raised.value)


def test_without_the_extra_only_a_language_model_is_refused():
    program = f"""
import asyncio, sys
sys.modules.update(pydantic_ai=None, openai=None, httpx2=None)
from deemster.advisor import Advisor, AdvisorError, AdvisorSettings
print(asyncio.run(Advisor(AdvisorSettings()).advise(dict(id="1", data=dict())))["source"])
try:
    Advisor(AdvisorSettings(model="m", base_url="{LOCAL}"))
except AdvisorError as error:
    print(error)
"""
    source, refusal = subprocess.check_output([sys.executable, "-c", program], text=True).split(
        "\n", 1
    )

    assert source == "risk-model"
    assert "pip install '.[llm]'" in refusal

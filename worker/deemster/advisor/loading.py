"""From settings to a language model, or to a message that says which setting to change."""

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from deemster.advisor.errors import AdvisorError
from deemster.advisor.opinion import RISK_MODEL
from deemster.advisor.settings import AdvisorSettings
from deemster.engine.core.wording import quote

if TYPE_CHECKING:
    from deemster.advisor.language_model import LanguageModel


def load_model(settings: AdvisorSettings) -> "LanguageModel | None":
    if settings.model is None:
        if settings.base_url is not None:
            raise AdvisorError("DEEMSTER_ADVISOR_BASE_URL needs DEEMSTER_ADVISOR_MODEL beside it.")
        return None
    if settings.model == RISK_MODEL:
        raise AdvisorError(f"To use the {RISK_MODEL} alone, leave DEEMSTER_ADVISOR_MODEL unset.")
    if settings.base_url is None:
        _check_hosted(settings.model, settings)
    else:
        _check_server(settings.base_url, settings)
    try:
        from deemster.advisor.language_model import LanguageModel
    except ImportError as error:
        raise AdvisorError(
            "DEEMSTER_ADVISOR_MODEL needs the llm extra. In a clone of the project, run: "
            f"pip install '.[llm]' ({error})"
        ) from None
    return LanguageModel(settings.model, settings)


def _check_hosted(name: str, settings: AdvisorSettings) -> None:
    if ":" not in name:
        raise AdvisorError(
            f"DEEMSTER_ADVISOR_MODEL: found {quote(name)}, wanted provider:name, "
            "or DEEMSTER_ADVISOR_BASE_URL beside it."
        )
    if settings.api_key is not None:
        raise AdvisorError(
            "DEEMSTER_ADVISOR_API_KEY is sent only to DEEMSTER_ADVISOR_BASE_URL, which is not set. "
            "A hosted provider reads its own variable, such as OPENAI_API_KEY."
        )


def _check_server(base_url: str, settings: AdvisorSettings) -> None:
    """Neither value is quoted back, because either may hold a secret."""
    if not _is_plain_http_url(base_url):
        raise AdvisorError(
            "DEEMSTER_ADVISOR_BASE_URL: wanted an address like http://127.0.0.1:8080/v1, with no "
            "password or query. A key goes in DEEMSTER_ADVISOR_API_KEY."
        )
    key = settings.api_key.get_secret_value() if settings.api_key else ""
    if not (key.isascii() and key.isprintable()):
        raise AdvisorError("DEEMSTER_ADVISOR_API_KEY: wanted printable ASCII, on one line.")


def _is_plain_http_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        has_address = bool(url.hostname) and url.port != 0
    except ValueError:
        return False
    is_plain = text.isprintable() and url.username is None and not url.query
    return url.scheme in ("http", "https") and has_address and is_plain

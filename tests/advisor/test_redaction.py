import base64
import random
import string

import pytest

from deemster.advisor.redaction import redact

# Put together here, so that no scanner takes this file for a leak.
PLAIN = "a" * 36
PEM_START, PEM_END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize(
    "prefix",
    [
        *("ghp_", "github_pat_", "glpat-", "xoxb-", "sk-", "sk-ant-api03-", "sk_live_"),
        *("AIza", "hf_", "npm_", "pypi-Ag", "eyJhbGciOiJIUzI1NiJ9.e30."),
    ],
)
def test_known_tokens_go_whole(prefix):
    assert redact(f"Use ({prefix}{'z' * 36}) here", 999) == "Use ([redacted]) here"


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("id AKIA" + "Z" * 16, "id [redacted]"),
        ("password=hunter2 works", "password=[redacted] works"),
        ("DB_PASSWORD: hunter2", "DB_PASSWORD: [redacted]"),
        ("**Token:** hunter2", "**Token:** [redacted]"),
        ('{"apiKey": "two \\" words", "a": 1}', '{"apiKey": [redacted], "a": 1}'),
        ("SECRET_KEY = 'two words' # x", "SECRET_KEY = [redacted] # x"),
        ("run --api-key hunter2 now", "run --api-key [redacted] now"),
        ("Authorization: Basic ZGV2Om9uZQ==\nnext", "Authorization: [redacted]\nnext"),
        ("send bearer abc.def.ghi", "send bearer [redacted]"),
        ("redis://:p@ss/w@example.com/0", "redis://[redacted]@example.com/0"),
        ("https://hunter2@example.com/a", "https://[redacted]@example.com/a"),
        ("https://example.com/f?sig=abc", "https://example.com/f?sig=[redacted]"),
        (f"a\n{PEM_START}\nzz\nzz\n{PEM_END}\nb", "a\n[redacted]\nb"),
        (f"a\n{PEM_START}\nzz\nzz", "a\n[redacted]"),
        (f"é 日本語 ghp_{'z' * 36}。{PLAIN}", "é 日本語 [redacted]。[redacted]"),
    ],
)
def test_a_secret_is_known_by_its_surroundings(text, redacted):
    assert redact(text, 999) == redacted


def test_nearly_all_random_keys_without_any_mark_go():
    rng = random.Random(1)
    keys = [base64.b64encode(rng.randbytes(30)).decode() for _ in range(300)]
    keys += [rng.randbytes(16).hex() for _ in range(300)]
    keys += ["".join(rng.choices(string.ascii_letters + string.digits, k=24)) for _ in range(300)]

    missed = [key for key in keys if redact(f"try {key} now", 999) != "try [redacted] now"]

    assert len(missed) <= len(keys) / 100


@pytest.mark.parametrize(
    "text",
    [
        "Refresh the token before the password expires",
        "Fix task-scheduler-integration-tests on 3f9c2e1",
        "src/main/java/org/example/OAuth2AuthorizationRequestResolver.java",
        "solver/highs_wrapper_options.py",
        "src/api/v1/db/io/user_v2_test.py",
        "tests/auth/test_oauth2_client_credentials.py",
        "See https://example.com/shop/pull/1482, and ask dev-one@example.com",
    ],
)
def test_ordinary_text_stays(text):
    assert redact(text, 999) == text


@pytest.mark.parametrize("secret", ["ghp_" + "z" * 36, "https://dev:zzzzzz@example.com"])
def test_no_cut_leaves_half_a_secret(secret):
    text = f"Rotate {secret} today"
    for limit in range(len(text)):
        assert "z" not in redact(text, limit)


@pytest.mark.parametrize("piece", ["a", "://a:", "token ", "-----BEGIN ", "日"])
def test_a_huge_text_is_cut_to_its_limit(piece):
    assert len(redact(piece * 1_000_000, 2000)) <= 2001

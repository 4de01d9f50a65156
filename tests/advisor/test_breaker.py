from types import SimpleNamespace

import pytest

from deemster.advisor.breaker import Breaker


@pytest.fixture
def clock():
    return SimpleNamespace(now=0)


@pytest.fixture
def breaker(clock):
    return Breaker(most_failures=2, reset_seconds=30, clock=lambda: clock.now)


def test_only_failures_in_a_row_open_it(breaker):
    breaker.failed()
    breaker.succeeded()
    breaker.failed()
    assert breaker.admit()
    breaker.failed()
    assert not breaker.admit()


@pytest.mark.parametrize(
    ("outcome", "closed"), [(Breaker.succeeded, True), (Breaker.failed, False)]
)
def test_one_trial_decides_whether_it_closes(breaker, clock, outcome, closed):
    breaker.failed()
    breaker.failed()
    clock.now = 29
    assert not breaker.admit()
    clock.now = 30
    assert [breaker.admit(), breaker.admit()] == [True, False]

    outcome(breaker)

    assert [breaker.admit(), breaker.admit()] == [closed, closed]


def test_a_trial_that_never_reports_does_not_keep_it_open(breaker, clock):
    breaker.failed()
    breaker.failed()
    for clock.now in (30, 60):
        assert breaker.admit()


@pytest.mark.parametrize(("asked", "waited"), [(5, 5), (120, 120), (1e12, 3600)])
def test_retry_after_holds_whatever_requests_under_way_report(breaker, clock, asked, waited):
    breaker.failed(retry_after=asked)
    breaker.succeeded()
    breaker.failed(retry_after=1)

    clock.now = waited - 1
    assert not breaker.admit()
    clock.now = waited
    assert breaker.admit()

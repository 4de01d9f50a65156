"""Advice on a pull request: a risk score, tests to write, and why. No verdict depends on it."""

from deemster.advisor.advisor import Advisor
from deemster.advisor.errors import AdvisorError
from deemster.advisor.opinion import Opinion
from deemster.advisor.settings import AdvisorSettings

__all__ = ["Advisor", "AdvisorError", "AdvisorSettings", "Opinion"]

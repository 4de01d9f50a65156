"""The probability that a change induces a defect, from its size.

`scripts/fit_risk_model.py` makes `risk_model.json`: logistic regressions on log(1 + figure), best
first, because a snapshot may lack some figures. An absent figure is never read as zero.
"""

import math
from importlib.resources import files
from typing import NamedTuple

from pydantic import BaseModel

from deemster.advisor.change import Change, Figure


class Regression(BaseModel):
    intercept: float
    weights: dict[Figure, float]


class RiskModel(BaseModel):
    base_rate: float
    medians: dict[Figure, int]
    regressions: list[Regression]


MODEL = RiskModel.model_validate_json(
    files("deemster.advisor").joinpath("risk_model.json").read_bytes()
)


class Driver(NamedTuple):
    figure: Figure
    value: int
    effect: float
    """What it adds to the log-odds of a change of median size."""


class Risk(NamedTuple):
    score: float
    drivers: list[Driver]
    """The strongest first. With none, the score is the base rate."""


def estimate(change: Change) -> Risk:
    """A figure that is only a lower bound can raise the score, but never lower it."""
    proven = _from_figures(change.exact)
    with_bounds = _from_figures(change.exact | change.at_least)
    return with_bounds if with_bounds.score > proven.score else proven


def _from_figures(figures: dict[Figure, int]) -> Risk:
    usable = (fit for fit in MODEL.regressions if fit.weights.keys() <= figures.keys())
    regression = next(usable, None)
    if regression is None:
        return Risk(round(MODEL.base_rate, 3), [])
    log_odds, drivers = regression.intercept, []
    for figure, weight in regression.weights.items():
        term = weight * math.log1p(figures[figure])
        log_odds += term
        typical = weight * math.log1p(MODEL.medians[figure])
        drivers.append(Driver(figure, figures[figure], term - typical))
    drivers.sort(key=lambda driver: -abs(driver.effect))
    return Risk(round(1 / (1 + math.exp(-log_odds)), 3), drivers)
